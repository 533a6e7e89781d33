"""Lexicons as data: groups of terms that share a prior and word classes."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec

DATA = files("scoring.rules") / "data"
EDITS = "your edit"  # the name of the lexicon that users' edits make
VADER_SCALE = 3  # its ratings run to 4, but "great" and "terrible" are near 3


class Group(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Terms, parted by commas or line breaks.

    A word matches by its spelling or its lemma. `work/v` is the verb only (also /n, /a and /r). In a term of
    several words, `a|b` is either word, `a?` may be left out, `#` is a number, `_` is any word, and
    `@disorder` is any word of that class.
    """

    terms: str
    prior: Annotated[float, msgspec.Meta(ge=-1, le=1)] | None = None
    classes: frozenset[str] = frozenset()
    when: tuple[str, ...] = ()  # only where the drug or the condition holds one of these
    replaces: bool = False  # forget what earlier groups said of these terms, in any part of speech
    only: Literal["prior", "classes"] | None = None  # but replace just this
    note: str = ""  # for traces: where it came from

    def split(self) -> list[str]:
        return [term for line in self.terms.lower().splitlines() for term in line.split(",") if term.strip()]


class Lexicon(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    groups: tuple[Group, ...]


@cache
def shipped(name: str) -> Lexicon:
    return msgspec.toml.decode((DATA / f"{name}.toml").read_bytes(), type=Lexicon)


@cache
def vader() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    ratings = (line.split("\t")[:2] for line in lines)
    return {word: round(max(-1, min(1, float(rating) / VADER_SCALE)), 1) for word, rating in ratings}
