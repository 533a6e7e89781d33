"""A review's dependency tree: built once from the spaCy parse, stored, and scored without a parser."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from scoring.language import parser
from scoring.language.stanford import ROOT, collapse

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = ["ROOT", "Concept", "Tree"]


class Concept(NamedTuple):
    """A disorder term in the text, in code points."""

    start: int
    end: int
    id: str
    name: str
    type: str


class Tree(msgspec.Struct, frozen=True, gc=False):
    """Columns with one item for each word (punctuation included, whitespace not), in the text's order."""

    text: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    words: tuple[str, ...]  # in lower case, with contractions spelt out: "didnt" is "do", "not"
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]  # Penn Treebank
    heads: tuple[int, ...]  # a word's index, or ROOT
    relations: tuple[str, ...]  # collapsed Stanford dependencies
    subjects: tuple[int, ...]  # a predicate's own subject or the one that it shares, or ROOT
    depths: tuple[int, ...]  # steps up to the sentence's root
    unknown: tuple[int, ...]  # the words that no dictionary has: names and misspellings
    concepts: tuple[Concept, ...]

    @classmethod
    def from_doc(cls, doc: "Doc", text: str, concepts: Iterable[Concept] = ()) -> "Tree":
        """`doc` is what `parser.parse` made of `text`."""
        tokens = [token for token in doc if not token.is_space]
        position = {token.i: index for index, token in enumerate(tokens)}
        heads = []
        for token in tokens:
            head = token.head
            while head.is_space and head.head.i != head.i:
                head = head.head
            heads.append(ROOT if head.i == token.i else position.get(head.i, ROOT))
        words = _shared(token.norm_.lower() for token in tokens)
        lemmas = _shared(
            word if word != token.lower_ and token.lemma_ == token.text else token.lemma_.lower()
            for word, token in zip(words, tokens, strict=True)
        )
        tags = _shared(token.tag_ for token in tokens)
        graph = collapse(words, lemmas, tags, heads, [token.dep_ for token in tokens])
        known = parser.dictionary()
        return cls(
            text=text,
            starts=tuple(token.idx for token in tokens),
            ends=tuple(token.idx + len(token) for token in tokens),
            words=words,
            lemmas=lemmas,
            tags=tags,
            heads=tuple(graph.heads),
            relations=_shared(graph.relations),
            subjects=graph.subjects(),
            depths=graph.depths(),
            unknown=tuple(
                index
                for index, word in enumerate(words)
                if word not in known and lemmas[index] not in known and word.isalpha()
            ),
            concepts=tuple(sorted(concepts)),
        )

    def within(self, start: int, end: int) -> range:
        """The words of a clause: those that begin inside its span."""
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def to_bytes(self) -> bytes:
        """Leaves out the text, which the review already stores."""
        return msgspec.msgpack.encode(
            _Stored(
                self.starts,
                self.ends,
                _changes(_spellings(self.text, self.starts, self.ends), self.words),
                _changes(self.words, self.lemmas),
                self.tags,
                self.heads,
                self.relations,
                self.subjects,
                self.depths,
                self.unknown,
                self.concepts,
            )
        )

    @classmethod
    def from_bytes(cls, data: bytes, text: str) -> "Tree":
        stored = _decode(data)
        words = _changed(_spellings(text, stored.starts, stored.ends), stored.words)
        return cls(
            text,
            stored.starts,
            stored.ends,
            words,
            _changed(words, stored.lemmas),
            _shared(stored.tags),
            stored.heads,
            _shared(stored.relations),
            stored.subjects,
            stored.depths,
            stored.unknown,
            stored.concepts,
        )

    @classmethod
    def lazily(cls, data: bytes, text: str) -> "Tree":
        """As `from_bytes`, but quicker for scoring a clause or two: words are spelt out on demand."""
        stored = _decode(data)
        starts, ends = stored.starts, stored.ends

        def words(places: range) -> tuple[str, ...]:
            changed = stored.words
            return tuple([changed[i] if i in changed else text[starts[i] : ends[i]].lower() for i in places])

        def lemmas(places: range) -> tuple[str, ...]:
            return tuple(map(stored.lemmas.get, places, words(places)))

        columns: Any = _Column(words, len(starts)), _Column(lemmas, len(starts)), *stored[4:]
        return cls(text, starts, ends, *columns)


class _Column:
    def __init__(self, items: Callable[[range], tuple[str, ...]], length: int) -> None:
        self.items, self.places = items, range(length)

    def __getitem__(self, key: int | slice) -> str | tuple[str, ...]:
        places = self.places[key]
        return self.items(places) if isinstance(places, range) else self.items(range(places, places + 1))[0]


class _Stored(NamedTuple):
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    words: dict[int, str]  # where they differ from the text
    lemmas: dict[int, str]  # where they differ from the words
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]
    subjects: tuple[int, ...]
    depths: tuple[int, ...]
    unknown: tuple[int, ...]
    concepts: tuple[Concept, ...]


_decode = msgspec.msgpack.Decoder(_Stored).decode


def _spellings(text: str, starts: Sequence[int], ends: Sequence[int]) -> list[str]:
    return [text[start:end].lower() for start, end in zip(starts, ends, strict=True)]


def _changes(old: Sequence[str], new: Sequence[str]) -> dict[int, str]:
    return {index: word for index, word in enumerate(new) if word != old[index]}


def _changed(old: Sequence[str], changes: dict[int, str]) -> tuple[str, ...]:
    new = list(old)
    for index, word in changes.items():
        new[index] = word
    return _shared(new)


def _shared(strings: Iterable[str]) -> tuple[str, ...]:
    """One object for each different string: trees are smaller, and quicker to look up."""
    return tuple(map(intern, strings))
