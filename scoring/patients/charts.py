"""The figures of one drug or two, as grids of bars. The page, the SVG and the CSV all draw on these."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from annotation.scheme import Scheme
from scoring.facts.labels import Label
from scoring.indirect.words import LESS, MORE, WORSE
from scoring.patients import topics
from scoring.patients.actions import questions
from scoring.patients.selection import Selection
from scoring.patients.topics import BENEFIT, HARM, NO_BENEFIT, NO_HARM, cell, mention
from scoring.patients.totals import Share

FEWEST_MENTIONS = 2  # reviews: a rare effect would point at the one that names it
DRUG_COLOURS = ("teal", "violet")
LISTED, TREATED, UNLISTED = "On the label", "What it treats", "Not on the label"
OF_REVIEWS = "Reviews that say so, and their share of the drug’s reviews."


class Bar(NamedTuple):
    of: Selection
    topic: str
    share: Share | None  # none if there is nothing to take a share of
    colour: str

    @property
    def link(self) -> str:
        return self.of.link(self.topic)


class Line(NamedTuple):
    """One drug's part of a row."""

    of: Selection
    bars: list[Bar]
    note: str = ""


class Row(NamedTuple):
    title: str
    lines: list[Line]
    words: str = ""  # patients' own, where the title is a doctor's


class Chart(NamedTuple):
    name: str
    title: str
    about: str
    unit: str
    heading: str
    columns: list[str]
    rows: list[Row]
    more: int = 0  # rows past the most that were asked for

    @property
    def scale(self) -> float:
        """The share at which a bar is full."""
        bars = (bar for row in self.rows for line in row.lines for bar in line.bars)
        highest = max((bar.share.high for bar in bars if bar.share), default=1)
        return 1 if self.unit == "clauses" else ceil(highest * 20) / 20

    @property
    def has_notes(self) -> bool:
        return any(line.note for row in self.rows for line in row.lines)


def charts(scheme: Scheme, drugs: Sequence[Selection], most: int | None) -> dict[str, Chart]:
    made = [opinions(scheme, drugs), side_effects(drugs, most), benefits(drugs, most)]
    if any(drug.label for drug in drugs):
        made.append(unlisted(drugs, most))
    return {chart.name: chart for chart in made}


def opinions(scheme: Scheme, drugs: Sequence[Selection]) -> Chart:
    aspect, polarity = questions(scheme)
    aspects = {"": "All aspects"} | {label.value: label.name for label in aspect.labels}
    rows = [
        Row(title, [opinion(scheme, drug, value, _colour(drugs, drug)) for drug in drugs])
        for value, title in aspects.items()
        if any(drug.totals[cell(value, "")].clauses for drug in drugs)
    ]
    about = "Clauses on each aspect, and the share of them that have each polarity."
    columns = [label.name for label in polarity.labels]
    return Chart("opinions", "Opinion by aspect", about, "clauses", "Aspect", columns, rows)


def opinion(scheme: Scheme, drug: Selection, aspect: str = "", colour: str = "") -> Line:
    cells = {cell(aspect, label.value): colour or label.colour for label in questions(scheme)[1].labels}
    whole = cell(aspect, "")
    return Line(drug, [Bar(drug, each, drug.totals.of_clauses(each, whole), cells[each]) for each in cells])


def side_effects(drugs: Sequence[Selection], most: int | None) -> Chart:
    return _harms("side-effects", "Most reported side effects", OF_REVIEWS, drugs, _ranked(drugs, HARM), most)


def unlisted(drugs: Sequence[Selection], most: int | None) -> Chart:
    names = [
        name
        for name in _ranked(drugs, HARM)
        if any(
            drug.totals[mention(HARM, name)].reviews >= FEWEST_MENTIONS
            and standing(drug.label, name) == UNLISTED
            for drug in drugs
        )
    ]
    about = (
        f"{OF_REVIEWS} The label may have other words for the same thing, so check it before you cite one."
    )
    about += "".join(f" No label is loaded for {each.drug.title}." for each in drugs if not each.label)
    return _harms("unlisted", "Side effects that the label does not list", about, drugs, names, most)


def benefits(drugs: Sequence[Selection], most: int | None) -> Chart:
    names = _ranked(drugs, BENEFIT)
    rows = [_row(drugs, name, {BENEFIT: "green", NO_BENEFIT: "grey"}) for name in names[:most]]
    columns, more = ["Reported", "Said not to come"], len(names) - len(rows)
    return Chart("benefits", "Most reported benefits", OF_REVIEWS, "reviews", "Benefit", columns, rows, more)


def _harms(
    name: str, title: str, about: str, drugs: Sequence[Selection], effects: list[str], most: int | None
) -> Chart:
    rows = [_row(drugs, effect, {HARM: "orange", NO_HARM: "grey"}) for effect in effects[:most]]
    columns = ["Reported", "Said not to happen"]
    return Chart(name, title, about, "reviews", "Side effect", columns, rows, len(effects) - len(rows))


def _ranked(drugs: Sequence[Selection], kind: str) -> list[str]:
    """Most reported first. One that is only ever denied comes last."""
    stated, denied = mention(kind, ""), mention(NO_HARM if kind == HARM else NO_BENEFIT, "")
    names = {
        topic.partition(":")[2]
        for drug in drugs
        for topic, sums in drug.totals.items()
        if sums.reviews >= FEWEST_MENTIONS and topic.startswith((stated, denied))
    }

    def share(topic: str) -> float:
        return sum(drug.totals[topic].reviews / drug.reviews for drug in drugs)

    return sorted(names, key=lambda name: (-share(stated + name), -share(denied + name), name))


def _row(drugs: Sequence[Selection], name: str, colours: dict[str, str]) -> Row:
    def line(drug: Selection) -> Line:
        cells = {mention(kind, name): _colour(drugs, drug) or colour for kind, colour in colours.items()}
        bars = [Bar(drug, each, drug.totals.of_reviews(each), cells[each]) for each in cells]
        return Line(drug, bars, standing(drug.label, name) if HARM in colours else "")

    said = (drug.drug.words.get(mention(kind, name)) for kind in colours for drug in drugs)
    words = next(filter(None, said), name)
    return Row(topics.title_of(name), list(map(line, drugs)), "" if words.rstrip("s") in name else words)


def _colour(drugs: Sequence[Selection], drug: Selection) -> str:
    """Side by side, a colour stands for a drug."""
    return DRUG_COLOURS[drugs.index(drug)] if len(drugs) > 1 else ""


def standing(label: Label | None, effect: str) -> str:
    if label is None:
        return ""
    word, _, quantity = effect.partition(" ")
    change = next((change for change, wording in topics.CHANGES.items() if wording == word), "")
    changes = (LESS, MORE) if change == WORSE else (change,)
    if label.lists(effect) or any((each, quantity) in label.facts for each in changes):
        return LISTED
    return TREATED if label.is_for(effect) else UNLISTED
