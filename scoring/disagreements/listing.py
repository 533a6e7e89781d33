"""Finding, grouping and counting disagreements, for pages and the API."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from annotation.coding.blindness import expose_to_scorer
from annotation.errors import Refusal
from annotation.models import Member, Role, Study
from scoring.disagreements.causes import IN_THE_PAPER, MEANINGS
from scoring.models.disagreements import OPEN, Cause, Disagreement

FILTERS = ("kind", "state", "expected", "predicted", "rule", "word", "cause", "drug")


def find(study: Study, kind: str = "polarity", state: str = "open", **filters: str) -> QuerySet[Disagreement]:
    """Newest first. Open ones include those that returned; a cause is the tag, or else the suggestion."""
    if kind not in Disagreement.Kind.values:
        raise Refusal(f"The kind must be one of: {', '.join(Disagreement.Kind.values)}.")
    if state not in Disagreement.State.values:
        raise Refusal(f"The state must be one of: {', '.join(Disagreement.State.values)}.")
    if any("\0" in value for value in filters.values()):
        raise Refusal("A filter must be plain text.")
    found = visible(study).filter(kind=kind, state__in=OPEN if state == "open" else [state])
    if (cause := filters.pop("cause", None)) == "untagged":
        found = found.filter(cause="")
    elif cause:
        found = found.filter(Q(cause=cause) | Q(cause="", suggested_cause=cause))
    if drug := filters.pop("drug", "").strip():
        found = found.filter(about__contains=drug.casefold())
    return found.filter(**filters).order_by("-pk")


def visible(study: Study) -> QuerySet[Disagreement]:
    return study.disagreements.filter(hidden=False)


def shown(member: Member, rows: Sequence[Disagreement]) -> None:
    """Call this before showing or sending them."""
    member.require(Role.MANAGER)
    expose_to_scorer(member, [row.review for row in rows])


def grouped(found: QuerySet[Disagreement], *fields: str) -> QuerySet[Disagreement, dict[str, Any]]:
    """Largest first."""
    return found.values(*fields).annotate(count=Count("*")).order_by("-count", *fields)


def by_cause(found: QuerySet[Disagreement]) -> list[dict[str, Any]]:
    """A row for each cause, then one for those that have neither a tag nor a suggestion."""
    tagged, suggested = Counter[str](), Counter[str]()
    for row in grouped(found, "cause", "suggested_cause"):
        (tagged if row["cause"] else suggested)[row["cause"] or row["suggested_cause"]] += row["count"]
    total = tagged.total() + suggested.total()
    return [
        {
            "cause": cause,
            "title": Cause(cause).label if cause else "No suggestion",
            "meaning": MEANINGS[Cause(cause)]
            if cause
            else "Nobody has tagged these, and the trace gives no sign.",
            "tagged": tagged[cause],
            "suggested": suggested[cause],
            "count": tagged[cause] + suggested[cause],
            "share": (tagged[cause] + suggested[cause]) / total if total else 0,
            "in_the_paper": IN_THE_PAPER[Cause(cause)] / sum(IN_THE_PAPER.values()) if cause else None,
        }
        for cause in [*Cause.values, ""]
        if cause or suggested[cause]
    ]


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


def history(row: Disagreement) -> list[dict[str, Any]]:
    turns = sorted(row.turns.all(), key=lambda turn: turn.pk)
    opened = {"state": Disagreement.State.OPEN.value, "version": row.first_version, "at": row.created_at}
    return [opened, *({"state": turn.state, "version": turn.version, "at": turn.at} for turn in turns)]


def as_json(row: Disagreement) -> dict[str, Any]:
    """For many rows, select the related `review` and prefetch `turns`."""
    plain = ("kind", "state", "start", "end", "expected", "predicted", "value", "error", "rule", "word")
    return {
        "id": row.pk,
        "review": row.review_id,
        "clause": row.clause_text,
        **{name: getattr(row, name) for name in (*plain, "version", "cause", "suggested_cause", "trace")},
        "history": history(row),
    }
