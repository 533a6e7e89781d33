"""The job that parses new reviews and gives each its suggestion."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.dispatch import receiver

from annotation.clauses import cut
from annotation.coding import suggestions
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Review, Study, Suggestion
from annotation.signals import reviews_added
from scoring.models.learning import Suggester
from scoring.models.parses import Parse
from scoring.refining.versions import in_force

REVIEWS_PER_STEP = 24  # about a third of a second


@receiver(reviews_added)
def queue_preparation(study: Study, **_: Any) -> None:
    """One job for each worker process, each with its own share of the reviews."""
    for share in range(settings.WORKERS):
        enqueue("prepare", study, share=share, shares=settings.WORKERS)


@step_of("prepare", "Splitting reviews into clauses")
def prepare_next(job: Job) -> bool:
    unprepared = Review.objects.filter(study=job.study, prepared=False)
    mine = unprepared.alias(share=F("pk") % job.params["shares"]).filter(share=job.params["share"])
    if job.total is None or job.done + REVIEWS_PER_STEP > job.total:
        job.total = job.done + mine.count()
    # The order in which coders meet them: of the stages, "coding" sorts first.
    reviews = list(mine.order_by("stage", "batch", "key")[:REVIEWS_PER_STEP])
    prepare_reviews(reviews)
    job.done += len(reviews)
    return len(reviews) == REVIEWS_PER_STEP


def prepare_reviews(reviews: Sequence[Review]) -> None:
    """All of one study."""
    from scoring.language.isolation import prepare_apart
    from scoring.language.prepare import Failed  # only workers need the language engine

    if not reviews:
        return
    tagger = in_force(reviews[0].study).scorer.tagger
    parses, suggested = [], []
    for review, result in zip(reviews, prepare_apart(reviews, tagger.aspects), strict=True):
        if isinstance(result, Failed):
            # It can still be coded, starting from one clause.
            whole = cut(review.text, [])
            parses.append(Parse(review=review, error=result.error))
            clauses = [{"start": start, "end": end} for start, end in whole]
            suggested.append(Suggestion(review=review, clauses=clauses, sentences=whole))
            continue
        marked = tagger.with_disorders(result.tree, review.drug, review.condition)
        parses.append(Parse(review=review, data=result.tree.to_bytes()))
        suggested.append(
            Suggestion(
                review=review,
                clauses=[
                    {"start": start, "end": end, "aspect": aspect}
                    for (start, end), aspect in zip(result.clauses, result.aspects, strict=True)
                ],
                sentences=result.sentences,
                terms=[(concept.start, concept.end) for concept in marked.concepts],
                split_hints=result.split_hints,
            )
        )
    with transaction.atomic():
        Parse.objects.bulk_create(parses, ignore_conflicts=True)
        suggestions.store(suggested)
        # A model may be slow, or fail to load, so parsing does not wait for it.
        if Suggester.objects.filter(study=reviews[0].study).exclude(aspects=None, boundaries=None).exists():
            enqueue("suggest", reviews[0].study)
