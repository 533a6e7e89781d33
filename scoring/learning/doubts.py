"""Development gold that a model confidently disputes, for a second look."""

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.coding.blindness import expose_to_scorer
from annotation.errors import Refusal
from annotation.gold.deciding import reopen
from annotation.models import Member, Reopening, Role, Study
from scoring.models.learning import Doubt, TrainedModel

CALIBRATED = ("neural", "linear")  # the learners whose chances can be taken at face value, best first
CONFIDENT = 0.9


def standing(study: Study) -> QuerySet[Doubt]:
    """Surest first. A doubt lapses when its gold is reopened or replaced."""
    return Doubt.objects.filter(
        model__study=study, model__state=TrainedModel.State.READY, gold=F("review__gold")
    ).order_by("-chance", "pk")


@transaction.atomic
def gold_is_wrong(actor: Member, doubt_id: int, reason: str = "") -> Reopening:
    """Sends the review back to adjudication. Whatever is decided there is marked as made after a scorer."""
    actor.require(Role.MANAGER)
    if (doubt := standing(actor.study).filter(pk=doubt_id).first()) is None:
        raise Refusal("No model disputes that now. Its review may have gone back to adjudication.")
    expose_to_scorer(actor, [doubt.review])
    return reopen(actor, doubt.review_id, reason, gold_id=doubt.gold_id)
