"""SentiHealth (Asghar et al. 2016): a sentiment lexicon from seed terms, a thesaurus and labelled reviews."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from scoring.induction.counting import Counts
from scoring.induction.entries import Entry, Source, Tally
from scoring.induction.labels import NEUTRAL, UNKNOWN, Labels, gold_labels, star_labels
from scoring.induction.occurrences import Occurrences
from scoring.induction.relatedness import Relatedness
from scoring.induction.thesaurus import sense_averages, synonyms
from scoring.learners.papers.words import NEGATIONS
from scoring.parsed import Parsed
from scoring.rules.notation import NUMBER
from scoring.rules.phrase import sign
from scoring.rules.recipes import Recipe
from scoring.rules.vocabulary import NO_ENTRY
from scoring.rules.word_lists import Synset

SEEDS = 900  # of each sign, as in the paper's table 4
SEED_STRENGTH = 0.5
RELATED = 0.4  # the paper's threshold
INHERITED = "its seed"
CONTENT_TAGS = ("NN", "VB", "JJ", "RB")
STOP_WORDS = NEGATIONS | {"be", "have", "do"}  # and all that are not nouns, verbs, adjectives or adverbs


class Induction:
    """All that needs no labels is done once, so that a lexicon for each fold of the gold is cheap."""

    def __init__(self, reviews: Sequence[Parsed], recipe: Recipe, synsets: Sequence[Synset] = ()) -> None:
        self._vocabulary = recipe.scorer().situations.common
        self.found = found = Occurrences(reviews, self._vocabulary)
        self.gold, self.stars = gold_labels(reviews), star_labels(reviews)
        self._drugs = {word for review in reviews for word in review.drug.lower().replace("-", " ").split()}
        self._sentiwordnet = sense_averages(synsets)
        self.index = {
            term: index
            for index, term in enumerate(found.terms)
            if found.in_lemmas[index] and NUMBER not in term
        }
        self._described: dict[int, Entry | None] = {}
        self.seeds = self._seeds()
        self.candidates = list(self._candidates(synsets))
        self.grown = {self.index[entry.term]: entry for entry in self.seeds} | self._expansions()

    def lexicon(self, source: Source = "both", unseen: Labels | None = None) -> list[Entry]:
        """Commonest first. The labels of the `unseen` reviews, by their places, are not used."""
        entries = dict(self.grown)
        for counts in self.counts(source, unseen):  # gold comes last, and has the last word
            for term in np.flatnonzero(counts.decided).tolist():
                if entry := self.grown.get(term) or self._entry(term):
                    entries[term] = _rescored(entry, counts, term)
        kept = [entry for entry in entries.values() if entry.weight() or entry.prior]
        return sorted(kept, key=lambda entry: (-entry.reviews, entry.term))

    def counts(self, source: Source, unseen: Labels | None = None) -> Iterator[Counts]:
        found, seen = self.found, np.ones(len(self.stars), bool)
        if unseen is not None:
            seen[unseen] = False
        if source != "gold":
            yield Counts("ratings", found, found.review_of, np.where(seen, self.stars, UNKNOWN))
        if source != "ratings":
            labels = np.where(seen[found.review_of], self.gold, UNKNOWN)
            yield Counts("gold", found, np.arange(len(labels)), labels)

    def _seeds(self) -> list[Entry]:
        """The commonest words and medical terms of each sign, of those that have a prior."""
        found = self.found
        terms = [index for term, index in self.index.items() if " " not in term or term in found.concepts]
        entries = sorted(
            filter(None, map(self._entry, terms)), key=lambda entry: (-entry.reviews, entry.term)
        )
        return [
            entry
            for side in (1, -1)
            for entry in [each for each in entries if side * (each.prior or 0) >= SEED_STRENGTH][:SEEDS]
        ]

    def _candidates(self, synsets: Sequence[Synset]) -> Iterator[tuple[Entry, Entry, float]]:
        """Each seed with each of its synonyms that is no seed, and their relatedness."""
        related, seeds = Relatedness(self.found), {entry.term for entry in self.seeds}
        thesaurus = synonyms(synsets, self.found.concepts, self.index)
        for seed in self.seeds:
            for term in sorted(thesaurus[seed.term] - seeds):
                if synonym := self._entry(self.index[term]):
                    yield seed, synonym, related.between(self.index[seed.term], self.index[term])

    def _expansions(self) -> dict[int, Entry]:
        """A synonym with no prior takes that of the seed to which it is most related."""
        return {
            self.index[entry.term]: replace(
                entry,
                prior=entry.prior or seed.prior,
                prior_source=entry.prior_source if entry.prior else INHERITED,
                synonym_of=seed.wording,
                relatedness=round(relatedness, 3),
            )
            for seed, entry, relatedness in sorted(self.candidates, key=lambda candidate: candidate[2])
            # A word that is commoner than its seed has other meanings: “skin” for “peel”.
            if relatedness > RELATED and entry.reviews <= seed.reviews
        }

    def _entry(self, term: int) -> Entry | None:
        if term not in self._described:
            self._described[term] = self._describe(term) if self.found.terms[term] in self.index else None
        return self._described[term]

    def has_content(self, term: int) -> bool:
        tree, words = self.found.usual(term)
        return any(
            tree.tags[word].startswith(CONTENT_TAGS) and tree.lemmas[word] not in STOP_WORDS for word in words
        )

    def _describe(self, term: int) -> Entry | None:
        """None for stop words and the names of drugs."""
        found, (tree, words) = self.found, self.found.usual(term)
        name, written = found.terms[term], tree.words[words.start : words.stop]
        if not self.has_content(term):
            return None
        vocabulary = self._vocabulary
        if len(words) > 1:
            known = vocabulary.entry(*written) or vocabulary.entry(*name.split()) or NO_ENTRY
        else:
            known = vocabulary.words[written[0], name, tree.tags[words[0]]]
        concept = found.concepts.get(name)
        entry = Entry(name, " ".join(written), int(found.reviews_with[term]))
        if concept:
            entry = replace(entry, concept=concept.name, concept_id=concept.id)
        if prior := self._sentiwordnet.get(name):
            return replace(entry, prior=round(prior, 3), prior_source="SentiWordNet")
        if known.phrase.value:
            return replace(entry, prior=known.phrase.value, prior_source="the rule set")
        if concept:
            return replace(entry, prior=-1.0, prior_source="the medical terms")
        return entry if self._drugs.isdisjoint(written) else None


def _rescored(entry: Entry, counts: Counts, term: int) -> Entry:
    negative, neutral, positive = map(int, counts.held[term])
    tally = Tally(counts.source, negative, neutral, positive, round(float(counts.probability[term]), 3))
    agrees = entry.prior and sign(entry.prior) == counts.label[term] - NEUTRAL
    return replace(entry, tally=tally, rescored={} if agrees else counts.weights(term))
