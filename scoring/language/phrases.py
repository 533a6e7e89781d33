"""Finding a list's phrases in a run of words, each of which has several forms."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_OPEN = 12  # so that a long run of skippable words costs no more for each word than a short one


class Term(NamedTuple):
    word: int  # its index in the tree
    forms: set[str]  # a phrase may name it by any of these
    skippable: bool  # it may stand inside a phrase that does not name it


class Match(NamedTuple):
    words: tuple[int, ...]  # without those skipped
    classes: set[str]


@dataclass(slots=True)
class Phrases:
    """A trie: the classes of the phrase that ends here, and the words that can follow."""

    classes: set[str] = field(default_factory=set)
    following: dict[str, "Phrases"] = field(default_factory=dict)

    @classmethod
    def of(cls, members: Mapping[str, Iterable[str]]) -> "Phrases":
        root = cls()
        for name, phrases in members.items():
            for phrase in phrases:
                node = root
                for word in phrase.split():
                    node = node.following.setdefault(word, cls())
                node.classes.add(name)
        return root

    def find(self, terms: Iterable[Term]) -> Iterator[Match]:
        begun: list[tuple[Phrases, tuple[int, ...]]] = []
        for word, forms, skippable in terms:
            begun.append((self, ()))
            advanced = [
                (node.following[form], (*words, word))
                for node, words in begun
                for form in forms
                if form in node.following
            ]
            for node, words in advanced:
                if node.classes:
                    yield Match(words, node.classes)
            begun = begun[-MOST_OPEN:-1] + advanced if skippable else advanced
