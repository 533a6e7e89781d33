from django.db import models
from django.db.models import Q

from annotation.models import Gold, Member, Review, Split, Study

SIGNIFICANT = 0.05  # the p of a paired test below which one scorer is called the better


class Entrant(models.Model):
    """A scorer's place in the comparison table."""

    class Kind(models.TextChoices):
        VERSION = "version", "This study’s rules"
        SHIPPED = "shipped", "Built in"
        LEARNED = "learned", "Learned"
        UPLOADED = "uploaded", "Uploaded"
        SUGGESTED = "suggested", "Suggestions"

    study = models.ForeignKey(Study, models.PROTECT, related_name="entrants", db_index=False)
    name = models.CharField(max_length=60)  # as `evaluate --scorer` takes it
    kind = models.CharField(max_length=10, choices=Kind)
    about = models.TextField(blank=True)
    version = models.CharField(max_length=100, blank=True)  # whatever identifies its answers, for citing
    number = models.PositiveIntegerField(null=True)  # of a rule-set version
    questions = models.JSONField(default=list)  # the names of those that it answers
    ready = models.BooleanField(default=False)  # all its answers are stored
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="entrant_names_differ")]


class Answer(models.Model):
    """A scorer's coding of one review. It is no person's, so agreement and gold never read it."""

    entrant = models.ForeignKey(Entrant, models.PROTECT, related_name="answers", db_index=False)
    review = models.ForeignKey(Review, models.PROTECT, related_name="+")
    # A scorer that can be run at any time answers again when the gold whose spans it was given is replaced.
    gold = models.ForeignKey(Gold, models.PROTECT, null=True, related_name="+")
    clauses = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entrant", "review"], name="one_answer_each")]


class Evaluation(models.Model):
    """Some scorers against one split's gold, as it stood. Those of the test split are all kept."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="evaluations")
    split = models.CharField(max_length=12, choices=Split)
    number = models.PositiveIntegerField(null=True)  # counts the study's test evaluations
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    scorers = models.JSONField()  # entrants' names
    gold_ids = models.JSONField(null=True)  # taken when the job begins
    basis = models.JSONField(default=dict)  # what a reader must know of that gold: see evaluation.basis
    outdated = models.BooleanField(default=False)  # gold, the scheme or a scorer has changed since
    created_at = models.DateTimeField(auto_now_add=True)
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="test_evaluations_differ"),
            models.CheckConstraint(
                condition=Q(split=Split.DEVELOPMENT) | Q(number__isnull=False), name="tests_are_counted"
            ),
        ]


class Result(models.Model):
    """One scorer's figures in an evaluation. They outlive the scorer."""

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="results", db_index=False)
    name = models.CharField(max_length=60)
    signature = models.CharField(max_length=64)  # of all that the figures depend on
    summary = models.JSONField()  # its line in the comparison table
    detail = models.JSONField()
    against = models.JSONField(default=dict)  # paired tests, by the other scorer's name and by question
    marks = models.BinaryField(null=True)  # clause by clause; on the test split, only until it is finished

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "name"], name="one_result_each")]


class RuleTable(models.Model):
    """What each rule of a version does on development gold."""

    study = models.OneToOneField(Study, models.PROTECT, related_name="rule_table")
    number = models.PositiveIntegerField()  # of the version
    gold_ids = models.JSONField()
    counts = models.JSONField(default=dict)  # so far: see evaluation.rule_table
    position = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField()
    outdated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
