from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.contrib.auth.models import User
from django.forms import model_to_dict
from msgspec import Meta
from rest_framework.request import Request

from annotation.errors import Refusal
from annotation.gold.forms import SettingsForm
from annotation.gold.study_settings import Settings, WouldWithdrawGold, change_settings
from annotation.members.actions import memberships
from annotation.models import Member, Policy, Role
from annotation.studies import actions, deleting
from annotation.studies.forms import NewStudyForm
from annotation.studies.progress import Progress, progress
from drugreviews.api.errors import cleaned
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent, shape_of
from drugreviews.api.shapes import RoleName, filled, role_name

NewStudy = shape_of(NewStudyForm, "NewStudy")
StudyChange = shape_of(
    SettingsForm,
    "StudyChange",
    partial=True,
    withdraw_gold=(
        Annotated[bool, Meta(description="Confirms a policy that takes reviews out of gold.")],
        False,
    ),
)


class Account(msgspec.Struct):
    username: str
    can_create_studies: bool


class StudyInfo(msgspec.Struct):
    id: int
    name: str
    description: str
    coders_per_review: int
    policy: Policy
    consensus: bool
    is_demo: Annotated[bool, Meta(description="Its reviews and coders are made up.")]
    created_at: datetime
    my_role: RoleName


class Deletion(Sent):
    name: Annotated[str, Meta(description="The study's name, to show that this is meant.")]


@operation(None)
def get_account(user: User) -> Account:
    """Whose token this is."""
    return Account(user.username, actions.can_create_studies(user))


@operation(None)
def list_studies(request: Request, user: User, query: Paged) -> Page[StudyInfo]:
    """The studies that you are in."""
    return page_of(
        request, query, memberships(user), lambda page: map(_described, page.select_related("study"))
    )


@operation(None, status=201, body=NewStudy)
def create_study(user: User, body: Sent) -> StudyInfo:
    """Create a study, with you as its manager."""
    cleaned(form := NewStudyForm(body.given()))
    return _described(actions.create_study(user, form.study(), form.scheme()))


@operation(Role.CODER)
def get_study(member: Member) -> StudyInfo:
    """A study's settings."""
    return _described(member)


@operation(Role.MANAGER, body=StudyChange)
def change_study(member: Member, body: Any) -> StudyInfo:
    """Change some of a study's settings."""
    settings = Settings(**cleaned(SettingsForm(model_to_dict(member.study) | body.given())))
    try:
        change_settings(member, settings, withdraw_gold=body.withdraw_gold)
    except WouldWithdrawGold as withdrawal:
        raise Refusal(f"{withdrawal} To go ahead, send withdraw_gold as true.") from None
    return _described(member)


@operation(Role.MANAGER)
def delete_study(member: Member, query: Deletion) -> None:
    """Delete a study.

    It can be restored for 30 days.
    """
    deleting.delete_study(member, query.name)


@operation(None)
def restore_study(user: User, study_id: int) -> None:
    """Restore a deleted study that you managed."""
    deleting.restore_study(user, study_id)


@operation(Role.ADJUDICATOR)
def get_progress(member: Member) -> Progress:
    """How many reviews are at each stage."""
    return progress(member.study)


def _described(member: Member) -> StudyInfo:
    return filled(StudyInfo, member.study, my_role=role_name(member.role))
