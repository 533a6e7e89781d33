from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.coding.blindness import expose_to_scorer
from annotation.models import Member, Role, Study
from annotation.pages import study_view
from annotation.studies.progress import progress
from scoring.disagreements.finding import current_scorer
from scoring.drawing import decided_by, drawing, polarity_label, signed
from scoring.models.disagreements import Disagreement

PAGE_SIZE = 25
FILTERS = ("expected", "predicted")


def open_disagreements(study: Study) -> QuerySet[Disagreement]:
    return study.disagreements.filter(closed_at=None)


def tally(study: Study) -> dict[str, Any]:
    """How many development clauses were scored and matched, and how many reviews wait their turn."""
    totals = study.comparisons.aggregate(
        scored=Sum("clauses", default=0),
        right=Sum("matched", default=0),
        waiting=Count("pk", filter=Q(pending=True)),
    )
    accuracy = totals["right"] / totals["scored"] if totals["scored"] else None
    applies = study.scheme.answered_by("polarity") is not None
    return totals | {"applies": applies, "accuracy": accuracy, "wrong": totals["scored"] - totals["right"]}


@study_view(Role.MANAGER)
def disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    # Read before the list: if the worker finishes in between, the page still refreshes once more.
    totals = tally(study)
    chosen = {name: request.GET[name] for name in FILTERS if name in request.GET}
    listed = open_disagreements(study).filter(**chosen).order_by("-pk")
    page = Paginator(listed.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = list(listed.filter(pk__in=list(page)).select_related("gold__review"))
    expose_to_scorer(member, [row.gold.review for row in rows])
    kinds = open_disagreements(study).values(*FILTERS).annotate(count=Count("*")).order_by("-count", *FILTERS)
    context = {
        "page": page,
        "rows": [_described(study, row) for row in rows],
        "kinds": [
            kind
            | _labels(study, kind["expected"], kind["predicted"])
            | {"chosen": chosen and chosen.items() <= kind.items()}
            for kind in kinds
        ],
        "filtered": bool(chosen),
        "tally": totals,
        "progress": progress(study),
        "scorer": current_scorer(),
    }
    return render(request, "disagreements/list.html", context)


@study_view(Role.MANAGER)
def disagreement(request: HttpRequest, member: Member, disagreement_id: int) -> HttpResponse:
    listed = open_disagreements(member.study)
    row = get_object_or_404(listed.select_related("gold__review"), pk=disagreement_id)
    review = row.gold.review
    expose_to_scorer(member, [review])
    context = _described(member.study, row) | {
        "review": review,
        "before": review.text[: row.start],
        "after": review.text[row.end :],
        "trace": drawing(review.text, row.trace) if row.trace else None,
        "next_id": listed.filter(pk__lt=row.pk).order_by("-pk").values_list("pk", flat=True).first(),
    }
    return render(request, "disagreements/detail.html", context)


def _described(study: Study, row: Disagreement) -> dict[str, Any]:
    return _labels(study, row.expected, row.predicted) | {
        "disagreement": row,
        "value": "" if row.value is None else signed(row.value),
        "decided_by": decided_by(row.gold.review.text, row.trace),
    }


def _labels(study: Study, expected: str, predicted: str) -> dict[str, Any]:
    return {
        "gold_label": polarity_label(study.scheme, expected),
        "scorer_label": polarity_label(study.scheme, predicted),
    }
