from django.db import models

from annotation.models import Gold, Member, Review, Study
from scoring.models.evaluation import SIGNIFICANT


class TrainedModel(models.Model):
    """One version of what a learner made of the development gold. It holds words of those reviews."""

    class State(models.TextChoices):
        STORING = "storing"
        READY = "ready"
        DELETED = "deleted"  # the row stays, so that its number is never used again

    study = models.ForeignKey(Study, models.PROTECT, related_name="trained_models", db_index=False)
    learner = models.CharField(max_length=60)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.STORING)
    encoder = models.CharField(max_length=200, blank=True)
    fingerprint = models.CharField(max_length=12)
    size = models.PositiveBigIntegerField()  # in bytes
    created_at = models.DateTimeField(auto_now_add=True)

    review_ids = models.JSONField()  # those that it learned from
    reviews = models.PositiveIntegerField()
    clauses = models.PositiveIntegerField()
    gold_mark = models.CharField(max_length=60)  # see learning.gold.mark

    figures = models.JSONField(default=list)  # out of fold: [{title, measure, value, low, high}]
    skipped = models.JSONField(default=list)  # why some questions were not learned
    # On what it could suggest, aspects or boundaries: its figure out of fold, and the rules' on that gold.
    own_figure = models.FloatField(null=True)
    rules_figure = models.FloatField(null=True)
    p_value = models.FloatField(null=True)  # of the paired test between those two

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "learner", "number"], name="model_versions_differ")
        ]

    def __str__(self) -> str:
        return f"{self.learner}, version {self.number}"

    @property
    def version(self) -> str:
        return f"{self.number}-{self.fingerprint}"

    @property
    def beats_the_rules(self) -> bool:
        is_clear = self.p_value is not None and self.p_value < SIGNIFICANT
        return is_clear and (self.own_figure or 0) > (self.rules_figure or 0)


class ModelPiece(models.Model):
    """A model is stored in pieces: no database takes a value over 1 GB, and long writes hold coders up."""

    model = models.ForeignKey(TrainedModel, models.PROTECT, related_name="pieces")
    data = models.BinaryField()


class Doubt(models.Model):
    """An answer in development gold that a model, fitted without that review, confidently disputes."""

    model = models.ForeignKey(TrainedModel, models.PROTECT, related_name="doubts")
    review = models.ForeignKey(Review, models.PROTECT, related_name="+")
    gold = models.ForeignKey(Gold, models.PROTECT, related_name="+")
    place = models.PositiveIntegerField()  # of the clause in that gold
    question = models.TextField()
    answer = models.JSONField()
    chance = models.FloatField()


class Dismissal(models.Model):
    """A manager has looked again at an answer in gold and stands by it, whichever model disputes it next."""

    gold = models.ForeignKey(Gold, models.PROTECT, related_name="+", db_index=False)
    place = models.PositiveIntegerField()
    question = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["gold", "place", "question"], name="dismissals_differ")
        ]


class Suggester(models.Model):
    """The models that a study's suggestions come from. Where there is none, they come from the rules."""

    study = models.OneToOneField(Study, models.PROTECT, related_name="suggester")
    aspects = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="+")
    boundaries = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")

    @property
    def source(self) -> str:
        return "; ".join(str(model) for model in (self.aspects, self.boundaries) if model)


class SuggestionSource(models.Model):
    """What made a review's suggestion. With no row, or no name, the rules did."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="suggestion_source")
    name = models.CharField(max_length=200, blank=True)


class Experiment(models.Model):
    """The latest learning curve or cross-validation. It holds figures, and no words of reviews."""

    class Kind(models.TextChoices):
        CURVE = "learning_curve"
        PAPERS = "cross_validation"

    study = models.ForeignKey(Study, models.PROTECT, related_name="experiments", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)  # also the kind of its job
    content = models.JSONField()
    gold_mark = models.CharField(max_length=60)
    made_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "kind"], name="one_experiment_each")]
