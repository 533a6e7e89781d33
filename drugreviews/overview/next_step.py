"""The most useful thing that a member can do now."""

from typing import NamedTuple

from annotation.coding.routing import open_to
from annotation.coding.waiting import why_empty
from annotation.gold.queue import adjudicable
from annotation.models import Assignment, Member, Role
from annotation.studies.progress import Progress
from drugreviews.templatetags.ui import counted


class NextStep(NamedTuple):
    title: str
    reason: str
    link_text: str = ""
    link_name: str = ""


def next_step(member: Member, progress: Progress) -> NextStep:
    study = member.study
    if member.can_manage and not progress.total:
        reason = "Upload a CSV, Excel or JSON file. You will see a preview before anything is added."
        return NextStep("Import your reviews", reason, "Import reviews", "import")
    people = study.members.filter(kind=Member.Kind.PERSON, active=True).count()
    if member.can_manage and progress.coding and people < study.coders_per_review and not study.is_demo:
        reason = f"Each review needs {study.coders_per_review} coders. You can be one of them."
        return NextStep("Invite your coders", reason, "Invite people", "members")
    if disputes := adjudicable(member).count():
        title = f"Adjudicate {counted(disputes, 'review')}"
        return NextStep(
            title, "Compare the codings, and decide what is gold.", "Adjudicate", "adjudicate_next"
        )
    if member.in_training:
        reason = "You code some reviews that already have gold, with feedback after each."
        return NextStep("Begin with training", reason, "Start training", "code")
    if _has_work(member):
        reason = "Check how each review is split, and label its parts. Nobody else's labels are shown."
        return NextStep("Code reviews", reason, "Start coding", "code")
    if member.role == Role.MANAGER and progress.disputed:
        reason = "Nobody adjudicates a review that they coded, unless Settings makes this a consensus study."
        return NextStep("Disputes are waiting for someone else", reason, "Invite an adjudicator", "members")
    if member.can_manage and progress.gold and not progress.coding:
        return NextStep("Your gold is ready", "Every queued review is settled.", "Export gold", "export")
    empty = why_empty(member)
    return NextStep(empty.title, empty.reason, empty.link_text, empty.link_name)


def _has_work(member: Member) -> bool:
    held = member.assignments.filter(state__in=[Assignment.State.CLAIMED, Assignment.State.RESERVED])
    free = member.study.reviews.filter(open_seats__gt=0, prepared=True)
    return held.exists() or open_to(member, free).exists()
