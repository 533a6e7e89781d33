"""Making clauses of spans that were marked elsewhere, which may leave gaps or overlap."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from annotation.clauses import Clause, inside_characters, span, trim
from annotation.errors import Refusal

SHORT_GAP = 3  # words: room for "and even though", but not for much of an opinion
WORD = re.compile(r"\w+(?:['’]\w+)*")
# The rest of a clause's last word, and its punctuation.
TRAILING = re.compile(r"\S*(?:\s+[.,;:!?…)]+(?!\S))*")
STOPS = (re.compile(r"[.!?…]+[\"”’')]*(?!\S)"), re.compile(r"[,;:](?!\S)"))
LONG_GAP = f"A sentence, or over {SHORT_GAP} words in a row, has no label"

Gaps = Literal["skip", "join", "label"]
Overlaps = Literal["skip", "split"]


class Unusable(Refusal):
    """A coding that cannot be taken. The message quotes nothing, so that like cases are counted together."""


class Treatment(NamedTuple):
    gaps: Gaps = "skip"  # what becomes of unlabelled sentences, and stretches longer than `SHORT_GAP`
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
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    long = [gap for gap in gaps if _is_long(text, *gap)]
    if long and treatment.gaps == "skip":
        raise Unusable(LONG_GAP)
    if long and treatment.gaps == "label":
        filled = [{"start": _own_start(text, start, end), "end": end} for start, end in long]
        spans = sorted([*spans, *(each | treatment.gap_labels for each in _trimmed(text, filled))], key=span)
        notes.append("Unlabelled stretches became clauses of their own")
    if any(_words(text, *gap) for gap in gaps if treatment.gaps == "join" or gap not in long):
        notes.append("Words between spans joined the clause beside them")

    inside = inside_characters(text)
    starts = [0, *(_boundary(text, before["end"], after["start"]) for before, after in pairwise(spans))]
    starts = [next(at for at in range(start, len(text) + 1) if at not in inside) for start in starts]
    stretched = zip(spans, starts, [*starts[1:], len(text)], strict=True)
    return _trimmed(text, [clause | {"start": start, "end": end} for clause, start, end in stretched]), notes


def _words(text: str, start: int, end: int) -> int:
    return len(WORD.findall(text, start, end))


def _boundary(text: str, start: int, end: int) -> int:
    """Where a gap divides between its neighbours: at its first full stop, or else at its first comma."""
    tight = _past_punctuation(text, start, end)
    if start == 0 or any(stop.match(text, start - 1) for stop in STOPS):
        return tight
    found = next((match for stop in STOPS if (match := stop.search(text, start, end + 1))), None)
    return min(found.end(), end) if found else tight


def _is_long(text: str, start: int, end: int) -> bool:
    middle = _boundary(text, start, end)
    stop = STOPS[0].search(text, middle, end + 1)
    if _words(text, middle, stop.start() if stop else middle):  # a sentence of its own
        return True
    return max(_words(text, start, middle), _words(text, middle, end)) > SHORT_GAP


def _own_start(text: str, start: int, end: int) -> int:
    """Of a long gap's clause. A few words that finish the clause before stay with that."""
    middle = _boundary(text, start, end)
    return middle if _words(text, start, middle) <= SHORT_GAP else _past_punctuation(text, start, end)


def _past_punctuation(text: str, end: int, limit: int) -> int:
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
