from django.db import models

from annotation.models.studies import Study


class SearchBlock(models.Model):
    """Where the words with one initial stand in a run of a study's reviews. See `reviews.index`."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="search_blocks", db_index=False)
    initial = models.CharField(max_length=1)
    last_id = models.BigIntegerField()  # of the run's reviews
    words = models.BinaryField()  # MessagePack: {word: [how far each review's id is below `last_id`]}

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "initial", "last_id"], name="blocks_differ")]
