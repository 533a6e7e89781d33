"""The aspect tagger, with a rule set's own cues, disorders and treated illnesses."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from annotation.clauses import Span
from scoring.language import datafiles
from scoring.language.review import Section
from scoring.language.tree import Concept, Tree
from scoring.rules.edits import AspectCue, Disorder, Treats
from scoring.rules.matching import Matcher

Tagging = AspectCue | Disorder | Treats


@cache
def language_version() -> str:
    sources = [*datafiles.FOLDER.glob("*.txt"), *datafiles.FOLDER.parent.glob("*.py")]
    return sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()


class Tagger:
    def __init__(self, edits: Iterable[Tagging] = ()) -> None:
        self._matcher = Matcher(edits)

    @cached_property
    def version(self) -> str:
        """Changes only with what can change an aspect."""
        return sha256(msgspec.json.encode([self._matcher.edits, language_version()])).hexdigest()[:12]

    def aspects(
        self,
        tree: Tree,
        spans: Sequence[Span],
        drug: str = "",
        condition: str = "",
        sections: Sequence[Section] = (),
    ) -> list[str]:
        """One aspect for each span of a review, however it was cut."""
        from scoring.language.aspects import tag_aspects  # slow to load, and most previews tag nothing

        if not self._matcher.edits:
            return tag_aspects(tree, spans, drug, condition, sections)
        tree, votes, treated = self.with_disorders(tree, drug, condition), [], set[str]()
        for clause, span in enumerate(spans):
            found = self._matcher.find(tree, tree.within(*span), drug, condition)
            cues = dict.fromkeys(edit for _, edit in found if isinstance(edit, AspectCue))
            votes += [(clause, cue.aspect, cue.votes) for cue in cues]
            treated.update(tree.lemmas[words[-1]] for words, edit in found if isinstance(edit, Treats))
        return tag_aspects(tree, spans, drug, condition, sections, more_votes=votes, treated=treated)

    def with_disorders(self, tree: Tree, drug: str, condition: str) -> Tree:
        """The tree with the users' disorders, where they overlap none that it has."""
        concepts = list(tree.concepts)
        for words, edit in reversed(self._matcher.find(tree, range(len(tree.words)), drug, condition)):
            start, end = tree.starts[words[0]], tree.ends[words[-1]]
            if isinstance(edit, Disorder) and all(end <= old.start or old.end <= start for old in concepts):
                name = " ".join(tree.lemmas[word] for word in words)
                concepts.append(Concept(start, end, "", name, "added disorder"))
        return replace(tree, concepts=tuple(sorted(concepts)))
