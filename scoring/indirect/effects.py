"""Relation extraction: what a clause says was affected, and how. The drug is taken to be the cause."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.indirect.words import (
    BETTER,
    CHANGES,
    DISORDER,
    LESS,
    MEASURES,
    MORE,
    NAMES,
    OPPOSITE,
    PRESENT,
    SHIFTERS,
    WORSE,
    Entity,
    Meaning,
    meaning_of,
)
from scoring.language.tree import Tree

HAVE = "have"  # the relation of a disorder that is only named
LACK = "lack"  # and of a quantity that is denied
LONGEST_NAME = 3  # words
FIRST_WORDS = frozenset(name.split()[0] for name in NAMES)
MODIFIERS = frozenset({"amod", "nn", "advmod", "acomp"})
# By these relations a word is what its head changes.
CHANGED = frozenset({
    "dobj", "nsubj", "nsubjpass", "nn", "npadvmod", "xcomp", "ccomp", "acomp", "vmod",
    "prep_of", "prep_in", "prep_with", "prep_from", "prep_for", "prep_on", "prepc_with", "prepc_from",
})  # fmt: skip
PARTICLES = frozenset({"prt", "advmod", "acomp", "prep"})
GAP = 2  # words between a verb and its entity
SHIFTER_REACH = 4  # words before the effect
SCOPE_ENDS = frozenset({"but", "except", "just", "only", "than", "besides", "until", "and", ",", ".", "-"})
OF_A_DISORDER = {BETTER: LESS, WORSE: MORE, PRESENT: MORE}

Concept = tuple[str, str]  # a change and an entity's name: ("less", "weight")


class Effect(NamedTuple):
    entity: Entity
    verb: str  # or the noun or adjective that names the change
    change: str  # less or more; for a quantity, also better or worse
    negated: bool
    start: int  # of the entity, in code points
    end: int
    name: str  # the entity's lemmas
    wording: str  # with its verb, as rule sets write terms; empty if the two stand far apart

    @property
    def concept(self) -> Concept:
        return self.change, self.entity.name

    def shifted(self, sign: int) -> int:
        """From the concept's polarity to the statement's, or back."""
        return -sign if self.negated else sign


def mentions(tree: Tree) -> list[tuple[range, Meaning]]:
    """The words of each affected entity, in order. A medical term comes before a quantity inside it."""
    found = [(tree.within(term.start, term.end), meaning_of(term.name, term.type)) for term in tree.concepts]
    taken = {word for words, _ in found for word in words}
    lemmas = tree.lemmas
    for first in [word for word, lemma in enumerate(lemmas) if lemma in FIRST_WORDS]:
        for stop in range(min(first + LONGEST_NAME, len(lemmas)), first, -1):
            words = range(first, stop)
            if (entity := NAMES.get(" ".join(lemmas[first:stop]))) and taken.isdisjoint(words):
                found.append((words, Meaning(entity)))
                taken.update(words)
    return sorted((each for each in found if each[0]), key=lambda each: each[0].start)


def effects(tree: Tree, clause: range, named: list[tuple[range, Meaning]]) -> list[Effect]:
    """`named` is the tree's `mentions`."""
    inside = [(words, meaning) for words, meaning in named if words.start in clause and words[-1] in clause]
    if not inside:
        return []
    reader = _Reader(tree, clause)
    found = filter(None, (reader.effect(words, meaning) for words, meaning in inside))
    return list({(effect.concept, effect.negated): effect for effect in found}.values())


