"""A finished evaluation as plain data, for pages, downloads, the command and the API."""

from typing import Any

from django.db.models import QuerySet

from annotation.models import Split, Study
from annotation.scheme import Scheme
from scoring.evaluation.basis import caveats
from scoring.models.evaluation import Evaluation


def evaluations(study: Study, split: str) -> QuerySet[Evaluation]:
    """Newest first."""
    return study.evaluations.filter(split=split).defer("gold_ids").order_by("-pk")


def scheme_of(evaluation: Evaluation) -> Scheme:
    """As it was then."""
    return evaluation.study.scheme_versions.get(number=evaluation.basis["scheme_version"]).scheme


def as_json(evaluation: Evaluation, *, in_full: bool = True) -> dict[str, Any]:
    """Totals only. Unless `in_full`, each scorer has just its line of the comparison table."""
    study = evaluation.study
    report = {
        "id": evaluation.pk,
        "study": study.name,
        "split": evaluation.split,
        "number": evaluation.number,
        "test_evaluations": evaluations(study, Split.TEST).count(),
        "at": evaluation.created_at.isoformat(timespec="seconds"),
        "finished": evaluation.finished,
        "made_up": study.is_demo,
    }
    if not evaluation.finished:
        return report | {"scorers": [], "notes": []}
    results = evaluation.results.order_by("pk")
    if in_full:
        scorers = [_in_full(*row) for row in results.values_list("summary", "detail", "against")]
    else:
        scorers = list(results.values_list("summary", flat=True))
    report |= evaluation.basis | {"scorers": scorers}
    return report | {"notes": list(caveats(report))}


def scorer_in_full(evaluation: Evaluation, name: str) -> dict[str, Any]:
    return _in_full(*evaluation.results.values_list("summary", "detail", "against").get(name=name))


def _in_full(summary: dict[str, Any], detail: dict[str, Any], against: dict[str, Any]) -> dict[str, Any]:
    questions = {name: figures | detail[name] for name, figures in summary["questions"].items()}
    return summary | {"questions": questions, "against": against}
