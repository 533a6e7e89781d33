"""A trained model's answers on gold that has come since, which an evaluation asks for."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from annotation.chunks import chunks
from annotation.clauses import span
from annotation.models import Gold, Review
from scoring.evaluation.entrants import as_coding, store_answers
from scoring.learning import storing
from scoring.learning.gold import parse_the_rest
from scoring.models.evaluation import Entrant
from scoring.models.learning import TrainedModel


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
    from scoring import corpus  # only workers need the language engine

    scheme, by_review = entrant.study.scheme, {gold.review_id: gold for gold in golds}
    parse_the_rest(reviews := Review.objects.filter(pk__in=by_review))
    read = [
        replace(review, clauses=by_review[review.id].clauses)
        for review in corpus.parsed(reviews, "suggestion__clauses")
    ]
    # A review that could not be parsed is left without answers, which counts as wrong.
    codings = {
        pk: [{"start": start, "end": end} for start, end in map(span, gold.clauses)]
        for pk, gold in by_review.items()
    }
    for review, scores in zip(read, storing.scorer_of(model).score_all(read), strict=True):
        codings[review.id] = as_coding(scheme, review.spans, scores)
    store_answers(entrant, codings, {pk: gold.pk for pk, gold in by_review.items()})