class _Reader:
    def __init__(self, tree: Tree, clause: range) -> None:
        self.tree, self.clause = tree, clause
        self.children: dict[int, list[int]] = {}
        for word in clause:
            self.children.setdefault(tree.heads[word], []).append(word)

    def effect(self, words: range, meaning: Meaning) -> Effect | None:
        tree, (entity, direction) = self.tree, meaning
        top = min(reversed(words), key=tree.depths.__getitem__)
        is_state = bool(direction) or entity.group == DISORDER
        verb, place = next(
            (
                (verb, word)
                for word in self._governors(top, words)
                if (verb := self._verb(word)) and (is_state or CHANGES[verb] != PRESENT)
            ),
            (HAVE, top),
        )
        shifter = self._shifter(words.start, top, place)
        change, negated = CHANGES[verb], shifter is not None
        if direction:  # "lowered my hypertension" is less blood pressure, and "helped" it is better
            change = OPPOSITE[direction] if change == LESS else BETTER if change == BETTER else direction
        elif is_state:
            change = OF_A_DISORDER.get(change, change)
        elif change == PRESENT:
            if shifter is None:
                return None
            verb, change, negated, place = LACK, LESS, False, shifter  # "no energy", "could not sleep"
        name = " ".join(tree.lemmas[words.start : words.stop])
        wording = name if CHANGES[verb] == PRESENT else self._wording(name, words, verb, place)
        return Effect(
            entity, verb, change, negated, tree.starts[words.start], tree.ends[words[-1]], name, wording
        )

    def _wording(self, name: str, words: range, verb: str, place: int) -> str:
        said = self.tree.lemmas[place] if verb == LACK else verb
        if 0 < words.start - place <= GAP + len(said.split()):
            return f"{said} {'_? ' * GAP}{name}"
        if 0 <= place - words.stop <= GAP:
            return f"{name} {'_? ' * GAP}{said}"
        return ""

    def _governors(self, word: int, words: range) -> Iterator[int]:
        """The words that may name the change, nearest in the tree first."""
        tree = self.tree
        yield from (
            child
            for child in self.children.get(word, ())
            if child not in words and tree.relations[child] in MODIFIERS and self._is_directed(child)
        )
        while (head := tree.heads[word]) in self.clause:
            relation = tree.relations[word]
            if relation in CHANGED and not (relation == "nsubj" and self._has_object(head)):
                yield head
            passes_on = relation.startswith(("conj", "appos")) and tree.tags[head][0] == tree.tags[word][0]
            if not (passes_on or tree.lemmas[head] in MEASURES or relation == "nn"):
                break
            word = head
        # Lists and fragments are often parsed wrongly.
        yield from (near for near in (words.start - 1, words.stop) if self._is_directed(near))

    def _verb(self, word: int) -> str:
        """With its particle, if that makes a verb of ours: "went away"."""
        tree = self.tree
        lemma = tree.lemmas[word]
        for child in self.children.get(word, ()):
            if tree.relations[child] in PARTICLES:
                if (phrasal := f"{lemma} {tree.words[child]}") in CHANGES:
                    return phrasal
                if CHANGES.get(lemma, PRESENT) == PRESENT and self._is_directed(child):  # "got worse"
                    return self._verb(child)
        return self._form(word)

    def _form(self, word: int) -> str:
        """The lemma of "reduced", but the spelling of "worse" and "gone"."""
        lemma, spelling = self.tree.lemmas[word], self.tree.words[word]
        return lemma if lemma in CHANGES else spelling if spelling in CHANGES else ""

    def _is_directed(self, word: int) -> bool:
        return word in self.clause and CHANGES.get(self._form(word), PRESENT) != PRESENT

    def _has_object(self, verb: int) -> bool:
        return any(
            self.tree.relations[child] == "dobj" and self.tree.lemmas[child] not in ("point", *MEASURES)
            for child in self.children.get(verb, ())
        )

    def _shifter(self, first: int, top: int, verb: int) -> int | None:
        """One that stands just before the entity, its verb, or the list that it is in."""
        tree, starts = self.tree, [first, verb]
        while tree.relations[top] in ("conj_or", "conj_nor", "conj") and tree.heads[top] in self.clause:
            top = tree.heads[top]
            starts.append(top)
        for start in starts:
            for word in range(start - 1, max(self.clause.start, start - SHIFTER_REACH) - 1, -1):
                if tree.words[word] in SCOPE_ENDS:
                    break
                if tree.words[word] in SHIFTERS:
                    return word
        return None
