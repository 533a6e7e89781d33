"""One drug's figures from the sources that the reader chose, where they give no single review away."""

from functools import cached_property
from urllib.parse import urlencode

from django.urls import reverse

from annotation.counting import counted
from annotation.models import Study
from scoring.facts.labels import Label, label_of
from scoring.models.patients import DrugDigest, Source
from scoring.patients.topics import EVERYTHING
from scoring.patients.totals import Sums, Totals

FEWEST_REVIEWS = 5
SOURCES = {"": list(Source), "gold": [Source.GOLD], "scorer": [Source.SCORER]}


class Selection:
    def __init__(self, study: Study, drug: DrugDigest, source: str = "") -> None:
        self.study, self.drug, self.source, self.sources = study, drug, source, SOURCES[source]
        self.sizes = {each: Sums(*totals[EVERYTHING]).reviews for each, totals in drug.totals.items()}
        self.reviews = sum(self.sizes.get(each, 0) for each in self.sources)
        self.scored = self.sizes.get(Source.SCORER, 0) if Source.SCORER in self.sources else 0

    def offers(self, source: str) -> bool:
        """A part is shown only if the rest is large enough too, since the rest is a subtraction away."""
        if not source:
            return sum(self.sizes.values()) >= FEWEST_REVIEWS
        return source in self.sizes and min(self.sizes.values()) >= FEWEST_REVIEWS

    @cached_property
    def totals(self) -> Totals:
        return Totals.joined(self.drug.totals.get(each, {}) for each in self.sources)

    @cached_property
    def label(self) -> Label | None:
        return label_of(self.study, self.drug.names[0])

    @property
    def gold(self) -> int:
        return self.reviews - self.scored

    @property
    def origin(self) -> str:
        parts = {"gold": self.gold, "the scorer": self.scored}
        return " and ".join(f"{name} for {counted(size, 'review')}" for name, size in parts.items() if size)

    @property
    def url(self) -> str:
        return self._address("patients_drug")

    def link(self, topic: str = EVERYTHING) -> str:
        return self._address("patients_clauses", topic=topic)

    def _address(self, name: str, **more: str) -> str:
        query = {"drug": self.drug.generic} | ({"source": self.source} if self.source else {}) | more
        return f"{reverse(name, args=[self.study.pk])}?{urlencode(query)}"
