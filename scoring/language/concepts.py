"""Disorder terms in a review, linked to a knowledge base through scispaCy (MetaMap's job in the paper)."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from annotation.errors import Refusal
from scoring.language import datafiles, ontology
from scoring.language.tree import Concept, Tree

if TYPE_CHECKING:
    from scispacy.candidate_generation import CandidateGenerator

SETTING = "DRUGREVIEWS_CONCEPTS"

# The semantic types of the UMLS Disorders group, without Finding (T033).
UMLS_DISORDERS = {
    "T019": "congenital abnormality",
    "T020": "acquired abnormality",
    "T037": "injury or poisoning",
    "T046": "pathologic function",
    "T047": "disease or syndrome",
    "T048": "mental or behavioral dysfunction",
    "T049": "cell or molecular dysfunction",
    "T050": "experimental model of disease",
    "T184": "sign or symptom",
    "T190": "anatomical abnormality",
    "T191": "neoplastic process",
}

LONGEST_NAME = 6  # words
SHORTEST_GUESS = 5  # letters: shorter words are all one slip away from each other
LIKENESS = 0.84  # of a misspelling to the name, by difflib's ratio
SILENT = frozenset({"-", "'s"})  # "light-headed" is "light headed", and "Crohn's disease" is "Crohn disease"


class Linker:
    """Finds a knowledge base's names word for word, and asks scispaCy about words that no dictionary has."""

    def __init__(self, generator: "CandidateGenerator", types: dict[str, str] | None = None) -> None:
        """With `types`, only concepts of those types count, and take the names that it gives them."""
        self.generator = generator
        self.terms: dict[str, tuple[str, str, str]] = {}
        for entity in generator.kb.cui_to_entity.values():
            kinds = entity.types if types is None else [types[kind] for kind in entity.types if kind in types]
            if kinds:
                meaning = entity.concept_id, entity.canonical_name, kinds[0]
                self.terms.setdefault(_key(entity.canonical_name), meaning)
                # Ontologies abbreviate rare diseases to "ALL", "AS" and "MS".
                self.terms |= {_key(alias): meaning for alias in entity.aliases if not alias.isupper()}
        self.terms = {f"{name}s": meaning for name, meaning in self.terms.items()} | self.terms
        for _, name in datafiles.entries("not_disorders.txt"):
            self.terms.pop(name, None)
        self.openings = {name[: space.start()] for name in self.terms for space in re.finditer(" ", name)}
        self.endings = {name.partition(" ")[2] for name in self.terms}
        self._respelt = lru_cache(maxsize=50_000)(self._respell)

    def __call__(self, tree: Tree) -> Iterator[Concept]:
        """The longest terms, from left to right."""
        spelt = dict(enumerate(tree.words))
        for index in tree.unknown:
            spelt[index] = self._corrected(tree.words, index)
        places = [index for index, word in spelt.items() if word not in SILENT]
        words = [spelt[index] for index in places]
        resume = 0
        for first, word in enumerate(words):
            if first >= resume and (word in self.terms or word in self.openings):
                for last in reversed(range(first, min(first + LONGEST_NAME, len(words)))):
                    if meaning := self.terms.get(" ".join(words[first : last + 1])):
                        yield Concept(tree.starts[places[first]], tree.ends[places[last]], *meaning)
                        resume = last + 1
                        break

    def _corrected(self, words: Sequence[str], index: int) -> str:
        """An unknown word as it is spelt in a name that it resembles, with a neighbour or alone."""
        word = words[index]
        if len(word) < SHORTEST_GUESS or word in self.terms:
            return word
        before = words[index - 1] if index and words[index - 1] in self.openings else ""
        after = words[index + 1] if index + 1 < len(words) and words[index + 1] in self.endings else ""
        return (
            self._respelt("", word, "")
            or (before and self._respelt(before, word, ""))
            or (after and self._respelt("", word, after))
            or word
        )

    def _respell(self, before: str, word: str, after: str) -> str:
        (candidates,) = self.generator([f"{before} {word} {after}".strip()], 10)
        names = {_key(alias) for candidate in candidates for alias in candidate.aliases} & self.terms.keys()
        # Shared trigrams find the candidates, but would also link "nauseum" to whatever is nearest.
        shape = re.compile(f"{re.escape(before)} ?({word[0]}\\w+) ?{re.escape(after)}")
        spellings = [match[1] for name in names if (match := shape.fullmatch(name))]
        return next(iter(get_close_matches(word, spellings, 1, LIKENESS)), "")


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[^\w\s-]", name.lower().replace("'s", "")))


def source() -> str:
    chosen = os.environ.get(SETTING, "").lower() or "hpo"
    if chosen not in ("hpo", "umls"):
        raise Refusal(f"{SETTING} must be hpo or umls, not “{chosen}”.")
    return chosen


def ensure_index() -> None:
    """Build the default index if it is wanted and missing. Otherwise quick, with no heavy import."""
    if source() == "hpo":
        ontology.ensure_index()


@cache
def linker() -> Linker:
    if source() == "hpo":
        return Linker(ontology.read_index(ontology.ensure_index()))
    from scispacy.candidate_generation import CandidateGenerator

    try:
        return Linker(CandidateGenerator(name="umls"), UMLS_DISORDERS)
    except OSError as error:
        raise Refusal(
            f"scispaCy's UMLS index could not be loaded ({type(error).__name__}). "
            f"Connect to the internet, or unset {SETTING} to use the built-in vocabulary."
        ) from error
