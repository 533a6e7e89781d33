import zlib
from typing import Any

import msgspec
from django.db import models
from django.db.models import Q

from annotation.models import Gold, Member, Review, Study


class Comparison(models.Model):
    """How the rules in force fared against one development review's gold."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="comparison")
    study = models.ForeignKey(Study, models.PROTECT, related_name="comparisons")
    pending = models.BooleanField(default=True)  # the gold or the rules have changed since
    scorer_version = models.CharField(max_length=64, blank=True)
    tagger_version = models.CharField(max_length=64, blank=True)
    clauses = models.PositiveIntegerField(default=0)
    matched = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["study", "review"], condition=Q(pending=True), name="to_score")]


class Cause(models.TextChoices):
    """Na & Kyaing's seven, from their section 4.3."""

    INFERENCE = "inference"
    SYSTEM = "system"
    LEXICON = "lexicon"
    CONTEXT = "context"
    USER_TEXT = "user_text", "User text"
    CONCEPT_TAGGING = "concept_tagging", "Concept tagging"
    OTHER = "other"


class Disagreement(models.Model):
    """A development clause on which the machine differs from gold, or once did."""

    class Kind(models.TextChoices):
        POLARITY = "polarity"
        ASPECT = "aspect"
        BOUNDARY = "boundary", "Boundaries"

    class State(models.TextChoices):
        OPEN = "open"
        RETURNED = "returned"  # open again, after it had been fixed
        FIXED = "fixed"
        GOLD_CHANGED = "gold_changed", "Gold changed"

    study = models.ForeignKey(Study, models.PROTECT, related_name="disagreements", db_index=False)
    review = models.ForeignKey(Review, models.PROTECT, related_name="disagreements", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.POLARITY)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    hidden = models.BooleanField(default=False)  # its review is back in dispute, or waits to be scored
    first_version = models.PositiveIntegerField(default=0)  # the number of the rule set that it opened under
    created_at = models.DateTimeField(auto_now_add=True)

    about = models.CharField(max_length=200, default="")  # from `subject_of`, for the filter by drug

    # As it stood when they last differed. For boundaries, the labels are numbers of clauses.
    gold = models.ForeignKey(Gold, models.PROTECT, related_name="disagreements")
    expected = models.CharField(max_length=100)
    predicted = models.CharField(max_length=100, blank=True)  # empty when the scorer failed
    value = models.FloatField(null=True)
    error = models.TextField(blank=True)
    packed_trace = models.BinaryField(null=True)
    rule = models.CharField(max_length=100, blank=True)  # that decided the score
    word = models.CharField(max_length=100, blank=True)  # likewise
    version = models.PositiveIntegerField(default=0)
    suggested_cause = models.CharField(max_length=20, choices=Cause, blank=True)

    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    tagged_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "kind", "start", "end"], name="disagreements_differ")
        ]
        indexes = [
            # It holds every column that lists filter or count by, so that they never read the traces.
            models.Index(
                fields=[
                    *("study", "kind", "state", "id", "expected", "predicted"),
                    *("rule", "word", "cause", "suggested_cause", "hidden", "about"),
                ],
                name="disagreements_listed",
            )
        ]

    @property
    def clause_text(self) -> str:
        return self.review.text[self.start : self.end]

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def trace(self) -> dict[str, Any] | None:
        return msgspec.msgpack.decode(zlib.decompress(self.packed_trace)) if self.packed_trace else None


OPEN = (Disagreement.State.OPEN, Disagreement.State.RETURNED)


def subject_of(drug: str, condition: str) -> str:
    return f"{drug.casefold()[:99]}\n{condition.casefold()[:100]}"


def pack(trace: dict[str, Any]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(trace), 1)


class Turn(models.Model):
    """A change of a disagreement's state. Append-only."""

    disagreement = models.ForeignKey(Disagreement, models.PROTECT, related_name="turns")
    state = models.CharField(max_length=12, choices=Disagreement.State)
    version = models.PositiveIntegerField()
    at = models.DateTimeField(auto_now_add=True)
