"""Making suggestions afresh, from the study's chosen models, for reviews that no coder has been shown."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from msgspec.structs import replace

from annotation.batches.queueing import SHOWN
from annotation.clauses import Span
from annotation.coding.turns import take_turn
from annotation.gold.settling import lock
from annotation.models import Job, Review, Stage, Study, Suggestion
from scoring import corpus
from scoring.language.prepare import suggest
from scoring.learning import storing
from scoring.learning.reading import rules_aspects
from scoring.models.learning import Suggester, SuggestionSource
from scoring.parsed import Parsed, unlabelled
from scoring.refining.versions import in_force

STAGES = (Stage.CODING, Stage.POOL)  # what is queued comes first


def suggest_next(job: Job, study: Study) -> bool:
    """Goes through each stage by key, which is the order in which coders meet its reviews."""
    suggester = Suggester.objects.get(study=study)
    source = suggester.source
    if not job.result or job.result["source"] != source:
        job.result = {"source": source, "after": dict.fromkeys(STAGES, "")}
        job.done, job.total = 0, _due(study, source).count()
    for stage, after in job.result["after"].items():
        due = _due(study, source).filter(stage=stage, key__gt=after).order_by("key")
        if keys := dict(due.values_list("pk", "key")[: storing.reviews_per_step(suggester.aspects)]):
            reviews = list(corpus.parsed(Review.objects.filter(pk__in=keys), "suggestion__clauses"))
            _replace(suggester, _suggestions(suggester, reviews))
            job.result["after"][stage] = list(keys.values())[-1]
            job.done += len(keys)
            job.total = max(job.done, job.total or 0)
            return True
    job.result = None
    storing.unload()
    return _due(study, source).exists()  # some were parsed, or changed stage, behind the cursor


def _due(study: Study, source: str) -> QuerySet[Review]:
    unseen = study.reviews.filter(~SHOWN, stage__in=STAGES, prepared=True, parse__data__isnull=False)
    return unseen.alias(made_by=Coalesce("suggestion_source__name", Value(""))).exclude(made_by=source)


def _suggestions(suggester: Suggester, reviews: Sequence[Parsed]) -> list[Suggestion]:
    study = suggester.study
    rules, question = in_force(study).scorer, study.scheme.answered_by("aspect")
    cuts = [_cut(suggester, review) for review in reviews]
    reviews = [
        replace(review, clauses=unlabelled(spans)) for review, (spans, _) in zip(reviews, cuts, strict=True)
    ]
    if suggester.aspects and question:
        scored = storing.scorer_of(suggester.aspects).score_all(reviews)
        aspects = [[(score.labels or {}).get(question.name) for score in scores] for scores in scored]
    else:
        aspects = [[*rules_aspects(rules, review)] for review in reviews]
    return [
        Suggestion(
            review_id=review.id,
            clauses=[clause | {"aspect": each} for clause, each in zip(review.clauses, given, strict=True)],
            split_hints=hints,
        )
        for review, given, (_, hints) in zip(reviews, aspects, cuts, strict=True)
    ]


def _cut(suggester: Suggester, review: Parsed) -> tuple[list[Span], list[int]]:
    """Its clauses, and where else a coder may want to split: first where only the rules would."""
    by_rules = suggest(review.tree, Review(text=review.tree.text, sections=review.sections))
    spans = by_rules.clauses
    if suggester.boundaries:
        spans = storing.splitter_of(suggester.boundaries).split(review.tree, review.sections)
    taken = {start for start, _ in spans}
    places = [*(start for start, _ in by_rules.clauses), *by_rules.split_hints]
    return spans, [place for place in places if place not in taken]


@transaction.atomic
def _replace(suggester: Suggester, suggestions: Sequence[Suggestion]) -> None:
    """Claims take the same turn, so a suggestion that one coder has seen is the one that all will see."""
    take_turn(suggester.by)
    lock(review_ids := [each.pk for each in suggestions])
    unseen = set(Review.objects.filter(~SHOWN, pk__in=review_ids).values_list("pk", flat=True))
    Suggestion.objects.bulk_update(
        [each for each in suggestions if each.pk in unseen], ["clauses", "split_hints"]
    )
    SuggestionSource.objects.bulk_create(
        [SuggestionSource(review_id=pk, name=suggester.source) for pk in unseen],
        update_conflicts=True,
        unique_fields=["review"],
        update_fields=["name"],
    )
