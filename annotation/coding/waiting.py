"""Why a coder has nothing to code."""

from typing import NamedTuple

from annotation.coding.claims import open_to
from annotation.models import Member, Stage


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
    unfinished = reviews.filter(stage=Stage.CODING)
    codable = open_to(coder, unfinished)
    if codable.filter(prepared=False).exists():
        reason = "They are being split into clauses. The first will be ready in a moment."
        return EmptyQueue("The reviews are being prepared", reason, wait=True)
    if codable.exists():
        reason = "Whatever they leave unfinished comes back to the queue within half an hour."
        return EmptyQueue("Other coders hold the rest", reason, wait=True)
    if unfinished.exclude(assignments__coder=coder).exists():
        reason = "You have been shown labels for the reviews that are left, so others must code them."
        return EmptyQueue("You have seen the rest", reason)
    if unfinished.exists():
        return EmptyQueue("You have done all that you can", "The reviews that are left need other coders.")
    if not reviews.exclude(stage=Stage.POOL).exists():
        reason = "Reviews have been imported, but none is queued for coding."
        return _for_manager(coder, "Nothing to code yet", reason, "Queue some reviews", "batches")
    return _for_manager(coder, "All done", "Every queued review has been coded.", "Queue more", "batches")


def _for_manager(coder: Member, title: str, reason: str, link_text: str, link_name: str) -> EmptyQueue:
    if coder.can_manage:
        return EmptyQueue(title, reason, link_text=link_text, link_name=link_name)
    return EmptyQueue(title, f"{reason} A manager can add more work.")
