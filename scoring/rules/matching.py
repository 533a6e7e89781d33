"""Finding users' patterns and cues in a clause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from scoring.language.phrases import Phrases, Term
from scoring.language.tree import Tree
from scoring.rules.edits import Worded
from scoring.rules.notation import ANY, NUMBER, PARTS_OF_SPEECH, bare, expand, is_wildcard

Kind = TypeVar("Kind", bound=Worded)


def fitting(names: Iterable[str], drug: str, condition: str) -> list[str]:
    """A name must begin a word: "depress" fits "Manic depression", but "other" not "Chemotherapy"."""
    about = f"{drug}\n{condition}".lower()
    held = (name for name in map(str.lower, names) if name in about)
    return [name for name in held if re.search(rf"(?<![a-z]){re.escape(name)}", about)]


def applies(when: Sequence[str], drug: str, condition: str) -> bool:
    return not when or bool(fitting(when, drug, condition))


class Matcher(Generic[Kind]):
    def __init__(self, edits: Iterable[Kind]) -> None:
        self.edits = list(edits)
        expanded = {str(place): list(expand(edit.term)) for place, edit in enumerate(self.edits)}
        self._phrases = Phrases.of({place: map(" ".join, each) for place, each in expanded.items()})
        # A match holds one of these. The longest word of a phrase is likely to be its rarest.
        self._anchors = {
            max((bare(word) for word in words if not is_wildcard(word)), key=len)
            for each in expanded.values()
            for words in each
        }

    def find(
        self, tree: Tree, words: range, drug: str, condition: str, classes: Sequence[Iterable[str]] = ()
    ) -> list[tuple[tuple[int, ...], Kind]]:
        """Each match's words and edit, shortest first. `classes` are those of each of `words`."""
        start, stop, anchors = words.start, words.stop, self._anchors
        if anchors.isdisjoint(tree.words[start:stop]) and anchors.isdisjoint(tree.lemmas[start:stop]):
            return []
        found = sorted(
            (len(match.words), int(place), match.words)
            for match in self._phrases.find(_terms(tree, words, classes))
            for place in match.classes
        )
        return [
            (where, self.edits[place])
            for _, place, where in found
            if applies(self.edits[place].when, drug, condition)
        ]


def _terms(tree: Tree, words: range, classes: Sequence[Iterable[str]]) -> Iterator[Term]:
    for index in words:
        word, lemma, tag = tree.words[index], tree.lemmas[index], tree.tags[index]
        part = PARTS_OF_SPEECH.get(tag[:1])
        forms = {word, lemma, f"{word}/{part}", f"{lemma}/{part}"} - {ANY, NUMBER}
        forms.update(f"@{name}" for name in (classes[index - words.start] if classes else ()))
        if word[-1].isalnum():
            forms.add(ANY)
        if tag == "CD":
            forms.add(NUMBER)
        yield Term(index, forms, skippable=False)
