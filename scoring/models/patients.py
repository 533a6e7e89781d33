from django.db import models
from django.db.models import Q
from django.utils.text import capfirst

from annotation.models import Review, Study


class Digest(models.Model):
    """One reading of all of a study's reviews. Pages show the last finished one while the next is made."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="digests")
    number = models.PositiveIntegerField()  # of the rule set
    version = models.CharField(max_length=100, blank=True)  # of its scorer and tagger, as evaluations give it
    last_gold = models.PositiveBigIntegerField()  # the newest decision's id when it began
    last_review = models.PositiveBigIntegerField(default=0)  # how far it has read
    unreadable = models.PositiveIntegerField(default=0)  # reviews with neither gold nor a scorer's answer
    created_at = models.DateTimeField(auto_now_add=True)
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=Q(finished=False), name="one_digest_at_a_time"
            )
        ]


class DrugDigest(models.Model):
    digest = models.ForeignKey(Digest, models.PROTECT, related_name="drugs", db_index=False)
    generic = models.TextField()
    reviews = models.PositiveIntegerField(null=True)  # none until they are added up
    names = models.JSONField(default=list)  # as in the drug column, commonest first
    words = models.JSONField(default=dict)  # what patients most often call each disorder, by its topic
    totals = models.JSONField(default=dict)  # by source: see patients.totals

    class Meta:
        indexes = [models.Index(fields=["digest", "-reviews", "id"])]

    @property
    def title(self) -> str:
        if len(self.names) == 1 and self.names[0]:
            return capfirst(self.names[0])
        return self.generic.capitalize() or "No drug named"


class Source(models.TextChoices):
    GOLD = "gold"
    CHOSEN = "chosen"  # gold of a batch that a model chose, which is no fair sample by itself
    SCORER = "scorer"


class ReviewDigest(models.Model):
    """What one text says of one drug."""

    drug = models.ForeignKey(DrugDigest, models.PROTECT, related_name="texts", db_index=False)
    review = models.ForeignKey(Review, models.PROTECT, related_name="+")
    text_key = models.CharField(max_length=32)
    source = models.CharField(max_length=6, choices=Source)
    topics = models.TextField()  # every topic of its clauses, between bars, to filter by
    clauses = models.JSONField()  # each a patients.topics.Said

    class Meta:
        constraints = [models.UniqueConstraint(fields=["drug", "text_key"], name="a_text_counts_once")]
