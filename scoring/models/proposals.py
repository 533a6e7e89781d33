from django.db import models

from annotation.models import Member, Study


class Mined(models.Model):
    """What one miner last found in a study. It can always be made again."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="mined", db_index=False)
    miner = models.CharField(max_length=20)
    proposals = models.BinaryField()  # best first: see induction.proposal
    about = models.TextField(blank=True)  # what was read, in a sentence
    mined_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "miner"], name="one_result_for_each_miner")]


class InducedLexicon(models.Model):
    study = models.OneToOneField(Study, models.PROTECT, primary_key=True, related_name="+")
    source = models.CharField(max_length=10, default="both")  # of labels, as last asked for
    # Both are lists of what induction.entries defines, and empty until the study is mined.
    entries = models.TextField(default="[]")
    standings = models.TextField(default="[]")


class Rejection(models.Model):
    """Outlives the proposal, so that mining again does not bring it back."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="rejections", db_index=False)
    proposal_id = models.CharField(max_length=20)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "proposal_id"], name="rejected_once")]
