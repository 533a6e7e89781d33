from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from annotation.exports.downloads import download
from annotation.files.delimited import csv_lines
from annotation.models import Member, Role, Split, Study
from annotation.pages import study_view
from scoring.disagreements import actions, listing, wording
from scoring.disagreements.causes import MEANINGS
from scoring.disagreements.listing import find, grouped, shown, tally
from scoring.drawing import drawing, signed
from scoring.evaluation.basis import awaiting, model_chosen
from scoring.evaluation.lineup import suggested
from scoring.evaluation.waiting import waiting_for
from scoring.models.disagreements import Cause, Disagreement
from scoring.refining.versions import in_force

Kind = Disagreement.Kind
PAGE_SIZE, GROUPS_PER_PAGE = 25, 40


def _filters(request: HttpRequest) -> dict[str, str]:
    """An empty word or rule asks for the clauses that none decided; any other empty filter is no filter."""
    given = {name: request.GET[name] for name in listing.FILTERS if name in request.GET}
    return {name: value for name, value in given.items() if value or name in ("word", "rule")}


def _frame(request: HttpRequest, study: Study, view: str) -> tuple[QuerySet[Disagreement], dict[str, Any]]:
    """The filtered disagreements, and what the list, the groups and the causes all show around them."""
    # Read before the list: if the worker finishes in between, the page still refreshes once more.
    totals, filters, scheme = tally(study), _filters(request), study.scheme
    kinds = [kind for kind in Kind if kind == Kind.BOUNDARY or scheme.answered_by(kind)]
    kind = filters.setdefault("kind", kinds[0])
    question = scheme.answered_by(kind)
    decided = {name: filters[name] for name in ("word", "rule") if name in filters}
    return find(study, **filters), {
        "view": view,
        "tally": totals,
        **waiting_for(study, "score", totals["waiting"]),
        "has_gold": study.comparisons.filter(review__gold__isnull=False).exists(),
        "awaiting": awaiting(study, Split.DEVELOPMENT),
        "model_chosen": model_chosen(study, Split.DEVELOPMENT),
        "version": in_force(study),
        "kinds": kinds,
        "kind": kind,
        "filters": filters,
        "filtered": len(filters) > 1,
        "query": urlencode(filters),
        "labels": question.labels if question else (),
        "decided": decided,
        "decider": wording.decider(**decided)
        if any(decided.values())
        else " and ".join(f"no {name}" for name in decided),
        "state_choices": Disagreement.State.choices,
        "cause_choices": Cause.choices,
    }


@study_view(Role.MANAGER)
def disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    found, context = _frame(request, member.study, "list")
    page = Paginator(found.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    listed = Disagreement.objects.filter(pk__in=list(page), hidden=False).order_by("-pk")
    rows = list(listed.select_related("review").defer("packed_trace"))
    shown(member, rows)
    context |= {"page": page, "rows": [_described(member.study, row) for row in rows]}
    return render(request, "disagreements/list.html", context)


@study_view(Role.MANAGER)
def groups(request: HttpRequest, member: Member) -> HttpResponse:
    found, context = _frame(request, member.study, "groups")
    by = "rule" if request.GET.get("by") == "rule" else "word"
    fields = ("expected", "predicted") if context["kind"] != Kind.POLARITY else (by,)
    counted = list(grouped(found, *fields))
    # Those that none decided are no group that an edit could mend.
    named = [group for group in counted if group.get(by) != ""]
    page = Paginator(named, GROUPS_PER_PAGE).get_page(request.GET.get("page"))
    for group in page:
        group["query"] = urlencode(context["filters"] | {name: group[name] for name in fields})
        if by in group:
            group["title"] = wording.rule_title(group[by]) if by == "rule" else group[by]
        else:
            group["labels"] = [
                wording.label(member.study.scheme, context["kind"], group[name]) for name in fields
            ]
    context |= {
        "page": page,
        "by": by,
        "largest": named[0]["count"] if named else 0,
        "undecided": sum(group["count"] for group in counted if group.get(by) == ""),
    }
    return render(request, "disagreements/groups.html", context)


@study_view(Role.MANAGER)
def causes(request: HttpRequest, member: Member) -> HttpResponse:
    found, context = _frame(request, member.study, "causes")
    rows = listing.by_cause(found)
    for row in rows:
        row["query"] = urlencode(context["filters"] | {"cause": row["cause"] or "untagged"})
    context |= {"rows": rows, "largest": max(row["count"] for row in rows)}
    return render(request, "disagreements/causes.html", context)


@study_view(Role.MANAGER)
def causes_csv(request: HttpRequest, member: Member) -> HttpResponseBase:
    columns = ("title", "tagged", "suggested", "count", "share", "in_the_paper")
    rows = (
        [row[name] for name in columns] for row in listing.by_cause(find(member.study, **_filters(request)))
    )
    head = ("cause", "tagged", "only_suggested", "clauses", "share", "share_in_na_kyaing")
    return download(csv_lines(head, rows), f"{member.study.name} error causes", "csv")


@study_view(Role.MANAGER)
def disagreement(request: HttpRequest, member: Member, disagreement_id: int) -> HttpResponse:
    study = member.study
    row = get_object_or_404(listing.visible(study).select_related("review", "gold"), pk=disagreement_id)
    review, trace, filters = row.review, row.trace, {"kind": row.kind} | _filters(request)
    shown(member, [row])
    others = find(study, **filters).values_list("pk", flat=True)
    context = _described(study, row) | {
        "review": review,
        "before": review.text[: row.start],
        "after": review.text[row.end :],
        "trace": trace and drawing(review.text, trace),
        "history": listing.history(row),
        "causes": MEANINGS.items(),
        "query": urlencode(filters),
        "next_id": others.filter(pk__lt=row.pk).first(),
        "previous_id": others.filter(pk__gt=row.pk).last(),
    }
    if row.kind == Kind.BOUNDARY:
        context["splits"] = [
            (title, [clause for clause in clauses if row.start <= clause["start"] < row.end])
            for title, clauses in (
                ("Gold", row.gold.clauses),
                (
                    "Suggested",
                    suggested(study.scheme, review.suggestion.clauses, review.suggestion.sentences),
                ),
            )
        ]
    return render(request, "disagreements/detail.html", context)


@study_view(Role.MANAGER)
@require_POST
def tag(request: HttpRequest, member: Member, disagreement_id: int) -> HttpResponse:
    row = actions.tag(member, disagreement_id, request.POST.get("cause", ""))
    if request.headers.get("HX-Request"):
        return HttpResponse(status=204)
    return redirect(reverse("disagreement", args=[member.study_id, row.pk], query=_filters(request)))


@study_view(Role.MANAGER)
@require_POST
def gold_is_wrong(request: HttpRequest, member: Member, disagreement_id: int) -> HttpResponse:
    actions.gold_is_wrong(member, disagreement_id, request.POST.get("reason", ""))
    messages.success(
        request, "The review has gone back to adjudication. Its disagreements are hidden meanwhile."
    )
    return redirect(reverse("disagreements", args=[member.study_id], query=_filters(request)))


def _described(study: Study, row: Disagreement) -> dict[str, Any]:
    return {
        "disagreement": row,
        "gold_label": wording.label(study.scheme, row.kind, row.expected),
        "scorer_label": wording.label(study.scheme, row.kind, row.predicted),
        "value": "" if row.value is None else signed(row.value),
        "decided_by": wording.decider(row.word, row.rule) if row.value is not None else "",
    }
