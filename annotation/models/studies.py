from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from annotation.errors import Forbidden
from annotation.scheme import Scheme


class Policy(models.TextChoices):
    """How codings become gold. Whatever a policy does not settle goes to an adjudicator."""

    UNANIMOUS = "unanimous", "Unanimous: gold when all coders agree"
    MAJORITY = "majority", "Majority: gold where most coders agree"
    TIE_BREAK = "tie_break", "Tie-break: a dispute goes to one further coder, then the majority decides"
    CHECKED = "checked", "Checked: an adjudicator checks every review"
    SINGLE = "single", "Working alone: one coding is gold as it is"


class Role(models.IntegerChoices):
    """Each role may do all that those below it may."""

    CODER = 1
    ADJUDICATOR = 2
    MANAGER = 3


class Study(models.Model):
    name = models.CharField(max_length=120)
    description = models.TextField(blank=True, max_length=2000)
    coders_per_review = models.PositiveSmallIntegerField(default=2)
    policy = models.CharField(max_length=20, choices=Policy, default=Policy.UNANIMOUS)
    # In a consensus study, people may adjudicate reviews that they coded.
    consensus = models.BooleanField(default=False)
    test_percent = models.PositiveSmallIntegerField(default=30)
    training_reviews = models.PositiveSmallIntegerField(default=0)  # in each round; none means no training
    pass_percent = models.PositiveSmallIntegerField(default=0)
    check_percent = models.PositiveSmallIntegerField(default=0)  # of a coder's reviews are hidden checks
    # Nobody owns a study that a command made, so the site's administrators manage it.
    made_by_command = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    kept_until = models.DateTimeField(null=True)  # set once it is deleted
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="study_names_differ")]

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @cached_property
    def scheme_version(self) -> "SchemeVersion":
        return self.scheme_versions.latest("number")

    @property
    def scheme(self) -> Scheme:
        return self.scheme_version.scheme


class Member(models.Model):
    """Whoever acts in a study or wrote one of its codings. Every change of state names one."""

    class Kind(models.TextChoices):
        PERSON = "person"
        IMPORTED = "imported"  # a coder named in a file, with no account
        OPERATOR = "operator"  # whoever runs commands on the server

    study = models.ForeignKey(Study, models.PROTECT, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PERSON)
    name = models.CharField(max_length=150)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.CODER)
    active = models.BooleanField(default=True)  # those who leave stay on as the authors of their work
    trained = models.BooleanField(default=False)  # passed a training round, or was excused
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_each"),
            models.UniqueConstraint(fields=["study", "kind", "name"], name="member_names_differ"),
        ]

    @property
    def can_adjudicate(self) -> bool:
        return self.role >= Role.ADJUDICATOR

    @property
    def can_manage(self) -> bool:
        return self.role >= Role.MANAGER

    @property
    def in_training(self) -> bool:
        """Adjudicators and managers make the gold, so they are not trained on it."""
        return self.role == Role.CODER and self.study.training_reviews > 0 and not self.trained

    def require(self, role: Role) -> None:
        if not self.active or self.role < role:
            raise Forbidden(f"This needs the {role.label.lower()} role in “{self.study.name}”.")

    def log(self, action: str, **details: Any) -> None:
        """Adds to the study's audit trail. Details hold ids and counts, never a review's text."""
        Event.objects.create(study_id=self.study_id, member=self, action=action, details=details)


class Invitation(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=150, blank=True)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")


class SchemeVersion(models.Model):
    """One edition of the codebook. Append-only."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="scheme_versions")
    number = models.PositiveIntegerField()
    definition = models.JSONField()
    note = models.TextField(blank=True)
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="scheme_numbers_differ")]

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_json(self.definition)


class Event(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="events")
    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    action = models.CharField(max_length=60)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["study", "action"])]
