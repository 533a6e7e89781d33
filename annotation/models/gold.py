from django.db import models

from annotation.models.reviews import Review
from annotation.models.studies import Member, SchemeVersion


class Gold(models.Model):
    """One decision on a whole review. Append-only: `Review.gold` points at the one in force."""

    class Method(models.TextChoices):
        UNANIMOUS = "unanimous", "All coders agreed"
        MAJORITY = "majority", "Most coders agreed"
        SINGLE = "single", "One coder, unchecked"
        ADJUDICATED = "adjudicated", "Adjudicated"
        IMPORTED = "imported", "Imported as gold"

    review = models.ForeignKey(Review, models.PROTECT, related_name="decisions")
    clauses = models.JSONField()
    method = models.CharField(max_length=12, choices=Method)
    sources = models.JSONField(default=list)  # ids of the codings that it was made from, ascending
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")  # none for a policy
    reason = models.TextField(blank=True)
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
