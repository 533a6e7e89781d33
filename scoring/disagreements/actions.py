"""What a manager can say of a disagreement: why the scorer is wrong, or that the gold is."""

from django.db import transaction

from annotation.errors import Refusal
from annotation.gold.deciding import reopen
from annotation.models import Member, Reopening, Role
from scoring.disagreements.listing import shown, visible
from scoring.models.disagreements import Cause, Disagreement


@transaction.atomic
def tag(actor: Member, disagreement_id: int, cause: str) -> Disagreement:
    """An empty cause takes the tag off."""
    row = _found(actor, disagreement_id)
    if cause and cause not in Cause.values:
        raise Refusal(f"The cause must be one of: {', '.join(Cause.values)}.")
    row.cause, row.tagged_by = cause, actor if cause else None
    row.save(update_fields=["cause", "tagged_by"])
    actor.log("tagged a disagreement", disagreement=row.pk, cause=cause)
    return row


@transaction.atomic
def gold_is_wrong(actor: Member, disagreement_id: int, reason: str = "") -> Reopening:
    """Sends the review back to adjudication. Whatever is decided there is marked as made after the scorer."""
    row = _found(actor, disagreement_id)
    if not row.is_open:
        raise Refusal("The scorer no longer differs here. You can reopen the review from its own page.")
    shown(actor, [row])
    return reopen(actor, row.review_id, reason, gold_id=row.gold_id)


def _found(actor: Member, disagreement_id: int) -> Disagreement:
    actor.require(Role.MANAGER)
    if row := visible(actor.study).filter(pk=disagreement_id).select_related("review").first():
        return row
    raise Refusal("There is no such disagreement now. Its review may have gone back to adjudication.")
