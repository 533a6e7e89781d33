"""The codings that count toward agreement: blind work on reviews that have had all their codings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

import msgspec
from django.db.models import BooleanField, ExpressionWrapper, F, Q, TextField
from django.db.models.functions import Cast

from annotation.clauses import Clause
from annotation.coding.blindness import expose
from annotation.models import Assignment, Batch, Gold, Member, Role, Study
from annotation.stats.comparison import CodedReview, Comparison

Key = TypeVar("Key", bound=Hashable)


class Facts(NamedTuple):
    """What agreement needs to know of a review."""

    id: int
    key: str
    source_id: str
    drug: str
    condition: str
    text: str
    text_key: str
    batch: int | None
    assisted: bool | None
    coders_needed: int


class Sample:
    """Coders are numbered by their place in `coders`."""

    def __init__(self, study: Study, only: Collection[int] | None = None) -> None:
        self.study = study
        self.coders: list[Member] = sorted(
            study.members.all(), key=lambda each: (each.name.casefold(), each.pk)
        )
        self.batches = {batch.pk: batch for batch in study.batches.order_by("pk")}
        complete = study.reviews.filter(completed_at__isnull=False).order_by("key")
        work = Assignment.objects.counted().filter(review__study=study, review__completed_at__isnull=False)
        if only is not None:
            complete, work = complete.filter(pk__in=only), work.filter(review__in=only)
        self.reviews = {row[0]: Facts(*row) for row in complete.values_list(*Facts._fields)}
        self._json: dict[int, dict[int, str]] = {id: {} for id in self.reviews}  # by review and coder
        self.versions: dict[int, set[int]] = defaultdict(set)  # of the codebook, for each review

        number = {coder.pk: number for number, coder in enumerate(self.coders)}
        came_late = Q(coder__kind=Member.Kind.PERSON, independent__created_at__gt=F("review__completed_at"))
        rows = work.annotate(late=ExpressionWrapper(came_late, BooleanField())).values_list(
            "independent",
            "review",
            "coder",
            _as_text("independent__clauses"),
            "independent__scheme_version__number",
            "late",
        )
        for _, review, coder, clauses, version, late in sorted(rows):  # in order of arrival
            if review not in self.reviews or coder not in number:  # people work on while these queries run
                continue
            # Whoever is called in to break ties sees only disputes, which would weigh the figures down.
            if not late or len(self._json[review]) < self.reviews[review].coders_needed:
                self._json[review][number[coder]] = clauses
                self.versions[review].add(version)

    def codings(self, review_id: int) -> dict[int, list[Clause]]:
        return _decoded(self._json[review_id])

    @cached_property
    def everything(self) -> Comparison:
        return self._compare(self._json)

    @cached_property
    def fair(self) -> Comparison:
        """Without the batches that a model chose for being hard or rare."""
        return self._fair(self.everything)

    @property
    def gold_coder(self) -> int:
        return len(self.coders)

    def with_gold(self) -> Comparison:
        """The fair reviews, with gold as one more coder, unless it is just one person's unchecked coding."""
        decided = self.study.reviews.filter(gold__isnull=False).exclude(gold__method=Gold.Method.SINGLE)
        rows = decided.values_list("pk", _as_text("gold__clauses"))
        gold = {id: {self.gold_coder: clauses} for id, clauses in rows}
        return self._fair(self._compare({id: own | gold.get(id, {}) for id, own in self._json.items()}))

    def divide(self, comparison: Comparison, key: Callable[[Facts], Key]) -> dict[Key, Comparison]:
        ids = defaultdict(list)
        for id in comparison.ids.tolist():
            ids[key(self.reviews[id])].append(id)
        return {group: comparison.of_reviews(members) for group, members in ids.items()}

    def pair_key(self, a: int, b: int) -> str:
        """Names two coders in an address. Their numbers would shift when someone joins."""
        return f"{self.coders[a].pk}-{self.coders[b].pk}"

    def show_to(self, viewer: Member, review_ids: Iterable[int]) -> None:
        """Call this before showing anyone the labels of these reviews."""
        viewer.require(Role.ADJUDICATOR)
        expose(viewer, (self.reviews[id].text_key for id in review_ids))

    def _compare(self, codings: dict[int, dict[int, str]]) -> Comparison:
        locked = {id for id, batch in self.batches.items() if batch.boundaries_locked}
        reviews = (
            CodedReview(id, review.text, _decoded(codings[id]), review.batch in locked)
            for id, review in self.reviews.items()
        )
        return Comparison.of(reviews, self.study.scheme.questions)

    def _fair(self, comparison: Comparison) -> Comparison:
        chosen = {id for id, batch in self.batches.items() if batch.method == Batch.Method.MODEL}
        return comparison.of_reviews(each.id for each in self.reviews.values() if each.batch not in chosen)


def _as_text(field: str) -> Cast:
    """Decoding a review at a time, with msgspec, is faster and leaner than the database layer's way."""
    return Cast(field, TextField())


def _decoded(codings: dict[int, str]) -> dict[int, list[Clause]]:
    return {coder: msgspec.json.decode(clauses) for coder, clauses in codings.items()}
