"""Facts, patterns and ambiguous concepts, with their evidence."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.coding.blindness import expose
from annotation.models import Member, Role, Split
from annotation.pages import study_view
from annotation.scheme import Label
from scoring.drawing import polarity_label
from scoring.facts.views import state
from scoring.models.facts import Base, DrugFact, FactPattern

PAGE_SIZE = 50
SITUATIONS = 10  # a page
OF_A_PATTERN = ("change", "verb", "entity", "type", "group")
LEVELS = {"entity": "Any drug", "type": "Semantic type", "group": "Semantic group"}


@study_view(Role.MANAGER)
def fact_list(request: HttpRequest, member: Member) -> HttpResponse:
    behind = {name: value for name in OF_A_PATTERN if (value := _asked(request, name))}
    found = DrugFact.objects.filter(study=member.study, **behind)
    if search := _asked(request, "q"):
        generics = member.study.drugs.filter(name__icontains=search).values("generic")
        found = found.filter(Q(drug__contains=search) | Q(drug__in=generics) | Q(entity__contains=search))
    return _listed(request, member, "facts/list.html", found, behind=" ".join(behind.values()))


@study_view(Role.MANAGER)
def patterns(request: HttpRequest, member: Member) -> HttpResponse:
    found = FactPattern.objects.filter(study=member.study, affected__contains=_asked(request, "q"))
    if level := _asked(request, "level"):
        found = found.filter(level=level)
    return _listed(request, member, "facts/patterns.html", found, levels=LEVELS, level=level)


@study_view(Role.MANAGER)
def fact(request: HttpRequest, member: Member, fact_id: int) -> HttpResponse:
    row = get_object_or_404(DrugFact, study=member.study, pk=fact_id)
    same = DrugFact.objects.filter(study=member.study, drug=row.drug, entity=row.entity).exclude(pk=row.pk)
    labels = _labels(member)
    context = {
        "fact": row,
        "label": labels[row.sign],
        "clauses": _clauses(member, row.places).values(),
        "rows": [(other, labels[other.sign]) for other in same.order_by("base", "-support")[:PAGE_SIZE]],
    }
    return render(request, "facts/fact.html", state(member.study) | context)


@study_view(Role.MANAGER)
def concepts(request: HttpRequest, member: Member) -> HttpResponse:
    labels = _labels(member)
    found = member.study.ambiguous_concepts.annotate(clauses=F("positive") + F("negative"))
    rows = [
        (row, [(labels[sign], names) for sign in labels if (names := _settled(row.situations, sign))])
        for row in found.filter(clauses__gt=0).order_by("-clauses", "pk")
    ]
    unmentioned = sorted(
        set(found.filter(clauses=0).values_list("entity", flat=True)) - {row.entity for row, _ in rows}
    )
    return render(
        request, "facts/concepts.html", state(member.study) | {"rows": rows, "unmentioned": unmentioned}
    )


@study_view(Role.MANAGER)
def concept(request: HttpRequest, member: Member, concept_id: int) -> HttpResponse:
    row, labels = get_object_or_404(member.study.ambiguous_concepts, pk=concept_id), _labels(member)
    page = Paginator(row.situations, SITUATIONS).get_page(request.GET.get("page"))
    clauses = _clauses(member, [place for situation in page for place, _ in situation["places"]])
    for situation in page:
        situation["label"] = labels.get(situation["sign"])
        shown = ((clauses.get(tuple(place)), labels[sign]) for place, sign in situation["places"])
        situation["clauses"] = [(clause, label) for clause, label in shown if clause]
    return render(request, "facts/concept.html", state(member.study) | {"concept": row, "page": page})


def _listed(
    request: HttpRequest, member: Member, template: str, found: QuerySet[Any], **more: Any
) -> HttpResponse:
    context = state(member.study) | more
    base = _asked(request, "base")
    if base not in Base.values:
        base = Base.REVIEWS if context["mining"].mined_at else Base.LABELS
    page = Paginator(found.filter(base=base).order_by("-support", "pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    labels = _labels(member)
    context |= {
        "page": page,
        "rows": [(row, labels[row.sign]) for row in page],
        "base": base,
        "bases": Base.choices,
    }
    return render(request, template, context)


def _asked(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "").strip().lower()


def _labels(member: Member) -> dict[int, Label]:
    return {
        sign: polarity_label(member.study.scheme, value)
        for sign, value in ((1, "positive"), (-1, "negative"))
    }


def _settled(situations: Iterable[dict[str, Any]], sign: int) -> list[str]:
    return [situation["name"] for situation in situations if situation["sign"] == sign]


def _clauses(member: Member, places: Sequence[Sequence[int]]) -> dict[tuple[int, ...], dict[str, Any]]:
    """They are shown with a polarity, so whoever sees them is not asked to code their reviews."""
    reviews = member.study.reviews.filter(split=Split.DEVELOPMENT).in_bulk(
        [review for review, _, _ in places]
    )
    expose(member, (review.text_key for review in reviews.values()))
    return {
        (pk, start, end): {"review": reviews[pk], "text": reviews[pk].text[start:end]}
        for pk, start, end in places
        if pk in reviews
    }
