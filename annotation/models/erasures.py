from django.db import models

from annotation.models.studies import Member, Study


class Erasure(models.Model):
    """All that is left of a review that was erased on request."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="erasures")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    review_key = models.CharField(max_length=32)
    text_key = models.CharField(max_length=32)  # keeps a later import from bringing the text back
    created_at = models.DateTimeField(auto_now_add=True)
