"""How often the machine's suggestions match gold, whether or not its coders were shown them."""

from functools import partial
from typing import NamedTuple

from django.db.models import Q
from django.template.loader import render_to_string
from msgspec.structs import replace

from annotation import presets
from annotation.clauses import Clause
from annotation.keeping import Kept, Query
from annotation.models import Batch, Gold, Split, Stage, Study
from annotation.scheme import Question
from annotation.stats.comparison import CodedReview, Comparison
from annotation.stats.report import Agreement
from annotation.stats.resampling import Estimate

IMPORTED = Q(gold__method=Gold.Method.IMPORTED)
KINDS = {
    "With suggestions": Q(assisted=True) & ~IMPORTED,
    "Without suggestions": Q(assisted=False) & ~IMPORTED,
    "Elsewhere": Q(assisted=None) | IMPORTED,
}


class Accuracy(NamedTuple):
    kind: str
    reviews: int
    awaiting: int  # coded, but not yet gold: the hard ones, which the figures lack
    boundaries: dict[str, Estimate]
    aspects: Estimate | None  # on the clauses that are split alike


def _unprepared(study: Study) -> int:
    return study.reviews.filter(prepared=False, stage=Stage.GOLD).count()


@partial(Kept, also=_unprepared)
def table(study: Study, query: Query) -> str:
    return render_to_string("dashboard/suggestions.html", {"rows": accuracy(study)})


def accuracy(study: Study) -> list[Accuracy]:
    """On the development split, without the batches that a model chose."""
    reviews = study.reviews.filter(split=Split.DEVELOPMENT, prepared=True)
    reviews = reviews.exclude(batch__method=Batch.Method.MODEL)
    asked = study.scheme.answered_by("aspect")
    # A suggestion can be wrong by being an aspect that this study does not have.
    labels = {
        label.value: label for question in (presets.ASPECT, asked) if question for label in question.labels
    }
    questions = [replace(asked, labels=tuple(labels.values()))] if asked else []

    found = []
    for kind, which in KINDS.items():
        rows = reviews.filter(which, stage=Stage.GOLD).values_list(
            "pk", "text", "suggestion__clauses", "gold__clauses", "batch__boundaries_locked"
        )
        pairs = (
            CodedReview(pk, text, {0: [_as_coded(each, asked) for each in suggested], 1: gold}, locked)
            for pk, text, suggested, gold, locked in rows.iterator()
        )
        figures = Agreement(Comparison.of(pairs, questions)).summary()
        awaiting = reviews.filter(which, stage=Stage.DISPUTED).count()
        if figures["reviews"] or awaiting:
            aspects = figures["questions"][asked.name]["percent"] if asked else None
            found.append(Accuracy(kind, figures["reviews"], awaiting, figures["boundaries"], aspects))
    return found


def _as_coded(suggested: Clause, question: Question | None) -> Clause:
    return suggested | {question.name: suggested.get("aspect")} if question else suggested
