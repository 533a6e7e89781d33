"""The four kinds of rule, in the order in which they run. A rule's docstring is what users read about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scoring.rules.clause import Clause
from scoring.rules.phrase import Phrase

Names = frozenset[str]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    description: str
    paper: bool


@dataclass(frozen=True)
class TermRule(Rule):
    """Finds terms that single words do not show, gives them their priors, and returns their head words."""

    apply: Callable[[Clause], list[int]]


@dataclass(frozen=True)
class WordRule(Rule):
    """Looks around a word of one of `classes` or `relations`, and returns the word that it changed, if any."""

    apply: Callable[[Clause, int], int | None]
    classes: Names
    relations: Names


@dataclass(frozen=True)
class LinkRule(Rule):
    """Joins a dependent to its head. The first that answers wins; answers are cached, so it must be pure."""

    apply: Callable[[Phrase, Phrase, str], Phrase | None]
    relations: Names  # empty for any


@dataclass(frozen=True)
class ClauseRule(Rule):
    """Has the last word on a whole clause, given all of its review. The first that answers wins."""

    apply: Callable[[Clause, list[Clause]], float | None]


def term_rule(title: str) -> Callable[[Callable[[Clause], list[int]]], TermRule]:
    return lambda apply: TermRule(*_describe(apply, title), apply)


def word_rule(
    title: str, *, classes: Iterable[str] = (), relations: Iterable[str] = ()
) -> Callable[[Callable[[Clause, int], int | None]], WordRule]:
    return lambda apply: WordRule(*_describe(apply, title), apply, frozenset(classes), frozenset(relations))


def link_rule(
    title: str, *relations: str
) -> Callable[[Callable[[Phrase, Phrase, str], Phrase | None]], LinkRule]:
    return lambda apply: LinkRule(*_describe(apply, title), apply, frozenset(relations))


def clause_rule(title: str) -> Callable[[Callable[[Clause, list[Clause]], float | None]], ClauseRule]:
    return lambda apply: ClauseRule(*_describe(apply, title), apply)


def _describe(function: Callable[..., object], title: str) -> tuple[str, str, str, bool]:
    description = " ".join((function.__doc__ or "").split("\n\n")[0].split())
    return function.__name__, title, description, ".paper." in function.__module__
