"""From a corpus to proposals for a rule set, those with the best kind of evidence first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np

from annotation.scheme import POLARITIES
from scoring.induction.entries import Entry, Source
from scoring.induction.labels import NEGATIVE, NEUTRAL, POSITIVE, UNKNOWN, labels_of, satisfaction
from scoring.induction.lexicon import INHERITED, Induction
from scoring.induction.occurrences import DISORDER
from scoring.induction.proposal import Example, Proposal
from scoring.induction.trials import Choice, Merits, Trial, Trials
from scoring.rules import notation
from scoring.rules.edits import Outcome, Pattern, Term, Worded
from scoring.rules.recipes import Recipe
from scoring.rules.score import polarity

MOST = 150  # of each kind
SHORTLIST = 500  # terms to try, of each kind
EXAMPLES = 4
NOTE = "mined from reviews"
PRIORS = (0.25, 0.75)
FULL_SCORE = 3  # in the lexicon, for a prior of 1
# Rough figures, by label. Only their order and their spacing matter.
OF_ONE_STAR, OF_FULL_MARKS = np.array([0.6, 0.3, 0.1]), np.array([0.2, 0.3, 0.5])  # shares of the clauses
TYPICAL_RATING = np.array([0.3, 0.6, 0.9])  # of a review that holds such a clause
GOLD_CAUTION = 2  # gold is scarce, and some term will fit any two or three mistakes
FEWEST_RATED = 10  # reviews: among so many terms, rarer ones go with low ratings by chance
OFTEN = 0.5  # of its clauses
TRUST = 0.6  # in the second opinion: low enough for a rating to tell


class Proposer:
    def __init__(
        self,
        induction: Induction,
        lexicon: Sequence[Entry],
        recipe: Recipe,
        tick: Callable[[], object] = lambda: None,
    ) -> None:
        self._induction, self._found, self._recipe = induction, induction.found, recipe
        self._entries = {induction.index[entry.term]: entry for entry in lexicon}
        self._trials = Trials(self._found, recipe, tick)
        self._ratings = satisfaction(self._found.reviews)[self._found.review_of, None]
        edited = {edit.term for edit in recipe.edits if isinstance(edit, Worded)}
        # People's own edits stand, and so does a word that would be read as two if it were typed.
        self._open = np.array(
            [term not in edited and notation.as_parsed(term) == term for term in self._found.terms], bool
        )

    def propose(self, source: Source = "both") -> Iterator[Proposal]:
        if source != "ratings":
            # Where gold leans one way, "I" or "be" would win by giving every clause the commonest label.
            trials = self._corrections(self._by_gold(), GOLD_CAUTION)
            yield from self._chosen("From gold", (t for t in trials if self._induction.has_content(t.term)))
        if source == "both" and self._recipe.base == "paper":
            yield from self._chosen("From the full rule set", self._corrections(self._by_second_opinion()))
        if source != "gold":
            yield from self._chosen("From star ratings", self._rated_terms())
        yield from self._chosen("From the thesaurus", self._synonyms())

    def _by_gold(self) -> Merits:
        return (self._induction.gold[:, None] == np.arange(len(POLARITIES))).astype(float)

    def _by_second_opinion(self) -> Merits:
        """How likely each label is, given the full rule set's answer and the rating. Gold overrules both.

        The paper, too, has a program label its sentences: AlchemyAPI, which has closed.
        """
        score = Recipe("rules", self._recipe.edits).scorer().score
        answers = labels_of(
            each.polarity or "neutral"
            for review in self._found.reviews
            for each in score(review.tree, review.spans, drug=review.drug, condition=review.condition)
        )
        chances = np.where(np.eye(len(POLARITIES), dtype=bool)[answers], TRUST, (1 - TRUST) / 2)
        chances *= OF_ONE_STAR + np.nan_to_num(self._ratings, nan=0.5) * (OF_FULL_MARKS - OF_ONE_STAR)
        coded = self._induction.gold[:, None] != UNKNOWN
        return np.where(coded, self._by_gold(), chances / chances.sum(axis=1, keepdims=True))

    def _corrections(self, merits: Merits, caution: float = 1) -> Iterator[Trial]:
        """The terms whose clauses most need one answer, each as a prior and as a pattern."""
        gains = merits - np.take_along_axis(merits, self._trials.answers[:, None], axis=1)
        held = self._found.in_clauses
        # A prior leaves many of a term's clauses alone, so harm counts for less in the shortlist.
        promise = held @ np.maximum(gains, 0.4 * gains) - caution * np.sqrt(held @ gains**2)
        promise[~self._open] = 0
        for best in np.argsort(-promise.ravel(), kind="stable")[:SHORTLIST].tolist():
            term, label = divmod(best, len(POLARITIES))
            if promise[term, label] > 0:
                name = self._found.terms[term]
                for prior in sorted({size * (label - NEUTRAL) for size in PRIORS}):
                    yield Trial(term, Term(name, prior, note=NOTE), merits, caution)
                yield Trial(term, Pattern(name, cast(Outcome, POLARITIES[label]), note=NOTE), merits, caution)

    def _rated_terms(self) -> Iterator[Trial]:
        """Rescored terms, where the clauses that they change fit their reviews' ratings better."""
        merits = np.nan_to_num(-((self._ratings - TYPICAL_RATING) ** 2))
        merits[self._trials.answers == NEGATIVE, NEUTRAL:] = -1  # content people complain too
        terms = [(term, entry) for term, entry in self._entries.items() if self._plausible(term, entry)]
        for term, entry in terms[:SHORTLIST]:
            prior = max(-1, min(1, entry.weight() / FULL_SCORE))
            yield Trial(term, Term(entry.term, round(prior, 2), note=NOTE), merits)

    def _plausible(self, term: int, entry: Entry) -> bool:
        """High ratings also go with easily treated illnesses, and with routines such as “twice daily”.

        So a good word must be no disorder, and must often stand in clauses that are positive already.
        """
        if not self._open[term] or not entry.rescored or entry.reviews < FEWEST_RATED:
            return False
        answers = self._trials.answers[self._found.clauses_with(term)]
        return entry.weight() < 0 or (not entry.concept and (answers == POSITIVE).mean() >= OFTEN)

    def _synonyms(self) -> Iterator[Trial]:
        for term, entry in self._entries.items():
            if self._open[term] and entry.prior_source == INHERITED and not entry.rescored:
                merits = np.broadcast_to(
                    np.equal(POLARITIES, entry.polarity) * 1.0, (len(self._ratings), len(POLARITIES))
                )
                yield Trial(term, Term(entry.term, entry.weight(), note=NOTE), merits)

    def _chosen(self, kind: str, trials: Iterator[Trial]) -> Iterator[Proposal]:
        return (self._proposal(kind, choice) for choice in self._trials.choose(trials, MOST))

    def _proposal(self, kind: str, choice: Choice) -> Proposal:
        found, term, edit = self._found, choice.trial.term, choice.trial.edit
        outcome = edit.outcome if isinstance(edit, Pattern) else polarity(edit.prior or 0, 0)
        tree, words = found.usual(term)
        stand_ins = {DISORDER: "(a disorder)", notation.NUMBER: "(a number)"}
        title = " ".join(
            stand_ins.get(part, tree.words[word]) for part, word in zip(edit.term.split(), words, strict=True)
        )
        evidence = [("Seen in", f"{found.reviews_with[term]:,} reviews"), ("Changes", _changes(choice))]
        rated = self._induction.stars[np.unique(found.review_of[found.clauses_with(term)])]
        if (entry := self._entries.get(term)) and entry.polarity == outcome:
            evidence += entry.evidence()
        elif (rated != UNKNOWN).any():
            evidence.append(
                ("Their ratings", f"{(rated == POSITIVE).sum():,} high, {(rated == NEGATIVE).sum():,} low")
            )
        # Spread evenly and not picked, so that the examples are no kinder than the rest.
        shown = choice.clauses[np.unique(np.linspace(0, len(choice.clauses) - 1, EXAMPLES).astype(int))]
        examples = tuple(Example(review.id, *span) for review, span in map(found.clauses.__getitem__, shown))
        return Proposal(f"{edit.term}: {outcome}", title, (edit,), tuple(evidence), examples, kind)


def _changes(choice: Choice) -> str:
    moves = Counter(zip(choice.before.tolist(), choice.after.tolist(), strict=True)).most_common(3)
    return ", ".join(f"{count:,} {POLARITIES[was]} to {POLARITIES[now]}" for (was, now), count in moves)
