from django.db import models

from annotation.models import Review
from scoring.language.tree import Tree


class Parse(models.Model):
    """A review's dependency tree and medical terms, kept so that scoring again needs no parser."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="parse")
    data = models.BinaryField(null=True)
    error = models.TextField(blank=True)  # why there is no data

    def tree(self) -> Tree | None:
        return Tree.from_bytes(bytes(self.data), self.review.text) if self.data else None
