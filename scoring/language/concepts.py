"""Disorder terms in a review, linked to a knowledge base through scispaCy (MetaMap's job in the paper)."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from annotation.errors import Refusal
from scoring.language import datafiles, ontology
from scoring.language.tree import Concept, Tree

if TYPE_CHECKING:
    from scispacy.candidate_generation import CandidateGenerator, MentionCandidate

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
LONGEST_GUESS = 30
NEIGHBOURS = 10
REMEMBERED = 50_000  # guesses
LIKENESS = 0.84  # of a misspelling to the name, by difflib's ratio
LIKENESS_BY_EAR = 0.75  # where only vowels and doubled letters differ: "nausia"
SILENT = frozenset({"-", "'s"})  # "light-headed" is "light headed", and "Crohn's disease" is "Crohn disease"
FUNCTION_WORDS = frozenset({"a", "and", "for", "in", "no", "of", "on", "out", "the", "to", "up"})


class Guess(NamedTuple):
    """A word that may be misspelt, with one of its neighbours or neither."""

    before: str
    word: str
    after: str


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
        for _, name in datafiles.entries("not_disorders.txt"):
            self.terms.pop(name, None)
        self.terms = {f"{name}s": meaning for name, meaning in self.terms.items()} | self.terms
        self.openings = {name[: space.start()] for name in self.terms for space in re.finditer(" ", name)}
        self.endings = {name.partition(" ")[2] for name in self.terms}
        self.spellings: dict[Guess, str] = {}  # empty for a word that resembles no name

    def link(self, trees: Sequence[Tree]) -> list[Tree]:
        """The trees with their concepts. scispaCy is asked once for them all, since each call is slow."""
        guesses = [list(self._guesses(tree)) for tree in trees]
        known = self.spellings if len(self.spellings) < REMEMBERED else {}
        new = list({guess for each in guesses for _, guess in each} - known.keys())
        found = self.generator([" ".join(guess).strip() for guess in new], NEIGHBOURS)
        known.update(zip(new, map(self._spelling, new, found), strict=True))
        self.spellings = known
        linked = []
        for tree, each in zip(trees, guesses, strict=True):
            words = dict(enumerate(tree.words)) | {
                index: known[guess] for index, guess in each if known[guess]
            }
            linked.append(replace(tree, concepts=tuple(self._find(tree, words))))
        return linked

    def _find(self, tree: Tree, spelt: dict[int, str]) -> Iterator[Concept]:
        """The longest terms, from left to right."""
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

    def _guesses(self, tree: Tree) -> Iterator[tuple[int, Guess]]:
        """Each unknown word alone, and with a neighbour that could belong to the same name."""
        words = ("", *tree.words, "")
        for index in tree.unknown:
            before, word, after = words[index : index + 3]
            if SHORTEST_GUESS <= len(word) <= LONGEST_GUESS and word not in self.terms:
                yield index, Guess("", word, "")
                if before in self.openings and before not in FUNCTION_WORDS:
                    yield index, Guess(before, word, "")
                if after and after in self.endings and after not in FUNCTION_WORDS:
                    yield index, Guess("", word, after)

    def _spelling(self, guess: Guess, candidates: list["MentionCandidate"]) -> str:
        """Shared trigrams always find some name. It counts if it is only a slip or two away."""
        spellings = []
        for name in {_key(alias) for candidate in candidates for alias in candidate.aliases}:
            word = name.removeprefix(f"{guess.before} ").removesuffix(f" {guess.after}")
            fits = name == " ".join(guess._replace(word=word)).strip()
            if fits and word[:1] == guess.word[0] and word.isalpha() and name in self.terms:
                spellings.append(word)
        by_ear = [word for word in spellings if _consonants(word) == _consonants(guess.word)]
        return "".join(
            get_close_matches(guess.word, spellings, 1, LIKENESS)
            or get_close_matches(guess.word, by_ear, 1, LIKENESS_BY_EAR)
        )


def _consonants(word: str) -> str:
    """What poor spellers get right: the first letter, and each consonant once."""
    return re.sub(r"(?<=.)[aeiouy]|(.)(?=\1)", "", word)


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
