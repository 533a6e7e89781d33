"""Making clauses of spans that were marked elsewhere, which may leave gaps or overlap."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from annotation.clauses import Clause, inside_characters, span, trim
from annotation.errors import Refusal

SHORT_GAP = 3  # words: room for "and even though", but not for much of an opinion
WORD = re.compile(r"\w+(?:['’]\w+)*")
TRAILING = re.compile(
    r"\S*(?:\s+[.,;:!?…)]+(?!\S))*"
)  # the rest of a clause's last word, and its punctuation

Gaps = Literal["skip", "join", "label"]
Overlaps = Literal["skip", "split"]


class Unusable(Refusal):
    """A coding that cannot be taken. The message quotes nothing, so that like cases are counted together."""


class Treatment(NamedTuple):
    gaps: Gaps = "skip"  # what becomes of unlabelled stretches longer than `SHORT_GAP`
    overlaps: Overlaps = "skip"
    gap_labels: Clause = {}


def tiled(text: str, clauses: list[Clause], treatment: Treatment) -> tuple[list[Clause], list[str]]:
    """Clauses that tile the text, and what was done to make them."""
    spans = sorted(_trimmed(text, clauses), key=lambda clause: (clause["start"], -clause["end"]))
    if not spans:
        raise Unusable("No span has a label")
    notes = []
    if any(after["start"] < before["end"] for before, after in pairwise(spans)):
        if treatment.overlaps == "skip":
            raise Unusable("Spans overlap")
        spans = _trimmed(text, _divided(spans))
        notes.append("Where spans overlapped, the words went to the one that starts later")

    edges = [0, *(edge for clause in spans for edge in span(clause)), len(text)]
    gaps = [trim(text, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    long = [(start, end) for start, end in gaps if len(WORD.findall(text, start, end)) > SHORT_GAP]
    if long and treatment.gaps == "skip":
        raise Unusable(f"More than {SHORT_GAP} words in a row have no label")
    if long and treatment.gaps == "label":
        filled = [
            {"start": _after(text, start, end), "end": end} | treatment.gap_labels for start, end in long
        ]
        spans = sorted([*spans, *_trimmed(text, filled)], key=span)
        notes.append("Unlabelled stretches became clauses of their own")
    if any(WORD.search(text, *gap) for gap in gaps if treatment.gaps == "join" or gap not in long):
        notes.append("Words between spans joined the next clause")

    inside = inside_characters(text)
    starts = [0, *(_after(text, before["end"], after["start"]) for before, after in pairwise(spans))]
    starts = [next(at for at in range(start, len(text) + 1) if at not in inside) for start in starts]
    stretched = zip(spans, starts, [*starts[1:], len(text)], strict=True)
    return _trimmed(text, [clause | {"start": start, "end": end} for clause, start, end in stretched]), notes


def _after(text: str, end: int, limit: int) -> int:
    """Where the next clause begins, once the one that stops at `end` has had its punctuation."""
    if end == 0 or text[end - 1].isspace():
        return end
    return TRAILING.match(text, end, limit).end()  # type: ignore[union-attr]


def _trimmed(text: str, clauses: list[Clause]) -> list[Clause]:
    trimmed = []
    for clause in clauses:
        start, end = clause.get("start"), clause.get("end")
        if type(start) is not int or type(end) is not int or not 0 <= start <= end <= len(text):
            raise Unusable("A span lies outside the text")
        start, end = trim(text, start, end)
        if start < end:
            trimmed.append(clause | {"start": start, "end": end})
    return trimmed


def _divided(spans: list[Clause]) -> list[Clause]:
    """A span inside another cuts it in two."""
    pieces: list[Clause] = []
    waiting, begun, owner = spans[::-1], [], None
    for start, end in pairwise(sorted({edge for clause in spans for edge in span(clause)})):
        while waiting and waiting[-1]["start"] <= start:
            begun.append(waiting.pop())
        while begun and begun[-1]["end"] <= start:
            begun.pop()
        if begun and begun[-1] is owner:
            pieces[-1]["end"] = end
        elif begun:
            owner = begun[-1]
            pieces.append(owner | {"start": start, "end": end})
    return pieces


def located(text: str, words: str, near: int) -> tuple[int, int] | None:
    """Where those words are, whatever their spacing and case: the first time from `near`, or else at all."""
    pattern = re.compile(r"\s*".join(map(re.escape, words.split())), re.IGNORECASE)
    found = pattern.search(text, near) or pattern.search(text)
    return found.span() if found else None
