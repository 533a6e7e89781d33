"""What an induced lexicon holds. Pages read this, so it imports nothing heavy."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from annotation.stats.resampling import Estimate

Source = Literal["both", "gold", "ratings"]

WEIGHTINGS = {
    "probability": "tf × idf × probability",
    "plain": "tf × idf",
    "delta": "delta tf-idf",
    "information": "tf × idf × mutual information",
}
# The first two make the export a word list that another study can load.
COLUMNS = (
    "term", "score", "class", "wording", "reviews", "prior", "prior_source", "concept", "concept_id",
    "synonym_of", "relatedness", "counted_in", "negative", "neutral", "positive", "probability",
    "tf_idf", "delta_tf_idf", "tf_idf_mi",
)  # fmt: skip


class Tally(msgspec.Struct, frozen=True):
    """The evidence for a term's class."""

    source: str  # "gold" or "ratings"
    negative: int  # the gold clauses or rated reviews that hold the term
    neutral: int
    positive: int
    probability: float

    def __str__(self) -> str:
        if self.source == "gold":
            sides = f"{self.positive:,} positive, {self.neutral:,} neutral and {self.negative:,} negative"
            return f"{sides} gold clauses"
        return f"{self.positive:,} high and {self.negative:,} low ratings"


class Entry(msgspec.Struct, frozen=True):
    term: str  # in lemmas
    wording: str  # as it is usually written
    reviews: int
    prior: float | None = None
    prior_source: str = ""
    rescored: dict[str, float] = {}  # by weighting, where the prior is missing or the counts disagree with it
    tally: Tally | None = None
    concept: str = ""
    concept_id: str = ""
    synonym_of: str = ""  # the seed that led to it
    relatedness: float | None = None  # to that seed

    def weight(self, weighting: str = "probability") -> float:
        return self.rescored.get(weighting, self.prior or 0.0)

    @property
    def polarity(self) -> str:
        return "positive" if self.weight() > 0 else "negative" if self.weight() else "neutral"

    @property
    def score(self) -> str:
        return f"{self.weight():+.2f}".replace("-", "−")

    def row(self) -> list[object]:
        """In the order of COLUMNS."""
        return [
            *(self.term, self.weight(), self.polarity, self.wording, self.reviews),
            *(self.prior, self.prior_source),
            *(self.concept, self.concept_id, self.synonym_of, self.relatedness),
            *(msgspec.structs.astuple(self.tally) if self.tally else [None] * len(Tally.__struct_fields__)),
            *map(self.weight, ("plain", "delta", "information")),
        ]

    def evidence(self) -> Iterator[tuple[str, str]]:
        if self.tally:
            yield "Counted with", str(self.tally)
            yield f"Probability of {self.polarity}", f"{self.tally.probability:.0%}"
        if self.synonym_of:
            yield "Synonym of", f"“{self.synonym_of}”, relatedness {self.relatedness:.2f}"
        if self.concept:
            yield "Medical concept", f"{self.concept} ({self.concept_id})"
        if self.rescored:
            yield "Score in the induced lexicon", self.score


class Standing(msgspec.Struct, frozen=True):
    """The accuracy of vote-switch with one weighting."""

    weighting: str
    clauses: Estimate  # against gold
    reviews: Estimate  # against star ratings

    @property
    def title(self) -> str:
        return WEIGHTINGS[self.weighting]
