"""Clauses: labelled spans that tile a review's text, whitespace aside.

A clause is the same JSON object in files, the database and the editor: `start` and `end` in code
points, an optional `meta`, and one key for each question that it answers.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import regex

from annotation.errors import Refusal

Clause = dict[str, Any]
Span = tuple[int, int]

RESERVED_KEYS = frozenset({"start", "end", "meta"})
GRAPHEME = regex.compile(r"\X")


def span(clause: Clause) -> Span:
    return clause["start"], clause["end"]


def answers(clause: Clause) -> dict[str, Any]:
    """A label, or a list of them, for each question."""
    return {key: value for key, value in clause.items() if key not in RESERVED_KEYS}


def labels_of(answer: str | list[str] | None) -> list[str]:
    """An answer as a list of labels, whichever kind of question it answers. No answer has none."""
    return answer if isinstance(answer, list) else [] if answer is None else [answer]


def trim(text: str, start: int, end: int) -> Span:
    """The span without its outer whitespace; empty if that is all it holds."""
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return start, start + len(piece.rstrip())


def inside_characters(text: str) -> set[int]:
    """Offsets that would cut a joined emoji, or part a letter from its accent."""
    if text.isascii():
        return set()
    return {
        offset
        for match in GRAPHEME.finditer(text)
        if not match[0][0].isspace()
        for offset in range(match.start() + 1, match.end())
    }


def cut(text: str, starts: Iterable[int]) -> list[Span]:
    """The spans that tile `text` when clauses begin at `starts`."""
    edges = sorted({0, *starts, len(text)} - inside_characters(text))
    spans = (trim(text, start, end) for start, end in pairwise(edges))
    return [(start, end) for start, end in spans if start < end]


def tidy(text: str, clauses: object) -> list[Clause]:
    """Untrusted clauses, in order and trimmed, so that equal readings have equal spans.

    Refuses any that do not tile the text.
    """
    if not isinstance(clauses, list) or not clauses:
        raise Refusal("A coding needs a list of at least one clause.")
    trimmed = []
    for number, clause in enumerate(clauses, 1):
        if not isinstance(clause, dict) or {type(clause.get("start")), type(clause.get("end"))} != {int}:
            raise Refusal(f"Clause {number} needs whole numbers for its start and end.")
        if not isinstance(clause.get("meta", {}), dict):
            raise Refusal(f"The meta of clause {number} must be an object.")
        start, end = span(clause)
        if not 0 <= start < end <= len(text):
            raise Refusal(f"Clause {number} runs from {start} to {end}, in a text of {len(text)} characters.")
        start, end = trim(text, start, end)
        if start == end:
            raise Refusal(f"Clause {number} holds only whitespace.")
        trimmed.append(clause | {"start": start, "end": end})
    trimmed.sort(key=span)

    inside = inside_characters(text)
    spans = [(0, 0), *map(span, trimmed), (len(text), len(text))]
    for (_, end), (start, _) in pairwise(spans):
        if start < end:
            raise Refusal(f"Two clauses overlap at character {start}.")
        if text[end:start].strip():
            raise Refusal(f"Characters {end} to {start} are in no clause.")
        if start in inside:
            raise Refusal(f"A clause starts at {start}, inside an emoji or an accented letter.")
    return trimmed
