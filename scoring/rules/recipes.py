"""A recipe is a shipped rule set and the edits to it: what a version holds, and what is exported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec.structs import replace

from annotation.errors import Refusal
from scoring.rules import notation, ruleset
from scoring.rules.catalog import WORD_PATTERNS
from scoring.rules.edits import Disorder, Edit, NeutralBand, Pattern, Switch, Term, Worded, WordList
from scoring.rules.engine import RuleScorer
from scoring.rules.lexicon import EDITS, Group, Lexicon
from scoring.rules.ruleset import RuleSet
from scoring.rules.tagging import Tagging

Base = Literal["rules", "paper"]

MOST_EDITS, MOST_READINGS, MOST_LISTS = 10_000, 100_000, 5


class Recipe(msgspec.Struct, frozen=True, dict=True):
    base: Base = "rules"
    edits: tuple[Edit, ...] = ()  # oldest first

    def adding(self, edits: Iterable[Edit]) -> "Recipe":
        slots = {edit.slot: edit for edit in (*self.edits, *edits)}
        if len(slots) > MOST_EDITS or sum(map(_readings, slots.values())) > MOST_READINGS:
            raise Refusal(
                f"A rule set can have {MOST_EDITS:,} edits, with {MOST_READINGS:,} readings in all."
            )
        if sum(isinstance(edit, WordList) for edit in slots.values()) > MOST_LISTS:
            raise Refusal(f"A rule set can have {MOST_LISTS} word lists.")
        return Recipe(self.base, tuple(slots.values()))

    def without(self, edits: Iterable[Edit]) -> "Recipe":
        slots = {edit.slot for edit in edits}
        return Recipe(self.base, tuple(edit for edit in self.edits if edit.slot not in slots))

    def changes_from(self, old: "Recipe") -> list[tuple[Edit | None, Edit | None]]:
        """Each edit that differs, as it was and as it is."""
        was, now = ({edit.slot: edit for edit in recipe.edits} for recipe in (old, self))
        return [(was.get(slot), now.get(slot)) for slot in was | now if was.get(slot) != now.get(slot)]

    @cached_property
    def lists(self) -> tuple[WordList, ...]:
        return tuple(edit for edit in self.edits if isinstance(edit, WordList))

    @cached_property
    def key(self) -> str:
        """The same for the same base and edits."""
        return sha256(msgspec.msgpack.encode(self)).hexdigest()[:16]

    def __hash__(self) -> int:
        return hash(self.key)

    def rule_set(self, name: str = "") -> RuleSet:
        return replace(apply(ruleset.shipped(self.base), self.edits), name=name or self.base)

    def scorer(self, name: str = "") -> RuleScorer:
        return _scorer(self, name)


@lru_cache(maxsize=12)
def _scorer(recipe: Recipe, name: str) -> RuleScorer:
    """Scorers that differ only in small edits share what they have learnt of words."""
    root = Recipe(recipe.base, recipe.lists)
    return RuleScorer(recipe.rule_set(name), like=_scorer(root, "") if name or recipe != root else None)


def apply(rule_set: RuleSet, edits: Sequence[Edit]) -> RuleSet:
    """Where edits overlap, the more particular one wins, in whatever order they were made."""
    rules, band = set(rule_set.rules), rule_set.neutral_band
    worded = sorted(
        (edit for edit in edits if isinstance(edit, Worded)),
        key=lambda edit: (bool(edit.when), -_readings(edit), edit.term, -len(edit.when), edit.when),
    )
    patterns = tuple(edit for edit in worded if isinstance(edit, Pattern))
    if patterns:
        rules.add(WORD_PATTERNS.name)
    for edit in edits:
        match edit:
            case Switch(rule, on):
                rules = rules | {rule} if on else rules - {rule}
            case NeutralBand(width):
                band = width
            case WordList():
                rule_set = _with_list(rule_set, edit)
    groups = tuple(_group(edit) for edit in worded if isinstance(edit, Term | Disorder))
    return replace(
        rule_set,
        rules=frozenset(rules),
        neutral_band=band,
        lexicons=(*rule_set.lexicons, Lexicon(EDITS, groups)) if groups else rule_set.lexicons,
        patterns=rule_set.patterns + patterns,
        tagging=rule_set.tagging + tuple(edit for edit in worded if isinstance(edit, Tagging)),
    )


def _group(edit: Term | Disorder) -> Group:
    prior, classes = (-1.0, ("disorder",)) if isinstance(edit, Disorder) else (edit.prior, edit.classes)
    only: Literal["prior", "classes"] | None
    only = "prior" if classes is None else "classes" if prior is None else None
    return Group(edit.term, prior, frozenset(classes or ()), edit.when, True, only, edit.note)


def _with_list(rule_set: RuleSet, listed: WordList) -> RuleSet:
    priors, lexicons = listed.priors, rule_set.lexicons
    if listed.use == "first":
        return replace(rule_set, lexicons=(*lexicons, Lexicon(listed.name, tuple(_groups(priors.items())))))
    phrases = Lexicon(listed.name, tuple(_groups(item for item in priors.items() if " " in item[0])))
    rule_set = replace(rule_set, lexicons=(phrases, *lexicons))
    if listed.use == "general":
        return replace(rule_set, general_name=listed.name, general=priors)
    return replace(rule_set, fallbacks=(*rule_set.fallbacks, (listed.name, priors)))


def _groups(priors: Iterable[tuple[str, float]]) -> Iterator[Group]:
    """Whole words come first, so that “well/a” is not undone by “well”."""
    terms = defaultdict(list)
    for term, prior in priors:
        terms[notation.bare(term) != term, prior].append(term)
    for (_, prior), each in sorted(terms.items()):
        yield Group(",".join(each), prior, replaces=True, only="prior")


def _readings(edit: Edit) -> int:
    return notation.readings(edit.term) if isinstance(edit, Worded) else 0
