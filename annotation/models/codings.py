from django.db import models
from django.db.models import Q

from annotation.models.reviews import Review
from annotation.models.studies import Member, SchemeVersion


class Suggestion(models.Model):
    """The machine's reading of a review, from which its coders start. Frozen at the first claim."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="suggestion")
    clauses = models.JSONField()  # with the tagger's "aspect", and never a polarity
    sentences = models.JSONField()  # [[start, end]]: where unassisted coders start
    terms = models.JSONField(default=list)  # [[start, end]] of medical terms
    split_hints = models.JSONField(default=list)  # further offsets to split at, likeliest first


class Coding(models.Model):
    """One revision of one coder's complete reading of a review. Append-only."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="codings", db_index=False)
    coder = models.ForeignKey(Member, models.PROTECT, related_name="codings", db_index=False)
    revision = models.PositiveIntegerField()
    clauses = models.JSONField()
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    submission = models.UUIDField(null=True, unique=True)  # set by the browser, so a resend is one coding
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "coder", "revision"], name="coding_revisions_differ")
        ]
        indexes = [models.Index(fields=["coder", "created_at", "revision"])]


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def counted(self) -> "AssignmentQuerySet":
        """Those that count toward agreement and gold: real work, submitted blind."""
        return self.filter(independent__isnull=False)


class Assignment(models.Model):
    """Where one coder stands with one review."""

    class State(models.TextChoices):
        RESERVED = "reserved"  # a seat kept for this coder, who has not yet been shown the review
        CLAIMED = "claimed"
        RELEASED = "released"  # the claim expired or was taken back; late work is still accepted
        SUBMITTED = "submitted"
        SKIPPED = "skipped"

    class Purpose(models.TextChoices):
        WORK = "work"
        TRAINING = "training"
        CHECK = "check"  # a gold review, hidden among real work

    review = models.ForeignKey(Review, models.PROTECT, related_name="assignments", db_index=False)
    coder = models.ForeignKey(Member, models.PROTECT, related_name="assignments", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.WORK)
    state = models.CharField(max_length=10, choices=State, default=State.CLAIMED)
    expires_at = models.DateTimeField(null=True)
    draft = models.JSONField(null=True)
    skip_reason = models.CharField(max_length=200, blank=True)
    # Gold is made from the latest revision; agreement from the last one before the review was complete.
    latest = models.ForeignKey(Coding, models.PROTECT, null=True, related_name="+")
    independent = models.ForeignKey(Coding, models.PROTECT, null=True, related_name="+")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "coder"], name="one_assignment_each")]
        indexes = [
            # With the last two, counting a study's work never reads the table.
            models.Index(fields=["coder", "state", "purpose", "independent", "latest"]),
            models.Index(
                fields=["expires_at"], condition=Q(expires_at__isnull=False), name="claims_by_expiry"
            ),
        ]

    @property
    def revision(self) -> int:
        """The number of the coder's latest revision, or 0."""
        return self.latest.revision if self.latest else 0


class Exposure(models.Model):
    """This member has been shown labels for this text, so can no longer code it blind."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="exposures", db_index=False)
    text_key = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "text_key"], name="one_exposure_each")]
