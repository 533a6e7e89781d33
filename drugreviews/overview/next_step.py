"""The most useful thing that a member can do now."""

from typing import NamedTuple

from annotation.batches.sharing import people
from annotation.coding.routing import open_to
from annotation.coding.waiting import why_empty
from annotation.counting import counted
from annotation.gold.queue import adjudicable
from annotation.gold.small_teams import short_of_coders
from annotation.models import Assignment, Member, Role
from annotation.studies.progress import Progress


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
    too_few = people(study).count() < study.coders_per_review and not study.is_demo
    if member.can_manage and progress.coding and too_few:
        reason = (
            f"Each review needs {study.coders_per_review} coders, and you can be one of them. "
            "If nobody else is coming, say so under Settings."
        )
        return NextStep("Invite your coders", reason, "Invite people", "members")
    if disputes := adjudicable(member).count():
        title = f"Adjudicate {counted(disputes, 'review')}"
        return NextStep(
            title, "Compare the codings, and decide what is gold.", "Adjudicate", "adjudicate_next"
        )
    if member.can_manage and (short := short_of_coders(study).count()):
        title = f"{counted(short, 'review is,reviews are')} short of a coder"
        reason = "Everyone who codes has coded, skipped or seen them. Invite someone, or go on without."
        return NextStep(title, reason, "See how to go on", "adjudication")
    if member.in_training:
        last = member.rounds.order_by("pk").last()
        if last is None or last.passed is None:
            title = "Go on with training" if last and last.marks.exists() else "Begin with training"
            reason = "You code some reviews that already have gold, with feedback after each."
            return NextStep(title, reason, "Open the training", "code")
    elif _has_work(member):
        reason = "Check how each review is split, and label its parts. Nobody else's labels are shown."
        return NextStep("Code reviews", reason, "Start coding", "code")
    if member.role == Role.MANAGER and progress.disputed:
        reason = "Nobody adjudicates a review that they coded, unless Settings makes this a consensus study."
        return NextStep("Disputes are waiting for someone else", reason, "See how to go on", "adjudication")
    if member.can_manage and progress.gold and not progress.coding:
        return NextStep("Your gold is ready", "Every queued review is settled.", "Export gold", "export")
    empty = why_empty(member)
    return NextStep(empty.title, empty.reason, empty.link_text, empty.link_name)


def _has_work(member: Member) -> bool:
    held = member.assignments.filter(state__in=[Assignment.State.CLAIMED, Assignment.State.RESERVED])
    free = member.study.reviews.filter(open_seats__gt=0, prepared=True)
    return held.exists() or open_to(member, free).exists()
