"""A trained model's answers on gold that has come since, which an evaluation asks for."""

from collections.abc import Sequence
from contextlib import suppress

from annotation.chunks import chunks
from annotation.clauses import span
from annotation.models import Gold, Review
from scoring import corpus
from scoring.evaluation.entrants import as_coding, store_answers
from scoring.learning import storing
from scoring.models.evaluation import Entrant
from scoring.models.learning import TrainedModel
from scoring.parsed import unlabelled


def answer_some(entrant: Entrant, gold_ids: Sequence[int]) -> bool:
    """Returns whether there was any. A text that the model learned from keeps its out-of-fold answer."""
    models = storing.ready_models(entrant.study).filter(learner=entrant.name)
    model = next((each for each in models if each.version == entrant.version), None)
    done = set(entrant.answers.values_list("gold", flat=True))
    if model and (waiting := [pk for pk in gold_ids if pk not in done]):
        learned = {
            key
            for chunk in chunks(model.review_ids)
            for key in Review.objects.filter(pk__in=chunk).values_list("text_key", flat=True)
        }
        for chunk in chunks(waiting, storing.reviews_per_step(model)):
            golds = Gold.objects.filter(pk__in=chunk).select_related("review")
            if unseen := [gold for gold in golds if gold.review.text_key not in learned]:
                with suppress(storing.Gone):  # its entrant has gone with it
                    _answer(entrant, model, unseen)
                return True
    storing.unload()
    return False


def _answer(entrant: Entrant, model: TrainedModel, golds: Sequence[Gold]) -> None:
    corpus.parse_all(Review.objects.filter(pk__in=[gold.review_id for gold in golds]))
    # A review that could not be parsed is left without answers, which counts as wrong.
    codings = {gold.review_id: unlabelled(map(span, gold.clauses)) for gold in golds}
    read = corpus.as_decided(golds)
    for review, scores in zip(read, storing.scorer_of(model).score_all(read), strict=True):
        codings[review.id] = as_coding(entrant.study.scheme, review.spans, scores)
    store_answers(entrant, codings, {gold.review_id: gold.pk for gold in golds})
