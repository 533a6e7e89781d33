"""The job that ranks free reviews by how much coding them would teach a model."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import msgspec
from django.db import transaction
from msgspec.structs import replace

from annotation.chunks import chunks
from annotation.clauses import labels_of
from annotation.jobs.running import report
from annotation.models import Job, Review, Study
from scoring import corpus
from scoring.learners.uncertainty import uncertainty
from scoring.learning import storing
from scoring.learning.actions import found
from scoring.learning.batches import Choice, free_reviews, queue_chosen
from scoring.learning.reading import progress_of, rules_answers
from scoring.parsed import Parsed
from scoring.refining.versions import in_force
from scoring.rules.score import Score

FEWEST_READ, READ_FOR_EACH = 2000, 10  # of a large study, only a fair sample is ranked
Answers = Sequence[dict[str, Any]]


def choose(job: Job, study: Study) -> None:
    if job.result:  # the batch was queued just before its worker was lost
        return
    actor, choice = study.members.get(pk=job.params["actor"]), msgspec.convert(job.params["choice"], Choice)
    model, rules, scheme = found(actor, choice.model_id), in_force(study), study.scheme
    differing = choice.way == "disagreement"
    other = found(actor, choice.against_id) if differing and choice.against_id else None
    free = free_reviews(study, choice.take_back).order_by("key")  # a key is a hash
    review_ids = list(free.values_list("pk", flat=True)[: max(FEWEST_READ, READ_FOR_EACH * choice.size)])
    progress = progress_of(job)
    worth: dict[int, tuple[float, float]] = {}
    for chunk in chunks(review_ids, storing.reviews_per_step(model)):
        progress(len(worth) / len(review_ids))
        reviews = _read(chunk, scheme.unit)
        scored = storing.scorer_of(model).score_all(reviews)
        if other:
            theirs = list(map(_answers, storing.scorer_of(other).score_all(reviews)))
        else:
            theirs = [rules_answers(rules.scorer, scheme, each) if differing else [] for each in reviews]
        for review, scores, answers in zip(reviews, scored, theirs, strict=True):
            worth[review.id] = disagreement(_answers(scores), answers), uncertainty(scores)
    storing.unload()
    reason = (
        f"Where “{model}” and “{other or rules.name}” differ most"
        if differing
        else f"Those that “{model}” is least sure of"
    )
    with transaction.atomic():
        batch = queue_chosen(actor, choice, sorted(worth, key=worth.__getitem__, reverse=True), reason)
        job.result, job.done = {"batch": batch.pk}, 100
        report(job)


def disagreement(first: Answers, second: Answers) -> float:
    """The share of answers that differ, on the questions that both answer."""
    differs = [
        set(labels_of(mine[question])) != set(labels_of(theirs[question]))
        for mine, theirs in zip(first, second, strict=False)
        for question in mine.keys() & theirs.keys()
    ]
    return fmean(differs) if differs else 0.0


def _answers(scores: Sequence[Score]) -> list[dict[str, Any]]:
    return [score.labels or {} for score in scores]


def _read(review_ids: Sequence[int], unit: str) -> list[Parsed]:
    corpus.parse_all(reviews := Review.objects.filter(pk__in=review_ids))
    if unit == "clause":
        return list(corpus.parsed(reviews, "suggestion__clauses"))
    return [
        replace(review, clauses=[{"start": start, "end": end} for start, end in review.clauses])
        for review in corpus.parsed(reviews, "suggestion__sentences")
    ]
