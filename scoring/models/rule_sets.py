from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec
from django.db import models

from annotation.models import Member, Study

if TYPE_CHECKING:
    from scoring.rules.engine import RuleScorer
    from scoring.rules.recipes import Recipe

SHELVES = 32  # of each study


@lru_cache(maxsize=16)
def _decoded(base: str, edits: str) -> "Recipe":
    from scoring.rules.recipes import Recipe  # the rules take time to load, and most commands need none

    return msgspec.json.decode(f'{{"base": "{base}", "edits": {edits}}}', type=Recipe)


class Edited(models.Model):
    base = models.CharField(max_length=10, default="rules")  # the shipped rule set that it starts from
    edits = models.TextField(default="[]")  # all of them, as JSON: see rules.edits

    class Meta:
        abstract = True

    @property
    def recipe(self) -> "Recipe":
        return _decoded(self.base, self.edits)

    @recipe.setter
    def recipe(self, recipe: "Recipe") -> None:
        self.base, self.edits = recipe.base, msgspec.json.encode(recipe.edits).decode()


class RuleSetVersion(Edited):
    """Append-only: the highest number is in force. Number 0 is never stored: it is the shipped `rules`."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="rule_set_versions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="rule_set_numbers_differ")]

    @property
    def name(self) -> str:
        return f"v{self.number}" if self.number else self.base

    @property
    def scorer(self) -> "RuleScorer":
        return self.recipe.scorer(self.name)


class Draft(Edited):
    """What the next version would be. A study's managers share it."""

    study = models.OneToOneField(Study, models.PROTECT, primary_key=True, related_name="+")

    name = "draft"

    @property
    def scorer(self) -> "RuleScorer":
        return self.recipe.scorer(self.name)


class Thesaurus(models.Model):
    """The synsets of the SentiWordNet that a study last loaded."""

    study = models.OneToOneField(Study, models.PROTECT, primary_key=True, related_name="+")
    synsets = models.BinaryField()


class Shelf(models.Model):
    """A share of the development gold, indexed by word for previews. It can always be made again."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="shelves", db_index=False)
    number = models.PositiveSmallIntegerField()
    stamp = models.CharField(max_length=50)  # of the gold that it was made from
    key = models.CharField(max_length=40)  # empty for the index, or else the rule set whose answers these are
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "key", "number", "stamp"], name="shelves_differ")
        ]
