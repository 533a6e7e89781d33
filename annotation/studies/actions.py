"""Making, finding and changing studies."""

from django.contrib.auth.models import User
from django.db import transaction

from annotation import presets
from annotation.errors import Forbidden, Refusal
from annotation.models import Member, Policy, Role, SchemeVersion, Study
from annotation.scheme import Scheme

LONGEST_NAME = 120


def can_create_studies(user: User) -> bool:
    """Managers can invite people to the site, so a coder cannot become one by making a study."""
    return user.is_superuser or user.memberships.filter(role=Role.MANAGER, active=True).exists()


@transaction.atomic
def create_study(user: User, study: Study, scheme: Scheme = presets.DEFAULT) -> Member:
    """Saves a new study, and returns its maker as its manager."""
    if not can_create_studies(user):
        raise Forbidden("Only the site's administrators and managers of other studies can create a study.")
    save_study(study)
    manager = Member.objects.create(study=study, user=user, name=user.username, role=Role.MANAGER)
    _begin(manager, scheme)
    return manager


@transaction.atomic
def operator_of(name: str, *, create_with: Scheme | None = None) -> Member:
    """The member that commands act as in the study of this name, made with a scheme if it is new."""
    study = Study.objects.filter(name__iexact=name.strip()).first()
    if study:
        _refuse_if_deleted(study)
        return operator_in(study)
    if create_with is None:
        others = Study.objects.filter(kept_until=None).order_by("name")
        names = ", ".join(f"“{study.name}”" for study in others) or "none yet"
        raise Refusal(f"There is no study called “{name}”. Studies here: {names}.")
    study = Study(name=name, made_by_command=True)
    save_study(study)
    operator = operator_in(study)
    _begin(operator, create_with)
    return operator


def operator_in(study: Study) -> Member:
    return study.members.get_or_create(kind=Member.Kind.OPERATOR, name="Command line", role=Role.MANAGER)[0]


def _begin(manager: Member, scheme: Scheme) -> None:
    SchemeVersion.objects.create(study=manager.study, number=1, definition=scheme.to_json(), author=manager)
    manager.log("created the study")


def save_study(study: Study) -> None:
    study.name = study.name.strip()
    if not 0 < len(study.name) <= LONGEST_NAME:
        raise Refusal(f"A study needs a name of 1 to {LONGEST_NAME} characters.")
    if namesake := Study.objects.filter(name__iexact=study.name).exclude(pk=study.pk).first():
        _refuse_if_deleted(namesake)
        raise Refusal(f"There is already a study called “{study.name}”.")
    if study.policy == Policy.SINGLE and study.coders_per_review > 1:
        raise Refusal("Working alone means one coder for each review.")
    study.save()


def _refuse_if_deleted(study: Study) -> None:
    if study.kept_until:
        raise Refusal(
            f"“{study.name}” was deleted, and keeps its name until {study.kept_until:%Y-%m-%d}. "
            "A manager can restore it from the list of studies."
        )
