"""Lexicons arranged for quick look-up."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product

import msgspec
from msgspec.structs import replace

from scoring.rules.lexicon import Group
from scoring.rules.memo import Memo
from scoring.rules.phrase import CUES, PLAIN, Phrase, canonical
from scoring.rules.spelling import Speller

ANY = "_"
NUMBER = "#"
OPTIONAL = re.compile(r"(?<=\S)\?(?!\S)")
PARTS_OF_SPEECH = {"V": "v", "N": "n", "J": "a", "R": "r"}  # by a Penn tag's first letter

Keys = frozenset[str]  # all that one word of a review can match in a term


class Entry(msgspec.Struct, frozen=True, gc=False):
    """What the lexicons say of a word or a term."""

    phrase: Phrase = PLAIN
    classes: frozenset[str] = frozenset()  # the phrase's, and any cues
    term: str = ""
    source: str = ""
    final: bool = False  # a domain lexicon gave the prior, so the concept tagger may not change it
    keys: Keys = frozenset()
    opens: "Match | None" = None  # the longer terms that this word may begin


NO_ENTRY = Entry()


class Branch(dict[str, "Branch"]):
    """A trie of terms, one word a level."""

    entry: Entry | None = None


class Match(dict[Keys, "Match | None"]):
    """The terms that the words so far could begin. `match[keys]` reads one more word, and remembers how."""

    def __init__(self, branches: Sequence[Branch]) -> None:
        self.branches = branches
        complete = (branch.entry for branch in branches if branch.entry)
        self.entry = min(complete, key=lambda entry: (_wildcards(entry.term), entry.term), default=None)

    def __missing__(self, keys: Keys) -> "Match | None":
        branches = [branch[key] for branch in self.branches for key in keys if key in branch]
        self[keys] = match = Match(branches) if branches else None
        return match


class Vocabulary:
    def __init__(
        self, general_name: str, general: Mapping[str, float], groups: Iterable[tuple[str, Group]]
    ) -> None:
        self._general_name, self._general = general_name, general
        self._terms = Branch()
        self._parts: set[str] = set()  # the words of the terms that have several
        for source, group in groups:
            for term in group.split():
                for words in _expand(term):
                    self._add(words, source, group)
        self._start = Match([self._terms])
        self.words = Memo(self._look_up)  # by word, lemma and tag

    def entry(self, *words: str) -> Entry | None:
        branch = self._terms
        for word in words:
            if word not in branch:
                return None
            branch = branch[word]
        return branch.entry

    @cached_property
    def speller(self) -> Speller:
        return Speller(key.partition("/")[0] for key in self._terms)

    def _add(self, words: Sequence[str], source: str, group: Group) -> None:
        branch = self._terms
        for word in words:
            if word not in branch:
                branch[word] = Branch()
            branch = branch[word]
        if len(words) > 1:
            self._parts.update(words)
        old = NO_ENTRY if group.replaces or branch.entry is None else branch.entry
        value = old.phrase.value if group.prior is None else group.prior
        classes = old.classes | group.classes
        branch.entry = Entry(
            canonical(Phrase(value, classes - CUES)),
            classes,
            " ".join(words),
            source=old.source if group.prior is None and old.final else source,
            final=old.final or group.prior is not None,
        )

    def _look_up(self, word: str, lemma: str, tag: str) -> Entry:
        entry = self._best_entry(word, lemma, PARTS_OF_SPEECH.get(tag[:1]))
        keys = {word, lemma, *(f"@{name}" for name in entry.classes)}
        if tag == "CD":
            keys.add(NUMBER)
        if word[-1].isalnum():
            keys.add(ANY)
        used = _shared(frozenset(keys & self._parts))
        phrase = canonical(entry.phrase.adding("adjective")) if tag.startswith("J") else entry.phrase
        return replace(entry, phrase=phrase, keys=used, opens=self._start[used])

    def _best_entry(self, word: str, lemma: str, part: str | None) -> Entry:
        """The spelling comes before the lemma, and any domain lexicon before the general one."""
        for key in (word, lemma):
            particular, broad = self.entry(f"{key}/{part}"), self.entry(key)
            if particular and broad:
                chosen = particular if particular.final else broad
                classes = particular.classes | broad.classes
                return replace(
                    chosen, phrase=canonical(Phrase(chosen.phrase.value, classes - CUES)), classes=classes
                )
            if entry := particular or broad:
                return entry
        for key in (word, lemma):
            if key in self._general:
                return Entry(canonical(Phrase(self._general[key])), term=key, source=self._general_name)
        return NO_ENTRY


@lru_cache(maxsize=1 << 14)
def _shared(keys: Keys) -> Keys:
    """One object for equal keys, which a dictionary then finds by identity."""
    return keys


def _wildcards(term: str) -> int:
    return sum(word in (ANY, NUMBER) or word.startswith("@") for word in term.split())


def _expand(term: str) -> Iterator[list[str]]:
    """Every sequence of words that a term's alternatives and optional words allow."""
    choices = [slot.split("|") for slot in OPTIONAL.sub("|", term).split()]
    return filter(None, ([word for word in words if word] for words in product(*choices)))
