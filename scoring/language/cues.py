"""The cues in a clause: the classes of its words and phrases, its disorders, its subject and its tone."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from scoring.language import datafiles
from scoring.language.phrases import Match, Phrases, Term
from scoring.language.treated import FAMILIES, illness_cues, treated_words
from scoring.language.tree import Tree

CLASSES = datafiles.classes("cues.txt")
STANDS_FOR = {word: name for name in ("DRUG", "N", "TIME", "MONTH") for word in CLASSES.pop(name)}
STANDS_FOR |= {name: "DRUG" for family in FAMILIES.values() for name in family["drug"]}
HEDGES = CLASSES.pop("hedge")
TONELESS = CLASSES.pop("toneless")
PHRASES = Phrases.of(CLASSES)
NUMBER_WITH_UNIT = re.compile(r"\d(mg|mcg|ml|lb|kg|x|yr|wk|day|week|month|year)")
SKIPPABLE_TAGS = frozenset({"DT", "PDT", "PRP$", "JJ", "RB", "HYPH", "CD"})
COMPARATIVES = frozenset({"JJR", "JJS", "RBR"})  # "worse" is a cue, and its lemma "bad" is another
DEPENDENT = (
    "advcl", "rcmod", "prepc", "prep_after", "prep_before", "prep_since", "prep_despite", "prep_without",
    "prep_because", "prep_due",
)  # fmt: skip
# Phrases of these classes are built around other cues, which still count: "for pain", "10 mg daily".
FRAMES = frozenset({
    "amount", "before", "causing", "change", "duration", "easing", "having", "hoping", "long ago", "now",
    "onset", "prescribed", "purpose", "schedule", "stage", "starting", "stopped", "taking",
})  # fmt: skip
BODILY = frozenset({"symptom", "body", "complaint"})  # a word for the treated illness is none of these


@cache
def tones() -> dict[str, str]:
    lexicon = SentimentIntensityAnalyzer().lexicon
    strong = {word: value for word, value in lexicon.items() if abs(value) >= 1 and word not in TONELESS}
    return {word: "good" if value > 0 else "bad" for word, value in strong.items()}


class Cues(NamedTuple):
    all: set[str]
    main: set[str]  # those outside the clause's dependent parts

    def add(self, cue: str) -> None:
        self.all.add(cue)
        self.main.add(cue)


def _outermost(matches: list[Match]) -> Iterator[Match]:
    """Without those inside a longer phrase: "work out" is not about working."""
    idioms = sorted((match.words for match in matches if not match.classes <= FRAMES), key=len)
    longest = {word: len(words) for words in idioms for word in words}
    for match in matches:
        if any(longest.get(word, 0) <= len(match.words) for word in match.words):
            yield match


class Reader:
    """Reads the clauses of one review."""

    def __init__(self, tree: Tree, drug: str, condition: str) -> None:
        self.tree = tree
        self.treated = treated_words(tree, drug, condition)
        self.illness = illness_cues(drug, condition)
        self.drug = set(re.findall(r"[a-z]{4,}", drug.lower()))
        self.unknown = set(tree.unknown)
        places = ((tree.within(concept.start, concept.end), concept) for concept in tree.concepts)
        self.concepts = {words.start: (words, concept.name.lower()) for words, concept in places}

    def cues(self, words: range) -> Cues:
        terms = list(self._terms(words))
        found = [(term.word, {cue}) for term in terms if (cue := self._own_cue(term))]
        treated = {term.word for term in terms if "TREATED" in term.forms}
        found += [(word, {"treated subject"}) for word in treated if self._is_subject(word)]
        found += [(word, {"treated by name"}) for word in treated & self.concepts.keys()]
        for (*_, last), classes in _outermost(list(PHRASES.find(terms))):
            found.append((last, classes - BODILY if last in treated else classes))
        dependent = self._dependent(words)
        return Cues(
            self.illness.union(*(classes for _, classes in found)),
            self.illness.union(*(classes for word, classes in found if word not in dependent)),
        )

    def _terms(self, words: range) -> Iterator[Term]:
        """A term for each word, except that a disorder is one term and "50mg" is two."""
        tree, resume = self.tree, 0
        for index in words:
            if index < resume:
                continue
            word, lemma, tag = tree.words[index], tree.lemmas[index], tree.tags[index]
            forms = {word} if tag in COMPARATIVES else {word, lemma}
            if index in self.concepts:
                place, name = self.concepts[index]
                resume = place.stop
                treated = name in self.treated or tree.lemmas[resume - 1] in self.treated
                forms = {"ILL", name.rpartition(" ")[2], *(forms if len(place) == 1 else ())}
                if treated:
                    forms.add("TREATED")
            elif not self.treated.isdisjoint(forms):
                forms.add("TREATED")
            elif not word.isalpha() and (unit := NUMBER_WITH_UNIT.search(word)):
                yield Term(index, {"N"}, True)
                forms = {unit[1], STANDS_FOR.get(unit[1], unit[1])}
            elif kind := STANDS_FOR.get(lemma) or self._kind(index):
                forms.add(kind)
            slight = tag in SKIPPABLE_TAGS or word in HEDGES or "N" in forms
            yield Term(index, forms, skippable=slight and word not in ("no", "not"))

    def _kind(self, index: int) -> str:
        tree = self.tree
        word = tree.words[index]
        if tree.tags[index] == "CD" or word[0].isdigit():
            return "N"
        is_name = index in self.unknown and tree.text[tree.starts[index]].isupper()
        return "DRUG" if word in self.drug or (is_name and word not in PHRASES.following) else ""

    def _own_cue(self, term: Term) -> str | None:
        """What a word is a cue for, whatever phrase it is in."""
        if "TREATED" in term.forms:  # but "this acne cream" is about the cream
            names_drug = STANDS_FOR.get(self.tree.lemmas[self.tree.heads[term.word]]) == "DRUG"
            return None if names_drug and self.tree.relations[term.word] in ("nn", "amod") else "treated"
        if "ILL" in term.forms:
            return "symptom"
        if "DRUG" in term.forms:
            return "drug"
        word = self.tree.words[term.word]
        if word in ("i", "he", "she") and self._is_subject(term.word):
            return "self"
        return tones().get(word)

    def _is_subject(self, word: int) -> bool:
        return self.tree.relations[word].startswith("nsubj")

    def _dependent(self, words: range) -> set[int]:
        tree, found = self.tree, set()
        for word in sorted(words, key=tree.depths.__getitem__):
            head = tree.heads[word]
            if head in found or (head in words and tree.relations[word].startswith(DEPENDENT)):
                found.add(word)
        return found
