"""Lexicons arranged for quick look-up."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import msgspec

from scoring.rules.lexicon import Group
from scoring.rules.memo import Memo
from scoring.rules.notation import ANY, NUMBER, PARTS_OF_SPEECH, bare, expand, is_wildcard
from scoring.rules.phrase import CUES, PLAIN, Phrase, canonical
from scoring.rules.spelling import Speller

# Named lists of priors, of which the first that has a word counts.
General = Sequence[tuple[str, Mapping[str, float]]]


class Entry(msgspec.Struct, frozen=True, gc=False):
    """What the lexicons say of a word or a term."""

    phrase: Phrase = PLAIN
    classes: frozenset[str] = frozenset()  # the phrase's, and any cues
    term: str = ""
    source: str = ""
    final: bool = False  # a domain lexicon gave the prior, so the concept tagger may not change it
    keys: tuple[str, ...] = ()  # all that the word can match in a longer term
    branches: tuple["Branch", ...] = ()  # the terms that this word may begin
    followers: frozenset[str] = frozenset()  # their second words


NO_ENTRY = Entry()


class Branch(dict[str, "Branch"]):
    """A trie of terms, one word a level. Vocabularies share branches, and change only those that they own."""

    __slots__ = ("entry", "owner")

    def __init__(self, owner: object = None, like: "Branch | None" = None) -> None:
        super().__init__(like or ())
        self.owner = owner
        self.entry: Entry | None = None if like is None else like.entry


EMPTY = Branch()


class Vocabulary:
    """With a `parent`, it is that vocabulary and `groups`, at the cost of those groups alone."""

    def __init__(
        self, general: General, groups: Iterable[tuple[str, Group]], parent: "Vocabulary | None" = None
    ) -> None:
        self._general, self._parent, self._owner = general, parent, object()
        self._terms: Branch = Branch(self._owner, parent._terms if parent else None)
        self._parts: set[str] = set(parent._parts if parent else ())  # the words of longer terms
        self._own: set[str] = set()  # the words whose entries may differ from the parent's
        self._described = Memo(self._describe)
        self._openings = Memo(self._opening)
        for source, group in groups:
            for term in group.split():
                for words in expand(term):
                    self._add(words, f"{source}: {group.note}" if group.note else source, group)
        self._wildcards = {word for word in self._own if is_wildcard(word)}
        if parent is None:
            self._own.update(bare(word) for _, priors in general for word in priors)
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
        parent = self._parent
        words = self._terms.keys() - (parent._terms.keys() if parent else ())
        return Speller(map(bare, words), parent.speller if parent else None)

    def _branch(self, words: Sequence[str]) -> Branch:
        branch = self._terms
        for word in words:
            if (old := branch.get(word)) is None or old.owner is not self._owner:
                branch[word] = Branch(self._owner, old)
            branch = branch[word]
        return branch

    def _add(self, words: Sequence[str], source: str, group: Group) -> None:
        term = " ".join(words)
        self._own.add(bare(words[0]))
        if len(words) > 1:
            self._own.update(set(words) - self._parts)
            self._parts.update(words)
        elif group.replaces:
            for key in self._terms.keys() & {f"{term}/{kind}" for kind in PARTS_OF_SPEECH.values()}:
                particular = self._branch([key])
                old, particular.entry = particular.entry, None
                if old and (group.only == "prior" or (group.only and old.final)):
                    particular.entry = _redefined(old, key, source, group)
        branch = self._branch(words)
        old = branch.entry or (self._general_entry(term) if group.only else NO_ENTRY)
        branch.entry = _redefined(old, term, source, group)

    def _look_up(self, word: str, lemma: str, tag: str) -> Entry:
        """Words that no lexicon has share one entry for each part of speech."""
        own, parent = self._own, self._parent
        if parent is None:
            word, lemma, last = word if word in own else "", lemma if lemma in own else "", word[-1]
        else:
            entry, last = parent.words[word, lemma, tag], word[-1]
            if word not in own and lemma not in own and not (self._wildcards and self._is_wild(entry, tag)):
                return entry
        kind = NUMBER if tag == "CD" else PARTS_OF_SPEECH.get(tag[:1], "")
        return self._described[word, lemma, kind, last.isalnum()]

    def _is_wild(self, entry: Entry, tag: str) -> bool:
        keys = [ANY, NUMBER * (tag == "CD"), *(f"@{name}" for name in entry.classes)]
        return not self._wildcards.isdisjoint(keys)

    def _describe(self, word: str, lemma: str, kind: str, fills_gaps: bool) -> Entry:
        entry = self._best_entry(word, lemma, kind)
        candidates = [word, lemma, NUMBER * (kind == NUMBER), ANY * fills_gaps]
        candidates += [f"@{name}" for name in entry.classes]
        keys, branches, followers = self._openings[frozenset(self._parts.intersection(candidates))]
        phrase = canonical(entry.phrase.adding("adjective")) if kind == "a" else entry.phrase
        return Entry(phrase, entry.classes, entry.term, entry.source, entry.final, keys, branches, followers)

    def _opening(self, keys: frozenset[str]) -> tuple[tuple[str, ...], tuple[Branch, ...], frozenset[str]]:
        """A word's keys, branches and followers. Words with the same keys share them."""
        branches = tuple(self._terms[key] for key in keys if self._terms.get(key))
        return tuple(keys), branches, frozenset[str]().union(*branches)

    def _best_entry(self, word: str, lemma: str, kind: str) -> Entry:
        """The spelling comes before the lemma, and any domain lexicon before the general one."""
        for key in (word, lemma):
            particular, broad = (
                self._terms.get(f"{key}/{kind}", EMPTY).entry,
                self._terms.get(key, EMPTY).entry,
            )
            if particular and broad:
                chosen = particular if particular.final else broad
                return _entry(
                    chosen.phrase.value,
                    particular.classes | broad.classes,
                    chosen.term,
                    chosen.source,
                    chosen.final,
                )
            if entry := particular or broad:
                return entry
        return self._general_entry(f"{word}/{kind}", word, f"{lemma}/{kind}", lemma)

    def _general_entry(self, *keys: str) -> Entry:
        for name, priors in self._general:
            for key in keys:
                if key in priors:
                    return _entry(priors[key], frozenset(), key, name, final=False)
        return NO_ENTRY


