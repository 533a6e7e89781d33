"""The job that scores development gold, and stores where the scorer differs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from annotation.chunks import chunks
from annotation.clauses import span
from annotation.gold.settling import lock
from annotation.jobs.running import enqueue, step_of
from annotation.models import Gold, Job, Review, Split, Study
from annotation.signals import gold_changed, scheme_changed
from scoring.models.disagreements import Comparison, Disagreement
from scoring.preparation import REVIEWS_PER_STEP, prepare_reviews

if TYPE_CHECKING:
    from scoring.scorers import Scorer

SCORED_PER_STEP = 200


def current_scorer() -> "Scorer":
    from scoring.scorers import get_scorer  # its lexicons are slow to load, and most commands need none

    return get_scorer()


@receiver(gold_changed)
def queue_scoring(study: Study, review_ids: Iterable[int], **_: Any) -> None:
    for chunk in chunks(review_ids):
        development = list(
            Review.objects.filter(pk__in=chunk, split=Split.DEVELOPMENT).values_list("pk", flat=True)
        )
        if not development:
            continue
        # Closed at once, so that no page shows the scorer's answer on a review that is back in dispute.
        outdated = Disagreement.objects.filter(gold__review__in=development, closed_at=None)
        outdated.update(closed_at=timezone.now())
        _save([Comparison(review_id=review_id, study=study) for review_id in development])
        enqueue("score", study)


@receiver(scheme_changed)
def follow_the_polarity_question(study: Study, **_: Any) -> None:
    """Other edits of the codebook change no score."""
    questions = [
        each.scheme.answered_by("polarity") for each in study.scheme_versions.order_by("-number")[:2]
    ]
    if len({question and question.name for question in questions}) > 1:
        rescore_study(study)


def rescore_study(study: Study) -> None:
    queue_scoring(study, list(study.comparisons.values_list("review", flat=True)))


def rescore_outdated() -> None:
    """After an upgrade that changed the rules or their lexicons."""
    outdated = Comparison.objects.filter(pending=False).exclude(scorer_version=current_scorer().version)
    for study in Study.objects.filter(pk__in=outdated.values("study")):
        with transaction.atomic():
            rescore_study(study)


@step_of("score")
def score_next(job: Job) -> bool:
    pending = Comparison.objects.filter(study=job.study, pending=True)
    batch = Review.objects.filter(
        pk__in=list(pending.order_by("pk").values_list("pk", flat=True)[:SCORED_PER_STEP])
    )
    if unparsed := list(batch.filter(parse=None)[:REVIEWS_PER_STEP]):
        prepare_reviews(unparsed)  # gold that was imported can be ahead of the parser
        return True
    reviews = list(batch.select_related("gold", "parse"))
    assert job.study
    results = {(review.pk, review.gold_id): _compare(job.study, review) for review in reviews}
    with transaction.atomic():
        # Whatever changed meanwhile stays pending; whatever another worker finished is not stored twice.
        locked = lock([review.pk for review in reviews])
        still_pending = set(pending.filter(review__in=locked).values_list("pk", flat=True))
        keys = [(review.pk, review.gold_id) for review in locked if review.pk in still_pending]
        fresh = [results[key] for key in keys if key in results]
        _save([comparison for comparison, _ in fresh])
        Disagreement.objects.bulk_create(each for _, disagreements in fresh for each in disagreements)
    job.done += len(fresh)
    return pending.exists()


def _compare(study: Study, review: Review) -> tuple[Comparison, list[Disagreement]]:
    scorer, question = current_scorer(), study.scheme.answered_by("polarity")
    comparison = Comparison(review=review, study=study, pending=False, scorer_version=scorer.version)
    if review.gold is None or question is None:
        return comparison, []
    disagreements = []
    for clause, outcome in zip(review.gold.clauses, _score(scorer, review, review.gold), strict=True):
        if (expected := clause.get(question.name)) is None:
            continue  # coded before the question was added
        comparison.clauses += 1
        if outcome.get("predicted") == expected:
            comparison.matched += 1
            continue
        disagreements.append(
            Disagreement(
                study=study,
                gold=review.gold,
                start=clause["start"],
                end=clause["end"],
                question=question.name,
                expected=expected,
                scorer=scorer.name,
                scorer_version=scorer.version,
                **outcome,
            )
        )
    return comparison, disagreements


def _score(scorer: "Scorer", review: Review, gold: Gold) -> list[dict[str, Any]]:
    """The scorer's fields of a disagreement, for each clause."""
    tree = review.parse.tree()
    if tree is None:
        return [{"error": f"The review could not be parsed. {review.parse.error}"}] * len(gold.clauses)
    scores = scorer.score(
        tree, map(span, gold.clauses), drug=review.drug, condition=review.condition, explain=True
    )
    return [
        {
            "predicted": score.polarity or "",
            "value": score.value,
            "error": score.error or "",
            "trace": score.trace,
        }
        for score in scores
    ]


def _save(comparisons: list[Comparison]) -> None:
    fields = ["pending", "scorer_version", "clauses", "matched"]
    Comparison.objects.bulk_create(
        comparisons, update_conflicts=True, unique_fields=["review"], update_fields=fields
    )
