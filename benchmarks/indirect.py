"""Noferesti & Shamsfard's methods, each against labelled clauses. `bin/bench knowledge` includes these."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from annotation.files.sources import of_path
from annotation.stats.resampling import Estimate
from benchmarks.figures import Figure
from benchmarks.labelled import accuracy
from scoring.indirect import proposing
from scoring.indirect.combinations import DEFAULT_COMBINATION
from scoring.indirect.factnet import Drug, Formulary
from scoring.indirect.knowledge import Fact
from scoring.indirect.measuring import SETTLED, Examiner
from scoring.indirect.mining import Mined
from scoring.indirect.opinions import opinions
from scoring.indirect.reading import read_drug_file
from scoring.induction.proposal import Proposal
from scoring.parsed import Parsed
from scoring.rules.engine import RuleScorer
from scoring.rules.recipes import Base, Recipe
from scoring.rules.word_lists import read_word_list

FILES = ("openfda_*", "meddra_*", "drug*")
TARGET = 0.80
THE_PAPERS_SEVEN = {
    ("more", "appetite"),
    ("less", "blood sugar"),
    ("less", "blood pressure"),
    ("less", "weight"),
    ("more", "weight"),
    ("more", "dry skin"),
    ("more", "libido"),
}


def figures(data: Path, mined: Sequence[Parsed], gold: Sequence[Parsed]) -> Iterator[Figure]:
    found = _mine(data, mined, "rules", gold)
    examiner = Examiner(found)
    priors = read_word_list((data / "knowledge" / "sentiwordnet.txt.gz").read_bytes()).priors
    results = examiner.results("SentiWordNet", priors)
    for each in results.methods:
        note = f"precision {each.precision.value:.3f}, recall {each.recall.value:.3f}"
        yield _figure(f"Indirect, F1: {each.method}", each.f1, note)
    for method, figure in results.settling:
        yield _figure(f"Ambiguous concepts: {method}", figure, at_least=TARGET if method == SETTLED else None)
    for method, figure in examiner.settling(THE_PAPERS_SEVEN).items():
        yield _figure(f"Those of the paper's seven: {method}", figure)
    for base in ("paper", "rules"):
        edits = [edit for proposal in proposals(data, mined, base) for edit in proposal.edits]
        before, after = Recipe(base).scorer(), Recipe(base).adding(edits).scorer()
        change = _polarity(after, gold) - _polarity(before, gold)
        yield Figure(f"All proposals from drug facts: polarity accuracy of {base}", 100 * change, "points")
    for title, reviews in (
        ("", gold),
        (", no condition given", [replace(each, condition="") for each in gold]),
    ):
        change = _aspects(after, reviews) - _aspects(before, reviews)
        yield Figure(f"All proposals from drug facts: aspect accuracy{title}", 100 * change, "points")


def proposals(data: Path, mined: Sequence[Parsed], base: Base = "rules") -> list[Proposal]:
    """With no gold. Call `read_labels` before timing it: a study reads labels once, when they are loaded."""
    return proposing.proposals(_mine(data, mined, base), DEFAULT_COMBINATION)


def read_labels(data: Path, reviews: Sequence[Parsed]) -> tuple[dict[str, Drug], list[Fact]]:
    drugs = {review.drug: _formulary(data).drug(review.drug) for review in reviews}
    return drugs, [fact for drug in sorted(set(drugs.values())) for fact in _facts(data, drug)]


def _mine(data: Path, mined: Sequence[Parsed], base: Base, gold: Sequence[Parsed] = ()) -> Mined:
    scorer = Recipe(base).scorer()
    # The two lists number their reviews from 0.
    coded = [replace(review, id=-1 - review.id) for review in gold]
    found, known = ([each for review in some for each in opinions(review, scorer)] for some in (mined, coded))
    return Mined(found, known, *read_labels(data, [*mined, *gold]))


@cache
def _formulary(data: Path) -> Formulary:
    paths = [path for pattern in FILES for path in sorted((data / "knowledge").glob(pattern))]
    return Formulary(
        (path.name, listing) for path in paths for listing in read_drug_file(of_path(path)).listings
    )


@cache
def _facts(data: Path, drug: Drug) -> list[Fact]:
    return _formulary(data).facts(drug)


def _polarity(scorer: RuleScorer, gold: Sequence[Parsed]) -> float:
    scored = (scorer.score(each.tree, each.spans, drug=each.drug, condition=each.condition) for each in gold)
    return _right(gold, "polarity", [[score.polarity for score in scores] for scores in scored])


def _aspects(scorer: RuleScorer, gold: Sequence[Parsed]) -> float:
    tag = scorer.tagger.aspects
    return _right(
        gold,
        "aspect",
        [tag(each.tree, each.spans, each.drug, each.condition, each.sections) for each in gold],
    )


def _right(gold: Sequence[Parsed], question: str, answers: Sequence[Sequence[str | None]]) -> float:
    pairs = [
        [(clause[question], answer) for clause, answer in zip(review.clauses, given, strict=True)]
        for review, given in zip(gold, answers, strict=True)
    ]
    return accuracy(pairs).value or 0


def _figure(name: str, figure: Estimate, note: str = "", at_least: float | None = None) -> Figure:
    interval = f"n = {figure.n:,}, 95% {figure.low:.3f} to {figure.high:.3f}"
    return Figure(name, figure.value or 0, at_least=at_least, note="; ".join(filter(None, [interval, note])))
