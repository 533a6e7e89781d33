from django.db import models

from annotation.models.studies import Study


class KeptFigures(models.Model):
    """What a worker last made of a large study's codings, for a page. It holds none of a review's words."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="kept_figures", db_index=False)
    key = models.CharField(max_length=64)
    standing = models.CharField(max_length=200)  # of the study, when the work began
    value = models.JSONField(null=True)
    made_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_kept_result_each")]
