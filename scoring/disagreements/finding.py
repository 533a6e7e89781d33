"""The job that scores development gold with the rules in force, and stores where they differ."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.dispatch import receiver

from annotation.chunks import chunks
from annotation.clauses import span
from annotation.gold.settling import lock
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Review, Split, Study
from annotation.scheme import Scheme
from annotation.signals import gold_changed, scheme_changed
from scoring.disagreements import comparing, history
from scoring.disagreements.comparing import Kind
from scoring.evaluation.jobs import outdate
from scoring.evaluation.lineup import suggested
from scoring.models.disagreements import Comparison, Disagreement
from scoring.preparation import REVIEWS_PER_STEP, prepare_reviews
from scoring.refining.versions import in_force
from scoring.rules.score import Score
from scoring.signals import rules_published

if TYPE_CHECKING:
    from scoring.rules.engine import RuleScorer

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
        scorer = in_force(study).scorer
        scored = study.comparisons.filter(pending=False)
        if scored.exclude(scorer_version=scorer.version, tagger_version=scorer.tagger.version).exists():
            with transaction.atomic():
                rescore_study(study)
                outdate(study)


@step_of("score", "Comparing the scorer with gold")
def score_next(job: Job) -> bool:
    assert job.study
    study, pending = job.study, Comparison.objects.filter(study=job.study, pending=True)
    ids = list(pending.order_by("pk").values_list("pk", flat=True)[:SCORED_PER_STEP])
    batch = Review.objects.filter(pk__in=ids)
    if unparsed := list(batch.filter(parse=None)[:REVIEWS_PER_STEP]):
        prepare_reviews(unparsed)  # gold that was imported can be ahead of the parser
        return True
    version, scheme = in_force(study), study.scheme_versions.latest("number")
    scorer = version.scorer
    reviews = list(batch.select_related("gold", "parse", "comparison", "suggestion", "batch"))
    results = {(review.pk, review.gold_id): _compare(scorer, scheme.scheme, review) for review in reviews}
    with transaction.atomic():
        # Whatever changed meanwhile stays pending; whatever another worker finished is not stored twice.
        locked = lock(ids)
        still_pending = set(pending.select_for_update().filter(pk__in=ids).values_list("pk", flat=True))
        if (in_force(study).number, study.scheme_versions.latest("number")) != (version.number, scheme):
            return True
        keys = [(review.pk, review.gold_id) for review in locked if review.pk in still_pending]
        fresh = [results[key] for key in keys if key in results]
        _save([comparison for comparison, _ in fresh])
        history.record(study, version.number, {each.pk: checked for each, checked in fresh if checked})
    job.done += len(fresh)
    job.total = job.done + pending.count()
    return job.done < job.total


def _compare(
    scorer: "RuleScorer", scheme: Scheme, review: Review
) -> tuple[Comparison, history.Checked | None]:
    comparison = Comparison(
        review_id=review.pk,
        study_id=review.study_id,
        pending=False,
        scorer_version=scorer.version,
        tagger_version=scorer.tagger.version,
    )
    if review.gold is None:
        return comparison, None
    gold, tree, kinds, findings = review.gold.clauses, review.parse.tree(), set(), {}
    spans = list(map(span, gold))
    if question := scheme.answered_by("polarity"):
        expected = [clause.get(question.name) for clause in gold]
        if tree:
            scores = scorer.score(
                tree,
                spans,
                drug=review.drug,
                condition=review.condition,
                explain=lambda place, polarity: polarity != expected[place],
            )
        else:
            scores = [Score(None, None, f"The review could not be parsed. {review.parse.error}")] * len(gold)
        kinds.add(Kind.POLARITY)
        findings = dict(comparing.polarities(tree, gold, question.name, scores))
        comparison.clauses = len(expected) - expected.count(None)
        comparison.matched = comparison.clauses - len(findings)
    # Tagging is the slowest part, and most edits leave the tagger as it was.
    question = scheme.answered_by("aspect")
    if tree and question and review.comparison.tagger_version != scorer.tagger.version:
        tagged = scorer.tagger.aspects(tree, spans, review.drug, review.condition, review.sections)
        kinds.add(Kind.ASPECT)
        findings |= comparing.aspects(gold, question.name, tagged)
    # A suggestion never changes, so only new gold is checked; and a locked boundary is nobody's decision.
    if not review.comparison.tagger_version and not (review.batch and review.batch.boundaries_locked):
        kinds.add(Kind.BOUNDARY)
        findings |= comparing.boundaries(gold, suggested(review, scheme))
    return comparison, history.Checked(review.gold.pk, frozenset(kinds), findings)


def _save(comparisons: list[Comparison]) -> None:
    fields = ["pending", "scorer_version", "tagger_version", "clauses", "matched"]
    Comparison.objects.bulk_create(
        comparisons, update_conflicts=True, unique_fields=["review"], update_fields=fields
    )
