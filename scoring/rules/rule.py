"""The four kinds of rule, in the order in which they run. A rule's docstring is what users read about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scoring.rules.phrase import Phrase
from scoring.rules.reading import Clause, Reading

Scan = Callable[[Reading], list[int]]
AtWord = Callable[[Reading, int], int | None]
Link = Callable[[Phrase, Phrase, str], Phrase | None]
Verdict = Callable[[Clause], float | None]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    description: str
    paper: bool


@dataclass(frozen=True)
class ScanRule(Rule):
    """Reads along the text, and returns the words whose priors or places it changed."""

    apply: Scan


@dataclass(frozen=True)
class WordRule(Rule):
    """Looks around each word of one of `classes` or `relations`, and returns the word that it changed.

    A word that has both is visited twice.
    """

    apply: AtWord
    classes: frozenset[str]
    relations: frozenset[str]


@dataclass(frozen=True)
class LinkRule(Rule):
    """Joins a dependent to its head. The first that answers wins; answers are cached, so it must be pure."""

    apply: Link
    relations: frozenset[str]  # empty for any


@dataclass(frozen=True)
class ClauseRule(Rule):
    """Has the last word on a clause that has a word of one of `classes`. The first that answers wins."""

    apply: Verdict
    classes: frozenset[str]
    overrides_opinion: bool  # or else it is asked only where the tree gave no more than a hint


def scan_rule(title: str) -> Callable[[Scan], ScanRule]:
    return lambda apply: ScanRule(*_describe(apply, title), apply)


def word_rule(
    title: str, *, classes: Iterable[str] = (), relations: Iterable[str] = ()
) -> Callable[[AtWord], WordRule]:
    return lambda apply: WordRule(*_describe(apply, title), apply, frozenset(classes), frozenset(relations))


def link_rule(title: str, *relations: str) -> Callable[[Link], LinkRule]:
    return lambda apply: LinkRule(*_describe(apply, title), apply, frozenset(relations))


def clause_rule(
    title: str, *classes: str, overrides_opinion: bool = False
) -> Callable[[Verdict], ClauseRule]:
    return lambda apply: ClauseRule(*_describe(apply, title), apply, frozenset(classes), overrides_opinion)


def _describe(function: Callable[..., object], title: str) -> tuple[str, str, str, bool]:
    description = " ".join((function.__doc__ or "").split())
    return function.__name__, title, description, ".paper." in function.__module__
