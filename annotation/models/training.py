from django.db import models
from django.db.models import Q

from annotation.models.codings import Assignment, Coding
from annotation.models.gold import Gold
from annotation.models.studies import Member


class Round(models.Model):
    """One attempt by a coder at the study's training."""

    coder = models.ForeignKey(Member, models.PROTECT, related_name="rounds")
    size = models.PositiveSmallIntegerField()
    # Set when it ends.
    percent = models.PositiveSmallIntegerField(null=True)
    passed = models.BooleanField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["coder"], condition=Q(passed=None), name="one_round_at_a_time")
        ]


class Mark(models.Model):
    """How a coding compared with the gold, in a training round or (with no round) a hidden check."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="marks")
    round = models.ForeignKey(Round, models.PROTECT, null=True, related_name="marks")
    coding = models.ForeignKey(Coding, models.PROTECT, related_name="+")
    gold = models.ForeignKey(Gold, models.PROTECT, related_name="+")
    points = models.JSONField(default=dict)  # see training.marking.Points
