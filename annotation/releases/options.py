"""What goes into a release."""

import operator
from functools import reduce
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q

from annotation.models import Gold, Stage, Study


class Included(NamedTuple):
    review: int
    gold: int
    method: str
    codebook: int
    stale: bool
    batch: int | None
    source: str


class Scope(NamedTuple):
    included: list[Included]
    coded: set[int]  # the reviews that have gold, however it was decided, or await adjudication
    awaiting: int


class Options(msgspec.Struct, frozen=True):
    split: str = ""  # both, if blank
    batches: tuple[int, ...] = ()  # each filter that is empty lets everything through
    drugs: tuple[str, ...] = ()  # parts of names, in any case
    conditions: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    balance: str = ""  # the question whose labels a sample balances
    per_label: int | None = None  # as many as the rarest label has, if None
    seed: int = 1
    text: bool = True
    raw_labels: bool = False

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Options":
        return msgspec.convert(data, cls)

    def scope(self, study: Study) -> Scope:
        """From one query, so that it is consistent while people work."""
        reviews = study.reviews.filter(stage__in=[Stage.GOLD, Stage.DISPUTED]).order_by("pk")
        if self.split:
            reviews = reviews.filter(split=self.split)
        if self.batches:
            reviews = reviews.filter(batch__in=self.batches)
        for field, parts in [("drug", self.drugs), ("condition", self.conditions)]:
            if parts:
                reviews = reviews.filter(
                    reduce(operator.or_, (Q((f"{field}__icontains", part)) for part in parts))
                )
        fields = (
            "pk",
            "gold",
            "gold__method",
            "gold__scheme_version__number",
            "gold_stale",
            "batch",
            "source",
        )
        rows = [Included(*row) for row in reviews.values_list(*fields)]
        gold = [row for row in rows if row.gold]
        included = [row for row in gold if not self.methods or row.method in self.methods]
        return Scope(included, {row.review for row in rows}, len(rows) - len(gold))

    def described(self, study: Study) -> dict[str, str]:
        batches = study.batches.filter(pk__in=self.batches).order_by("pk")
        return {
            "Split": self.split or "development and test",
            "Batches": ", ".join(batch.name for batch in batches) or "all",
            "Drug contains": " or ".join(self.drugs) or "anything",
            "Condition contains": " or ".join(self.conditions) or "anything",
            "Decided by": "; ".join(Gold.Method(method).label for method in self.methods) or "any method",
            "Balanced sample": f"by {self.balance}, with seed {self.seed}" if self.balance else "none",
            "Review text": "included" if self.text else "left out",
            "Each coder’s labels": "included, under pseudonyms" if self.raw_labels else "left out",
        }
