from django.db import models

from annotation.models.reviews import Review
from annotation.models.studies import Member, SchemeVersion, Study


class Gold(models.Model):
    """One decision on a whole review. Append-only: `Review.gold` points at the one in force."""

    class Method(models.TextChoices):
        UNANIMOUS = "unanimous", "All coders agreed"
        MAJORITY = "majority", "Most coders agreed"
        SINGLE = "single", "One coder, unchecked"
        ADJUDICATED = "adjudicated", "Adjudicated"
        IMPORTED = "imported", "Imported as gold"

    review = models.ForeignKey(Review, models.PROTECT, related_name="decisions")
    clauses = models.JSONField()  # each with its provenance in `meta`
    method = models.CharField(max_length=12, choices=Method)
    sources = models.JSONField(default=list)  # ids of the codings that it was made from, ascending
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")  # none for a policy
    reason = models.TextField(blank=True)
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class Reopening(models.Model):
    """Someone withdrew this decision, so that only a person can make its review gold again. Append-only."""

    gold = models.OneToOneField(Gold, models.PROTECT, related_name="reopening")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    after_scorer = models.BooleanField(default=False)  # a scorer had questioned the review
    created_at = models.DateTimeField(auto_now_add=True)


class Dispute(models.Model):
    """The queue's entry for a review that awaits adjudication. `settle` adds and removes these."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="dispute")
    study = models.ForeignKey(Study, models.PROTECT, related_name="disputes", db_index=False)
    topics = models.TextField()  # what it is about, to filter by: see gold.topics
    reopening = models.ForeignKey(Reopening, models.PROTECT, null=True, related_name="+")
    with_further_coder = models.BooleanField(default=False)  # a tie, which that coder may yet break
    # Others are led past a review that someone has just opened.
    opened_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    opened_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["study", "review", "with_further_coder"])]


class Example(models.Model):
    """A gold clause that the codebook shows. Its words and labels are read from its review."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="examples", db_index=False)
    study = models.ForeignKey(Study, models.PROTECT, related_name="examples")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "start", "end"], name="examples_differ")]
