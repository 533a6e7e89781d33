"""What a manager may see of one review."""

from typing import NamedTuple

from annotation.coding.blindness import expose
from annotation.coding.routing import unseen_by
from annotation.models import Assignment, Member, Review, Role, Stage


class Opened(NamedTuple):
    assignments: list[Assignment]
    hidden: bool  # its rating, other columns and labels must not be shown, since they could still code it


def open_review(member: Member, review: Review) -> Opened:
    member.require(Role.MANAGER)
    work = review.assignments.filter(purpose=Assignment.Purpose.WORK).exclude(state=Assignment.State.RELEASED)
    assignments = list(work.select_related("coder", "latest__scheme_version").order_by("pk"))
    telling = bool(
        review.gold
        or review.rating is not None
        or review.extra
        or any(each.latest and each.coder != member for each in assignments)
    )
    hidden = telling and _could_code(member, review)
    if telling and not hidden:
        expose(member, [review.text_key])
    return Opened(assignments, hidden)


def _could_code(member: Member, review: Review) -> bool:
    """Whether they might yet code this text blind: as a first coder, to break a tie, or to revise."""
    copies = unseen_by(member, member.study.reviews.filter(text_key=review.text_key))
    standing = list(copies.values_list("stage", "completed_at", "open_seats"))
    queued = [(done, seats) for stage, done, seats in standing if stage != Stage.POOL]
    if not queued:
        return bool(standing)
    held = member.assignments.filter(review__text_key=review.text_key, expires_at__isnull=False)
    return any(seats or not done for done, seats in queued) or held.exists()
