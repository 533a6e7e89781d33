"""The one interface that every polarity scorer has."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from annotation.clauses import Span
from annotation.errors import Refusal
from scoring.language.tree import Tree
from scoring.rules import lexicon
from scoring.rules.engine import RuleScorer
from scoring.rules.reading import Context, Reading
from scoring.rules.recipe_files import read_rule_set
from scoring.rules.recipes import Recipe
from scoring.rules.score import Score, failure, polarity
from scoring.rules.tagging import Tagger
from scoring.rules.trace import explanation
from scoring.rules.vocabulary import Vocabulary

__all__ = ["DEFAULT", "SCORERS", "Score", "Scorer", "get_scorer", "tagger_of"]

DEFAULT = "rules"
SCORERS = {
    "rules": "Na & Kyaing's rules, and more for the errors that they list",
    "paper": "Na & Kyaing's rules alone",
    "vader": "VADER, a general-purpose baseline",
}


class Scorer(Protocol):
    name: str
    lexicon: str

    @property
    def version(self) -> str: ...

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        """One score for each span. Give all of a review's clauses, in order: one is context to the next."""


class Vader:
    name = lexicon = "vader"
    NEUTRAL_BAND = 0.05  # as its authors advise

    def __init__(self) -> None:
        self.version = version("vaderSentiment")
        self._analyzer = SentimentIntensityAnalyzer()
        self._context = Context(Vocabulary([(self.lexicon, lexicon.vader())], ()))

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        return [self._score(tree, start, end, explain) for start, end in spans]

    def _score(self, tree: Tree, start: int, end: int, explain: bool) -> Score:
        try:
            value = self._analyzer.polarity_scores(tree.text[start:end])["compound"]
        except Exception as error:
            return failure(error)
        trace = None
        if explain:  # VADER does not say how it combines its words, so only their priors can be shown
            reading = Reading(tree, [tree.within(start, end)], self._context)
            trace = explanation(reading, range(len(reading.words)), ())
            trace["decided_by"] = {"rule": None, "word": None}
        return Score(polarity(value, self.NEUTRAL_BAND), value, None, trace)


@cache
def get_scorer(name: str = DEFAULT) -> Scorer:
    """A shipped scorer by its name, or an exported rule set by its file's path."""
    if name in SCORERS:
        return Vader() if name == "vader" else Recipe("paper" if name == "paper" else "rules").scorer()
    if not Path(name).is_file():
        raise Refusal(
            f"There is no scorer called “{name}”. Choose one of: {', '.join(SCORERS)}, or a rule-set file."
        )
    file = read_rule_set(Path(name))
    return file.recipe.scorer(file.name or Path(name).stem)


def tagger_of(scorer: Scorer) -> Tagger:
    """A rule set has aspect cues and disorders of its own."""
    return scorer.tagger if isinstance(scorer, RuleScorer) else Recipe().scorer().tagger
