"""The aspect of each clause."""

from collections.abc import Sequence

from annotation.clauses import Span
from scoring.language import datafiles
from scoring.language.review import Section
from scoring.language.tree import Tree

CUES = datafiles.classes("cues.txt")


def tag_aspects(
    tree: Tree, spans: Sequence[Span], drug: str = "", condition: str = "", sections: Sequence[Section] = ()
) -> list[str]:
    """One aspect for each span of a review, however it was cut."""
    aspects = []
    for start, end in spans:
        lemmas = f" {' '.join(tree.lemmas[i] for i in tree.within(start, end))} "
        votes = {"overall": 0.5} | {name: sum(f" {cue} " in lemmas for cue in CUES[name]) for name in CUES}
        votes["overall"] += 0.5
        for concept in tree.concepts:
            if start <= concept.start < end:
                votes["effectiveness" if concept.name.lower() in condition.lower() else "side_effects"] += 1
        aspects.append(max(votes, key=votes.__getitem__))
    return aspects
