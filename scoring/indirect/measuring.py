"""Each of the paper's methods against gold. Whatever learns from gold is cross-validated by review."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from annotation.stats.resampling import Estimate, Integers, Resamples, estimate, ratio
from scoring.indirect import classifiers
from scoring.indirect.combinations import COMBINATIONS, with_contexts
from scoring.indirect.contexts import EVERY_KIND, METADATA, TEXT, Case, Contexts, clues
from scoring.indirect.effects import Concept, Effect
from scoring.indirect.knowledge import KnowledgeBase
from scoring.indirect.mining import Mined
from scoring.indirect.opinions import Opinion
from scoring.indirect.results import Result, Results
from scoring.rules.phrase import sign as sign_of

FOLDS = 10
SETTLED = "Naive Bayes on text, drug, condition, class and category"
CLUES = {
    "Naive Bayes on text": (TEXT,),
    "Naive Bayes on text, drug and condition": (TEXT, *METADATA),
    SETTLED: EVERY_KIND,
}
MAJORITY, MAJORITY_BY_CONCEPT = "Majority baseline", "Majority baseline of each concept"


class Examiner:
    def __init__(self, mined: Mined) -> None:
        self.mined = mined
        reviews = sorted({opinion.place[0] for opinion in mined.gold})
        self._folds = {review: place % FOLDS for place, review in enumerate(reviews)}
        self._training = [self._outside(fold, mined.gold_cases) for fold in range(FOLDS)]
        self._contexts = [
            Contexts(self._outside(fold, mined.distant_cases) + cases)
            for fold, cases in enumerate(self._training)
        ]

    def results(self, lexicon: str, priors: Mapping[str, float]) -> Results:
        gold = self.mined.gold
        if not gold:
            return Results()
        methods = [_result(name, gold, answers) for name, answers in self._answers(lexicon, priors)]
        return Results(methods, list(self.settling(self.mined.ambiguous).items()))

    def settling(self, concepts: Collection[Concept]) -> dict[str, Estimate]:
        """Accuracy on the gold mentions of those of these concepts that were found ambiguous."""
        asked = [case for case in self.mined.gold_cases if case.concept in concepts]
        if not asked:
            return {}
        overall = [sum(case.sign for case in cases if case.concept in concepts) for cases in self._training]
        by_concept: list[Counter[Concept]] = [Counter() for _ in self._training]
        for votes, cases in zip(by_concept, self._training, strict=True):
            for case in cases:
                votes[case.concept] += case.sign
        methods: dict[str, Callable[[Case], float]] = {
            MAJORITY: lambda case: overall[self._fold(case.opinion)],
            MAJORITY_BY_CONCEPT: lambda case: by_concept[self._fold(case.opinion)][case.concept],
        }
        methods |= {name: partial(self._log_odds, kinds) for name, kinds in CLUES.items()}
        reviews, resamples = _resampled([case.opinion for case in asked])
        right = {
            name: [(method(case) > 0) == (case.sign > 0) for case in asked]
            for name, method in methods.items()
        }
        return {
            name: estimate(ratio(resamples.total(reviews, marks), resamples.total(reviews)), len(asked))
            for name, marks in right.items()
        }

    def _answers(self, lexicon: str, priors: Mapping[str, float]) -> Iterator[tuple[str, list[int]]]:
        mined, gold = self.mined, self.mined.gold
        yield "Always negative", [-1] * len(gold)
        yield f"Lexicon vote ({lexicon})", [classifiers.lexicon_vote(each, priors) for each in gold]
        yield f"Lexicon sum ({lexicon})", [classifiers.lexicon_sum(each, priors) for each in gold]
        sections = [(each, each.section) for each in mined.opinions if each.section]
        yield "SVM on section labels", classifiers.svm(classifiers.pang_features, sections, gold)
        corpus = [(opinion, sign) for opinion, sign, _ in mined.corpus]
        yield "SVM on the distantly labelled corpus", classifiers.svm(self._features, corpus, gold)
        yield "Facts from labels (FactNet)", self._by(partial(self._alone, mined.factnet))
        yield "Facts from reviews (OpinionKB)", self._by(partial(self._alone, mined.opinionkb))
        for way, title in COMBINATIONS.items():
            yield title, self._by(partial(mined.sign, way))
        for way in COMBINATIONS:
            yield with_contexts(way), self._by(partial(self._in_context, way))
        yield "The rule scorer", [each.scored for each in gold]

    def _by(self, sign: Callable[[Opinion, Effect], int]) -> list[int]:
        """A clause has the polarity of most of its effects."""
        return [
            sign_of(sum(effect.shifted(sign(opinion, effect)) for effect in opinion.effects))
            for opinion in self.mined.gold
        ]

    def _alone(self, base: KnowledgeBase, opinion: Opinion, effect: Effect) -> int:
        return base.sign(self.mined.drugs[opinion.drug].generic, effect)

    def _in_context(self, way: str, opinion: Opinion, effect: Effect) -> int:
        if effect.concept not in self.mined.ambiguous:
            return self.mined.sign(way, opinion, effect)
        found = clues(opinion, self.mined.drugs[opinion.drug])
        return sign_of(self._contexts[self._fold(opinion)].log_odds(effect.concept, found))

    def _features(self, opinion: Opinion) -> Iterator[str]:
        """A linear model can tie a context to an ambiguous concept only if the pair is one feature."""
        yield from classifiers.paper_features(opinion)
        for effect in opinion.effects:
            if effect.concept in self.mined.ambiguous:
                found = clues(opinion, self.mined.drugs[opinion.drug])
                yield from (f"{effect.concept}{effect.negated}{clue}" for clue in found if clue[0] != TEXT)

    def _log_odds(self, kinds: Collection[str], case: Case) -> float:
        return self._contexts[self._fold(case.opinion)].log_odds(case.concept, case.clues, kinds)

    def _outside(self, fold: int, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if self._folds.get(case.opinion.place[0]) != fold]

    def _fold(self, opinion: Opinion) -> int:
        return self._folds[opinion.place[0]]


def _result(method: str, gold: Sequence[Opinion], answers: Sequence[int]) -> Result:
    reviews, resamples = _resampled(gold)
    given = np.array(answers)
    right = resamples.total(reviews, given == [each.gold for each in gold])
    answered, asked = resamples.total(reviews, given != 0), resamples.total(reviews)
    return Result(
        method,
        estimate(ratio(right, answered), int(answered[0])),
        estimate(ratio(right, asked), len(gold)),
        estimate(ratio(2 * right, answered + asked), len(gold)),
    )


def _resampled(opinions: Sequence[Opinion]) -> tuple[Integers, Resamples]:
    """Each opinion's review, numbered from 0, and resamples of those reviews."""
    distinct, reviews = np.unique([opinion.place[0] for opinion in opinions], return_inverse=True)
    return reviews, _resamples(len(distinct))


_resamples = lru_cache(maxsize=1)(Resamples)
