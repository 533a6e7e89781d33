"""Whose answers, to which question, each column of a coded spreadsheet holds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.files import names

HEADING_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+|\d+")
QUESTIONS = {"aspect", "polarity", "sentiment", "valence", "topic", "theme", "category", "categories"}
VAGUE = {"label", "labels", "code", "codes", "tag", "class"}
# A team's own decisions would count as one more coder, who agrees with the others.
DECISIONS = {"gold", "final", "consensus", "agreed", "adjudicated", "resolved"}
REMARKS = {"note", "notes", "comment", "comments", "remarks", "memo", "date", "match", "agree", "agreement"}


class Heading(NamedTuple):
    coder: str  # empty where a column of coders, or the file's name, says
    question: str

    @property
    def is_decision(self) -> bool:
        return bool(DECISIONS.intersection(words_of(self.coder)))


def words_of(heading: str) -> list[str]:
    return [word.casefold() for word in HEADING_WORD.findall(heading)]


def sounds_coded(heading: str) -> bool:
    words = set(words_of(heading))
    return bool(words & {*QUESTIONS, *VAGUE, *DECISIONS, *names.CODER}) and not words & REMARKS


def shares_labels(column: str, labels: Mapping[str, set[str]]) -> bool:
    """Columns that hold the same labels are coders who answer one question."""
    words = {label for label in labels[column] if not label.isdigit()}  # any two counts share some
    return any(words & own for other, own in labels.items() if other != column)


def read_headings(labels: Mapping[str, set[str]]) -> dict[str, Heading]:
    """From the columns' names and the labels in each, in a sheet that has no column of coders."""
    asked = {column: _question_in(column, list(labels)) for column in labels}
    headings = {
        column: Heading(_without(column, {word, *VAGUE}), word) for column, word in asked.items() if word
    }
    if sum(bool(heading.coder) for heading in headings.values()) < 2:  # "Main aspect" is nobody's name
        headings = {column: Heading("", asked[column] or "") for column in headings}
    coders = {heading.coder for heading in headings.values() if heading.coder}
    rest = [column for column in labels if column not in headings]
    for column in rest:
        words = set(words_of(column))
        coder = next((each for each in sorted(coders) if set(words_of(each)) < words), None)
        if coder:
            headings[column] = Heading(coder, _without(column, set(words_of(coder))).casefold())
        elif words & {*names.CODER, *DECISIONS} or any(
            labels[column] & labels[c] for c in rest if c != column
        ):
            headings[column] = Heading(column, names.LABEL)
        else:
            headings[column] = Heading("", column)
    times = Counter(headings.values())
    return {
        column: Heading("", column) if times[headings[column]] > 1 else headings[column] for column in labels
    }


def _question_in(column: str, columns: Sequence[str]) -> str | None:
    """A word that we know for a question or, in "Ana pain" beside "Ben pain", the shared last word."""
    words = words_of(column)
    known = [word for word in words if word in QUESTIONS] or [word for word in words if word in VAGUE]
    shared = len(words) > 1 and sum(words_of(other)[-1:] == words[-1:] for other in columns) > 1
    return known[0] if known else words[-1] if shared and len(words[-1]) > 3 else None


def _without(heading: str, unwanted: set[str]) -> str:
    rest = " ".join(word for word in HEADING_WORD.findall(heading) if word.casefold() not in unwanted)
    return f"Coder {rest}" if rest.isdigit() else rest
