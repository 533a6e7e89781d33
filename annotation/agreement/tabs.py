"""The agreement pages' figures, as HTML that is the same for every viewer."""

from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict
from django.template.loader import render_to_string

from annotation.agreement import causes, passages, wording
from annotation.agreement.choices import chosen, chosen_pair, chosen_question
from annotation.agreement.figures import full_report, headline
from annotation.agreement.paper import PART_TITLES, Paper
from annotation.agreement.sample import Sample
from annotation.keeping import Kept, Query
from annotation.models import Stage, Study
from annotation.scheme import Label, Question
from annotation.stats.boundaries import boundary_agreement
from annotation.stats.confusion import Confusion
from annotation.stats.report import Agreement
from annotation.stats.resampling import Resamples

Tab = dict[str, Any]

MOST_LISTED = 5_000  # passages: two hundred pages of them
NOTHING = Label("", "Nothing", symbol="∅")


@Kept
def summary(study: Study, query: Query) -> Tab:
    report, cards = headline(study), []
    for question in study.scheme.questions:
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
    return _tab(
        study, query, "summary", report["reviews"], report=report, cards=cards, starts=starts, few=few
    )


@Kept
def labels(study: Study, query: Query) -> Tab:
    question = study.scheme.questions[chosen_question(query, study)]
    pairing = chosen_pair(query, Sample(study))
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
    return _tab(
        study,
        query,
        "labels",
        len(pairing.comparison),
        question=question,
        pairing=pairing,
        matrix=matrix,
        kappas=wording.lines(next(iter(figures.by_pair().values()), {})) if pairing.pair else [],
        by_label=[(sides[n], figures.of_label(n)) for n in used if sides[n] is not NOTHING],
        within=causes.within_labels(agreement, question.name),
    )


@Kept
def clauses(study: Study, query: Query) -> Tab:
    number = chosen_question(query, study)
    question, sample = study.scheme.questions[number], Sample(study)
    comparison, pair, _ = chosen_pair(query, sample)
    sides = _sides(question)
    row, column = (chosen(query, side, [label.value for label in sides]) for side in ("row", "column"))
    confusion = Confusion(comparison.scales[number], comparison.ratings(number))
    units = confusion.units(row, column, ordered=bool(pair) and "either" not in query)
    cell = {"question": question, "row": sides[row], "column": sides[column], "count": len(units)}
    return _tab(study, query, "clauses", len(comparison), **cell) | {
        "count": len(units),
        "listed": passages.places(comparison, units[:MOST_LISTED]),
        "pair": [coder.pk for coder in pair],
    }


@Kept
def boundaries(study: Study, query: Query) -> Tab:
    sample = Sample(study)
    ids = passages.reviews_split_differently(sample.fair)
    figures = boundary_agreement(sample.fair, Resamples(len(sample.fair)))
    lines, locked = wording.lines(figures, wording.BOUNDARY_STATISTICS), int(sample.fair.locked.sum())
    tab = _tab(
        study, query, "boundaries", len(sample.fair), lines=lines, locked_reviews=locked, count=len(ids)
    )
    return tab | {"count": len(ids), "listed": ids[:MOST_LISTED]}


@Kept
def coders(study: Study, query: Query) -> Tab:
    number = None if "boundaries" in query else chosen_question(query, study)
    found = causes.by_coder(Sample(study), number)
    question = None if number is None else study.scheme.questions[number]
    disputed = study.reviews.filter(stage=Stage.DISPUTED).count()
    anything = len(found.heat_map) + len(found.against_gold)
    return _tab(study, query, "coders", anything, question=question, disputed=disputed, **found._asdict())


@Kept
def trends(study: Study, query: Query) -> Tab:
    found = causes.Trends(Sample(study))
    batches, periods = found.by_batch(), found.over_time()
    titles = [f"{question.title}, α" for question in study.scheme.questions] + ["Boundaries, F1"]
    charts = [(title, [period.figures[n] for period in periods]) for n, title in enumerate(titles)]
    return _tab(
        study,
        query,
        "trends",
        len(batches),
        batches=batches,
        versions=found.by_version(),
        periods=periods,
        charts=charts,
    )


@Kept
def report(study: Study, query: Query) -> Tab:
    figures = full_report(study)
    return _tab(study, query, "report", figures["reviews"], paper=Paper(study, figures))


@Kept
def overview_card(study: Study, query: Query) -> str:
    report = headline(study)
    questions = [
        (study.scheme.question(name), figures, wording.verdict(figures["alpha"], figures["reviews"]))
        for name, figures in report["questions"].items()
    ]
    return render_to_string(
        "overview/agreement.html", {"study": study, "report": report, "questions": questions}
    )


def _sides(question: Question) -> list[Label]:
    """The rows, and the columns, of the question's confusion matrix."""
    return [*question.labels, NOTHING] if question.kind == "several" else list(question.labels)


def _tab(study: Study, query: Query, name: str, compared: int, **context: Any) -> Tab:
    context |= {"study": study, "query": QueryDict(urlencode(query))}
    html = render_to_string(f"agreement/{name if compared else 'empty'}.html", context)
    return {"html": html, "compared": compared}