def _redefined(old: Entry, term: str, source: str, group: Group) -> Entry:
    classes = group.classes if group.replaces and group.only != "prior" else old.classes | group.classes
    if group.prior is not None:
        return _entry(group.prior, classes, term, source, final=True)
    if group.replaces and not group.only:
        return _entry(0.0, classes, term, source, final=False)
    return _entry(
        old.phrase.value, classes, term, old.source if old.final and not group.only else source, old.final
    )


def longest_term(entries: Sequence[Entry], start: int, stop: int) -> Entry | None:
    """The longest term of several words that begins at `start` and ends before `stop`."""
    branches: Sequence[Branch] = entries[start].branches
    longest, end = None, start
    for word in range(start + 1, stop):
        further = []
        for key in entries[word].keys:
            for branch in branches:
                if key in branch:
                    longer = branch[key]
                    if (term := longer.entry) and (
                        longest is None or word > end or _vagueness(term.term) < _vagueness(longest.term)
                    ):
                        longest, end = term, word
                    if longer:
                        further.append(longer)
        if not further:
            break
        branches = further
    return longest


@lru_cache(maxsize=1 << 14)
def own_words(term: str) -> tuple[int, ...]:
    """Their places in the term. A word that only fills a gap is not one, and keeps its prior."""
    return tuple(place for place, word in enumerate(term.split()) if word != ANY)


def _entry(prior: float, classes: frozenset[str], term: str, source: str, final: bool) -> Entry:
    return Entry(canonical(Phrase(prior, classes - CUES)), _shared(classes), term, source, final)


@lru_cache(maxsize=1 << 14)
def _shared(names: frozenset[str]) -> frozenset[str]:
    """One object for equal sets, which a dictionary then finds by identity."""
    return names


@lru_cache(maxsize=1 << 14)
def _vagueness(term: str) -> tuple[int, str]:
    """Of two terms of one length, the one with fewer wildcards wins."""
    return sum(word[0] in f"@{ANY}{NUMBER}" for word in term.split()), term
