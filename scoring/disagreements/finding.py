"""The job that scores development gold with the rules in force, and stores where they differ."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from annotation.chunks import chunks
from annotation.gold.settling import lock
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Review, Split, Study
from annotation.signals import gold_changed, scheme_changed
from scoring.corpus import parse_some
from scoring.disagreements import history
from scoring.disagreements.comparing import Comparer, cases, tagger_code
from scoring.evaluation.jobs import outdate
from scoring.models.disagreements import Comparison, Disagreement
from scoring.refining.versions import in_force
from scoring.signals import rules_published

SCORED_PER_STEP = 400


@receiver(gold_changed)
def queue_scoring(study: Study, review_ids: Iterable[int], **_: Any) -> None:
    for chunk in chunks(review_ids):
        development = list(
            Review.objects.filter(pk__in=chunk, split=Split.DEVELOPMENT).values_list("pk", flat=True)
        )
        if not development:
            continue
        # Hidden at once, so that no page shows the scorer's answer on a review that is back in dispute.
        Disagreement.objects.filter(review__in=development, hidden=False).update(hidden=True)
        _save([Comparison(review_id=review_id, study=study) for review_id in development])
        enqueue("score", study)


@receiver(scheme_changed)
def follow_the_questions(study: Study, **_: Any) -> None:
    """Other edits of the codebook change no score."""
    schemes = [each.scheme for each in study.scheme_versions.order_by("-number")[:2]]
    asked = {
        (scheme.unit, *((q.name, q.machine) for q in scheme.questions if q.machine)) for scheme in schemes
    }
    if len(asked) > 1:
        queue_scoring(study, list(study.comparisons.values_list("review", flat=True)))


@receiver(rules_published)
def rescore_study(study: Study, **_: Any) -> None:
    """The gold stands, so the list stays in use meanwhile."""
    if study.comparisons.update(pending=True):
        enqueue("score", study)


def rescore_outdated() -> None:
    """After an upgrade that changed the rules, the tagger or their word lists."""
    for study in Study.objects.filter(pk__in=Comparison.objects.values("study")):
        current = {
            "scorer_version": in_force(study).scorer.version,
            "tagger_version__startswith": tagger_code(),
        }
        if study.comparisons.filter(pending=False).exclude(**current).exists():
            with transaction.atomic():
                rescore_study(study)
                outdate(study)


@step_of("score", "Comparing the scorer with gold")
def score_next(job: Job) -> bool:
    assert job.study
    study, pending = job.study, Comparison.objects.filter(study=job.study, pending=True)
    ids = list(pending.order_by("pk").values_list("pk", flat=True)[:SCORED_PER_STEP])
    batch = Review.objects.filter(pk__in=ids)
    if parse_some(batch):
        return True
    version, scheme = in_force(study), study.scheme_versions.latest("number")
    comparer = Comparer(version.scorer, scheme.scheme)
    results = {(case.id, case.gold_id): comparer.check(case) for case in cases(batch)}
    with transaction.atomic():
        # Whatever changed meanwhile stays pending; whatever another worker finished is not stored twice.
        locked = lock(ids)
        still_pending = set(pending.select_for_update().filter(pk__in=ids).values_list("pk", flat=True))
        if (in_force(study).number, study.scheme_versions.latest("number")) != (version.number, scheme):
            return True
        keys = [(review.pk, review.gold_id) for review in locked if review.pk in still_pending]
        fresh = {key[0]: results[key] for key in keys if key in results}
        scored = {"study": study, "pending": False, "scorer_version": version.scorer.version}
        _save(
            [
                Comparison(
                    pk, tagger_version=each.tagging, clauses=each.clauses, matched=each.matched, **scored
                )
                for pk, each in fresh.items()
            ]
        )
        history.record(study, version.number, fresh)
    job.done += len(fresh)
    job.total = job.done + pending.count()
    return job.done < job.total


def _save(comparisons: list[Comparison]) -> None:
    fields = ["pending", "scorer_version", "tagger_version", "clauses", "matched"]
    Comparison.objects.bulk_create(
        comparisons, update_conflicts=True, unique_fields=["review"], update_fields=fields
    )
