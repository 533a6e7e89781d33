from django.db import models
from django.db.models import Q

from annotation.models import Gold, Review, Study


class Comparison(models.Model):
    """How the scorer fared against one development review's gold."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="comparison")
    study = models.ForeignKey(Study, models.PROTECT, related_name="comparisons")
    pending = models.BooleanField(default=True)  # the gold or the scorer has changed since
    scorer_version = models.CharField(max_length=64, blank=True)
    clauses = models.PositiveIntegerField(default=0)
    matched = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["study", "review"], condition=Q(pending=True), name="to_score")]


class Disagreement(models.Model):
    """A development clause on which the scorer differs from gold, or failed."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="disagreements", db_index=False)
    gold = models.ForeignKey(Gold, models.PROTECT, related_name="disagreements")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    question = models.CharField(max_length=100)
    expected = models.CharField(max_length=100)
    predicted = models.CharField(max_length=100, blank=True)  # empty when the scorer failed
    value = models.FloatField(null=True)
    error = models.TextField(blank=True)
    trace = models.JSONField(null=True)
    scorer = models.CharField(max_length=40)
    scorer_version = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)  # when its gold or its scorer was replaced

    class Meta:
        indexes = [
            models.Index(
                fields=["study", "expected", "predicted"], condition=Q(closed_at=None), name="open_by_kind"
            ),
            models.Index(fields=["study", "id"], condition=Q(closed_at=None), name="open_by_age"),
        ]

    @property
    def clause_text(self) -> str:
        return self.gold.review.text[self.start : self.end]
