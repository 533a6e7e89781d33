"""Why a coder has nothing to code."""

from typing import NamedTuple

from annotation.coding.routing import open_to
from annotation.gold.small_teams import short_of_coders
from annotation.models import Assignment, Member, Stage

State = Assignment.State


class EmptyQueue(NamedTuple):
    title: str
    reason: str
    wait: bool = False  # work may arrive within minutes, with nobody's help
    link_text: str = ""
    link_name: str = ""  # the name of a study's URL, where this member can do something about it


def why_empty(coder: Member) -> EmptyQueue:
    """Ask this when `claim` has given nothing."""
    reviews = coder.study.reviews
    if not reviews.exists():
        reason = "No reviews have been imported into this study."
        return _for_manager(coder, "Nothing to code yet", reason, "Import reviews", "import")
    if coder.in_training:
        return _in_training(coder)
    if unfinished := _unfinished(coder):
        return unfinished
    if not reviews.filter(stage__in=[Stage.DISPUTED, Stage.GOLD, Stage.SKIPPED]).exists():
        reason = "Reviews have been imported, but none is queued for coding."
        return _for_manager(coder, "Nothing to code yet", reason, "Queue some reviews", "batches")
    if coder.can_adjudicate and coder.study.disputes.exists():
        reason = "Every queued review has been coded. Some need adjudicating before they are gold."
        return EmptyQueue("All coded", reason, link_text="Adjudicate", link_name="adjudication")
    return _for_manager(coder, "All done", "Every queued review has been coded.", "Queue more", "batches")


def _in_training(coder: Member) -> EmptyQueue:
    last = coder.rounds.order_by("pk").last()
    if last and last.passed is False:
        reason = f"You scored {last.percent}%, and this study asks for {coder.study.pass_percent}%."
        return EmptyQueue(
            "Training is not passed yet", reason, link_text="See your training", link_name="my_training"
        )
    reason = "This study begins with training, but has no gold reviews that are new to you. Tell its manager."
    return EmptyQueue("Training cannot start", reason)


def _unfinished(coder: Member) -> EmptyQueue | None:
    reviews = coder.study.reviews.filter(stage=Stage.CODING)
    if not reviews.exists():
        return None
    mine = coder.assignments.filter(state=State.RESERVED, review__prepared=False)
    if open_to(coder, reviews.filter(prepared=False, open_seats__gt=0)).exists() or mine.exists():
        reason = "They are being split into clauses. The next will be ready in a moment."
        return EmptyQueue("The reviews are being prepared", reason, wait=True)
    others = Assignment.objects.filter(coder__in=coder.study.members.exclude(pk=coder.pk), purpose="work")
    if open_to(coder, reviews.filter(pk__in=others.filter(state=State.CLAIMED).values("review"))).exists():
        reason = "Whatever they leave unfinished comes back to the queue within half an hour."
        return EmptyQueue("Other coders hold the rest", reason, wait=True)
    if open_to(coder, reviews.filter(pk__in=others.filter(state=State.RESERVED).values("review"))).exists():
        reason = "Reviews are shared out so that every pair of coders has some in common."
        return _for_manager(coder, "The rest are kept for others", reason, "Reassign work", "dashboard")
    if coder.can_manage and short_of_coders(coder.study).exists():
        reason = "Some reviews need another coding before they can be gold. Invite someone, or go on without."
        return _for_manager(
            coder, "Nobody is left to code the rest", reason, "See how to go on", "adjudication"
        )
    done = coder.assignments.filter(state__in=[State.SUBMITTED, State.SKIPPED]).values("review")
    seen = coder.study.reviews.filter(text_key__in=coder.exposures.values("text_key"), open_seats__gt=0)
    if seen.exclude(pk__in=done).exists():
        reason = "You have been shown labels for the reviews that are left, so others must code them."
        return EmptyQueue("You have seen the rest", reason)
    return EmptyQueue("You have done all that you can", "The reviews that are left need other coders.")


def _for_manager(coder: Member, title: str, reason: str, link_text: str, link_name: str) -> EmptyQueue:
    if coder.can_manage:
        return EmptyQueue(title, reason, link_text=link_text, link_name=link_name)
    return EmptyQueue(title, f"{reason} A manager can give you more work.")
