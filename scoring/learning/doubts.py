"""Development gold that a model confidently disputes, for a second look."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.coding.blindness import expose_to_scorer
from annotation.errors import Refusal
from annotation.gold.deciding import reopen
from annotation.models import Member, Reopening, Role, Study
from scoring.models.learning import Dismissal, Doubt, TrainedModel

CALIBRATED = ("neural", "linear")  # the learners whose chances can be taken at face value, best first
CONFIDENT = 0.9
ANSWER = ("gold_id", "place", "question")  # names one answer in gold, for a doubt and a dismissal alike


def standing(study: Study, *, dismissed: bool = False) -> QuerySet[Doubt]:
    """Surest first. A doubt lapses when its gold is reopened or replaced."""
    dismissal = Exists(Dismissal.objects.filter(**{name: OuterRef(name) for name in ANSWER}))
    return _current(study).filter(dismissal if dismissed else ~dismissal).order_by("-chance", "pk")


@transaction.atomic
def gold_is_wrong(actor: Member, doubt_id: int) -> Reopening:
    """Sends the review back to adjudication. Whatever is decided there is marked as made after a scorer."""
    doubt = _found(actor, doubt_id)
    expose_to_scorer(actor, [doubt.review])
    return reopen(actor, doubt.review_id, gold_id=doubt.gold_id)


@transaction.atomic
def dismiss(actor: Member, doubt_id: int, *, undo: bool = False) -> None:
    doubt = _found(actor, doubt_id)
    answer = {name: getattr(doubt, name) for name in ANSWER}
    if undo:
        Dismissal.objects.filter(**answer).delete()
    else:
        Dismissal.objects.get_or_create(**answer)
    did = "put an answer back for a second look" if undo else "upheld an answer that a model disputed"
    actor.log(did, review=doubt.review_id, question=doubt.question)


def _current(study: Study) -> QuerySet[Doubt]:
    ready = Doubt.objects.filter(model__study=study, model__state=TrainedModel.State.READY)
    return ready.filter(gold=F("review__gold"))


def _found(actor: Member, doubt_id: int) -> Doubt:
    actor.require(Role.MANAGER)
    if doubt := _current(actor.study).filter(pk=doubt_id).first():
        return doubt
    raise Refusal("No model disputes that now. Its review may have gone back to adjudication.")
