"""The job that finishes evaluations, a scorer at a time."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from annotation.jobs.running import step_of
from annotation.models import Job, Split, Study
from annotation.signals import gold_changed, reviews_erased, scheme_changed
from scoring.evaluation import basis, lineup, rule_table
from scoring.models.evaluation import Evaluation, Result, RuleTable
from scoring.signals import rules_published

KEPT = 5  # development evaluations, so that a script can still fetch the one that it asked for


@receiver([gold_changed, reviews_erased, scheme_changed, rules_published])
def outdate(study: Study, **_: Any) -> None:
    """Figures are worked out again when somebody next looks, and not after every coding."""
    study.evaluations.filter(outdated=False).update(outdated=True)
    RuleTable.objects.filter(study=study, outdated=False).update(outdated=True)


@step_of("evaluate", "Evaluating scorers")
def evaluate_next(job: Job) -> bool:
    from scoring.evaluation import results  # NumPy is slow to load, and most commands need none

    unfinished = Evaluation.objects.filter(study=job.study, finished=False)
    if (evaluation := unfinished.order_by("pk").first()) is None:
        return False
    if evaluation.gold_ids is None:
        _begin(evaluation)
        return True
    study, done = evaluation.study, set(evaluation.results.values_list("name", flat=True))
    job.done, job.total = len(done), len(evaluation.scorers)
    if evaluation.basis["scheme_version"] != study.scheme_version.number:
        _begin(evaluation)  # all its scorers must answer the same questions
        return True
    entrants = (lineup.entrant_for(study, name) for name in evaluation.scorers if name not in done)
    if (entrant := next(filter(None, entrants), None)) is None:
        finished = list(evaluation.results.defer("detail"))
        results.compare_pairs(evaluation, finished)
        _finish(evaluation, finished)
        job.done = job.total
        return unfinished.exists()

    signature = results.signature(evaluation, entrant)
    result = Result.objects.filter(evaluation__study=study, signature=signature, marks__isnull=False).first()
    if result is None:
        if lineup.answer_some(entrant, evaluation.gold_ids):
            return True
        result = results.measured(evaluation, entrant, study.scheme)
    result.pk, result.evaluation, result.name, result.signature = None, evaluation, entrant.name, signature
    Result.objects.bulk_create([result], ignore_conflicts=True)
    return True


@transaction.atomic
def _begin(evaluation: Evaluation) -> None:
    """Gold is append-only, so its ids are a snapshot: every scorer meets the same, whatever coders do."""
    study, split = evaluation.study, evaluation.split
    evaluation.outdated = False
    evaluation.gold_ids, evaluation.basis = basis.gold_ids(study, split), basis.describe(study, split)
    evaluation.save(update_fields=["outdated", "gold_ids", "basis"])
    evaluation.results.all().delete()


@transaction.atomic
def _finish(evaluation: Evaluation, results: list[Result]) -> None:
    Result.objects.bulk_update(results, ["against"])
    Evaluation.objects.filter(pk=evaluation.pk).update(finished=True)
    if evaluation.split == Split.TEST:
        evaluation.results.update(marks=None)
        return
    finished = evaluation.study.evaluations.filter(split=Split.DEVELOPMENT, finished=True)
    old = list(finished.order_by("-pk").values_list("pk", flat=True)[KEPT:])
    Result.objects.filter(evaluation__in=old).delete()
    Evaluation.objects.filter(pk__in=old).delete()


step_of("rule_table", "Trying the rules one by one")(rule_table.work_on)
