from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.agreement import causes, passages, wording
from annotation.agreement.choices import chosen, chosen_pair, chosen_question
from annotation.agreement.figures import full_report, headline
from annotation.agreement.paper import PART_TITLES, Paper
from annotation.agreement.sample import Sample
from annotation.models import Member, Role, Stage
from annotation.pages import study_view
from annotation.scheme import Label, Question
from annotation.stats.boundaries import boundary_agreement
from annotation.stats.confusion import Confusion
from annotation.stats.report import Agreement
from annotation.stats.resampling import Resamples

PER_PAGE = 25
NOTHING = Label("", "Nothing", symbol="∅")


@study_view(Role.ADJUDICATOR)
def summary(request: HttpRequest, member: Member) -> HttpResponse:
    report, cards = headline(member.study), []
    for question in member.study.scheme.questions:
        figures = report["questions"][question.name]
        confused = figures["most_confused"]
        cards.append(
            {
                **figures,
                "question": question,
                "level_name": wording.LEVEL_NAMES[figures["level"]],
                "verdict": wording.verdict(figures["alpha"], figures["reviews"]),
                "caveat": wording.caveat(figures),
                "doubts": list(wording.doubts(report, question.name)),
                "confused": confused and [question.label(value) for value in confused["labels"]],
            }
        )
    starts = [
        causes.Group(
            title,
            part["reviews"],
            [*(each["alpha"] for each in part["questions"].values()), part["boundaries"]["f1"]],
        )
        for name, title in PART_TITLES.items()
        if (part := report[name])
    ]
    few = report["reviews"] < wording.FEW_REVIEWS
    return _page(request, "summary", report["reviews"], report=report, cards=cards, starts=starts, few=few)


@study_view(Role.ADJUDICATOR)
def labels(request: HttpRequest, member: Member) -> HttpResponse:
    question = member.study.scheme.questions[chosen_question(request, member.study)]
    pairing = chosen_pair(request, Sample(member.study))
    agreement = Agreement(pairing.comparison)
    figures = agreement.questions[question.name]
    counts = Confusion(figures.scale, figures.ratings).counts(ordered=bool(pairing.pair))
    sides = _sides(question)
    used = [number for number in range(len(sides)) if counts[number].any() or counts[:, number].any()]
    worst = max((counts[a, b] for a in used for b in used if a != b), default=0) or 1
    matrix = [
        (sides[a], [(sides[b], counts[a, b], counts[a, b] / worst) for b in used if pairing.pair or b <= a])
        for a in used
    ]
    return _page(
        request,
        "labels",
        len(pairing.comparison),
        question=question,
        pairing=pairing,
        matrix=matrix,
        kappas=wording.lines(next(iter(figures.by_pair().values()), {})) if pairing.pair else [],
        by_label=[(sides[n], figures.of_label(n)) for n in used if sides[n] is not NOTHING],
        within=causes.within_labels(agreement, question.name),
    )


@study_view(Role.ADJUDICATOR)
def clauses(request: HttpRequest, member: Member) -> HttpResponse:
    number = chosen_question(request, member.study)
    question, sample = member.study.scheme.questions[number], Sample(member.study)
    comparison, pair, _ = chosen_pair(request, sample)
    sides = _sides(question)
    row, column = (chosen(request, side, [label.value for label in sides]) for side in ("row", "column"))
    confusion = Confusion(comparison.scales[number], comparison.ratings(number))
    units = confusion.units(row, column, ordered=bool(pair) and "either" not in request.GET).tolist()
    page = Paginator(units, PER_PAGE).get_page(request.GET.get("page"))
    shown = passages.labelled(member, sample, comparison, list(page))
    cell = {"question": question, "row": sides[row], "column": sides[column]}
    return _page(request, "clauses", len(comparison), tab="labels", page=page, passages=shown, **cell)


@study_view(Role.ADJUDICATOR)
def boundaries(request: HttpRequest, member: Member) -> HttpResponse:
    sample = Sample(member.study)
    page = Paginator(passages.reviews_split_differently(sample.fair), PER_PAGE).get_page(
        request.GET.get("page")
    )
    shown = passages.split_differently(member, sample, list(page))
    figures = boundary_agreement(sample.fair, Resamples(len(sample.fair)))
    return _page(
        request,
        "boundaries",
        len(sample.fair),
        lines=wording.lines(figures, wording.BOUNDARY_STATISTICS),
        locked_reviews=int(sample.fair.locked.sum()),
        page=page,
        passages=shown,
    )


@study_view(Role.ADJUDICATOR)
def coders(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    number = None if "boundaries" in request.GET else chosen_question(request, study)
    found = causes.by_coder(Sample(study), number)
    question = None if number is None else study.scheme.questions[number]
    disputed = study.reviews.filter(stage=Stage.DISPUTED).count()
    anything = len(found.heat_map) + len(found.against_gold)
    return _page(request, "coders", anything, question=question, disputed=disputed, **found._asdict())


@study_view(Role.ADJUDICATOR)
def trends(request: HttpRequest, member: Member) -> HttpResponse:
    found = causes.Trends(Sample(member.study))
    batches, periods = found.by_batch(), found.over_time()
    titles = [f"{question.title}, α" for question in member.study.scheme.questions] + ["Boundaries, F1"]
    charts = [(title, [period.figures[n] for period in periods]) for n, title in enumerate(titles)]
    return _page(
        request,
        "trends",
        len(batches),
        batches=batches,
        versions=found.by_version(),
        periods=periods,
        charts=charts,
    )


@study_view(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Member) -> HttpResponse:
    figures = full_report(member.study)
    return _page(request, "report", figures["reviews"], paper=Paper(member.study, figures))


def _sides(question: Question) -> list[Label]:
    """The rows, and the columns, of the question's confusion matrix."""
    return [*question.labels, NOTHING] if question.kind == "several" else list(question.labels)


def _page(request: HttpRequest, name: str, compared: int, **context: Any) -> HttpResponse:
    template = f"agreement/{name if compared else 'empty'}.html"
    return render(request, template, {"tab": name} | context)
