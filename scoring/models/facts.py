"""Drug facts. All but the loaded files and the chosen combination can be made again."""

from django.db import models

from annotation.models import Member, Study
from scoring.indirect.combinations import DEFAULT_COMBINATION


class Base(models.TextChoices):
    LABELS = "labels", "Labels"  # the paper's FactNet
    REVIEWS = "reviews", "Reviews"  # its OpinionKB


class DrugFile(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="drug_files", db_index=False)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=30)
    drugs = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    loaded_at = models.DateTimeField(auto_now_add=True)
    listings = models.BinaryField()  # compressed: see indirect.listing

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "digest"], name="drug_file_loaded_once")]


class StudyDrug(models.Model):
    """A name in the study's drug column, and what the loaded files say of it."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="drugs")
    name = models.TextField()
    generic = models.TextField()
    classes = models.JSONField(default=list)
    labelled = models.BooleanField()  # a list of side effects is loaded for every ingredient
    read_from = models.CharField(max_length=64)  # a digest of the files that were loaded then


class Finding(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="+", db_index=False)
    base = models.CharField(max_length=7, choices=Base)
    verb = models.CharField(max_length=30)
    change = models.CharField(max_length=6)
    sign = models.SmallIntegerField()
    support = models.PositiveIntegerField()
    against = models.PositiveIntegerField()

    class Meta:
        abstract = True


class DrugFact(Finding):
    drug = models.TextField()  # its generic name
    entity = models.TextField()
    type = models.TextField()
    group = models.CharField(max_length=10)
    basis = models.TextField()  # the file, or what labelled most of its clauses
    wording = models.TextField(blank=True)  # the label's
    places = models.JSONField(default=list)  # [review id, start, end] of some clauses

    class Meta:
        indexes = [
            models.Index(fields=["study", "base", "-support", "id"], name="facts_by_support"),
            models.Index(fields=["study", "drug"], name="facts_by_drug"),
        ]

    @property
    def effect(self) -> str:
        """“Less nausea”, but plain “Nausea” for a disorder that is there."""
        is_there = (self.change, self.group) == ("more", "disorder")
        return (self.entity if is_there else f"{self.change} {self.entity}").capitalize()


class FactPattern(Finding):
    """Its support counts facts. With no verb, it holds for all the synonyms of its change."""

    level = models.CharField(max_length=6)
    affected = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["study", "base", "-support", "id"], name="patterns_by_support")]


class AmbiguousConcept(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="ambiguous_concepts")
    change = models.CharField(max_length=6)
    entity = models.TextField()
    found_by = models.JSONField()
    positive = models.PositiveIntegerField()  # labelled clauses
    negative = models.PositiveIntegerField()
    situations = models.JSONField()  # see indirect.contexts.Situation


class FactMining(models.Model):
    study = models.OneToOneField(Study, models.PROTECT, primary_key=True, related_name="+")
    combination = models.CharField(max_length=20, default=DEFAULT_COMBINATION)
    mined_at = models.DateTimeField(null=True)
    reviews = models.PositiveIntegerField(default=0)  # that were read
    corpus = models.JSONField(default=dict)  # how many clauses each way labelled
    results = models.JSONField(default=dict)  # see indirect.results
