"""The development gold's index and answers, kept in the database so that every web process has them.

Reviews are dealt onto shelves by id, so new gold spoils only one. What is missing is made when it is needed.
"""

from collections.abc import Collection
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from django.db.models import Count, F, QuerySet, Sum

from annotation.chunks import chunks
from annotation.models import Review, Split, Stage, Study
from scoring.corpus import parsed
from scoring.language.review import Section
from scoring.models.rule_sets import SHELVES, Shelf
from scoring.refining.index import Index
from scoring.refining.rescoring import Answers, Rescoring, changes_everything
from scoring.refining.versions import draft_of, in_force
from scoring.rules import tagging
from scoring.rules.recipes import Recipe

INDEX = ""
FORMAT = 2  # raise it when `Index` changes

Stored = TypeVar("Stored", Index, Answers)


class Shelves:
    """As they stand when this is made."""

    def __init__(self, study: Study) -> None:
        self.study, self.in_force, self.draft = study, in_force(study).recipe, draft_of(study).recipe
        self.questions = [study.scheme.answered_by(machine) for machine in ("polarity", "aspect")]
        self._names = [question.name if question else "" for question in self.questions]
        self.sizes, self._stamps = self._take_stock()
        self._indexes: dict[int, Index] = {}
        self._answers: dict[str, dict[int, Answers]] = {}

    def backlog(self, *, heavy: bool = False) -> list[int]:
        """The shelves that lack answers. With `heavy`, only where every clause must be scored."""
        wanted = {_key(self.in_force)}
        if not heavy or changes_everything(self.in_force, self.draft):
            wanted.add(_key(self.draft))
        have = set(self.study.shelves.values_list("number", "stamp", "key"))
        stamps = sorted(self._stamps.items())
        return [number for number, stamp in stamps if any((number, stamp, key) not in have for key in wanted)]

    def indexes(self, numbers: Collection[int]) -> dict[int, Index]:
        found = self._indexes
        found |= self._read(INDEX, set(numbers) - found.keys(), Index)
        made = {
            number: Index.of(parsed(self._gold().filter(shelf=number), "gold__clauses"), *self._names)
            for number in set(numbers) - found.keys()
        }
        self._write(INDEX, made)
        found |= made
        return found

    def answers(
        self, recipe: Recipe, numbers: Collection[int], like: Recipe | None = None
    ) -> dict[int, Answers]:
        """Those of the version in force and of the draft are kept. Others' are worked out from `like`."""
        key, kept = _key(recipe), recipe in (self.in_force, self.draft)
        found = self._answers.setdefault(key, {}) if kept else {}
        if kept:
            found |= self._read(key, set(numbers) - found.keys(), Answers)
        if missing := set(numbers) - found.keys():
            old = None if recipe == self.in_force else self.in_force if kept or not like else like
            made = self._rescore(old, recipe, missing)
            found |= made
            if kept:
                self._write(key, made)
        return found

    def tidy(self) -> None:
        """Drops what was made from other gold, or for other rule sets."""
        _, stamps = self._take_stock()
        keys = [INDEX, _key(in_force(self.study).recipe), _key(draft_of(self.study).recipe)]
        self.study.shelves.exclude(stamp__in=stamps.values(), key__in=keys).delete()

    def _rescore(self, old: Recipe | None, new: Recipe, numbers: set[int]) -> dict[int, Answers]:
        indexes, rescoring = self.indexes(numbers), Rescoring(old, new)
        known = self.answers(old, numbers) if old else {}
        plans = {number: rescoring.plan(indexes[number], known.get(number)) for number in numbers}
        trees: dict[int, tuple[bytes, str]] = {}
        sections: dict[int, list[Section]] = {}
        for ids in chunks(sorted(pk for work in plans.values() for pk in work.ids)):
            rows = Review.objects.filter(pk__in=ids, parse__data__isnull=False)
            trees |= {
                pk: (bytes(data or b""), text)
                for pk, data, text in rows.values_list("pk", "parse__data", "text")
            }
        for ids in chunks(work.index.ids[review] for work in plans.values() for review in work.to_tag):
            sections |= dict(Review.objects.filter(pk__in=ids).values_list("pk", "sections"))
        return {number: rescoring.carry_out(work, trees, sections) for number, work in plans.items()}

    def _gold(self) -> QuerySet[Any]:
        gold = self.study.reviews.filter(stage=Stage.GOLD, split=Split.DEVELOPMENT, parse__data__isnull=False)
        return gold.annotate(shelf=F("pk") % SHELVES)

    def _take_stock(self) -> tuple[dict[int, int], dict[int, str]]:
        """Each shelf's number of reviews and its stamp. A new decision has a higher id than any before it."""
        rows = list(self._gold().values_list("shelf").annotate(Count("pk"), Sum("gold")).order_by("shelf"))
        return {row[0]: row[1] for row in rows}, {row[0]: _digest(FORMAT, self._names, row) for row in rows}

    def _read(self, key: str, numbers: set[int], kind: type[Stored]) -> dict[int, Stored]:
        rows = self.study.shelves.filter(key=key, stamp__in=[self._stamps[number] for number in numbers])
        decode = msgspec.msgpack.Decoder(kind).decode
        return {number: decode(data) for number, data in rows.values_list("number", "data")}

    def _write(self, key: str, made: dict[int, Stored]) -> None:
        encode, stamps = msgspec.msgpack.encode, self._stamps
        rows = [
            Shelf(study=self.study, number=number, stamp=stamps[number], key=key, data=encode(each))
            for number, each in made.items()
        ]
        if rows:
            Shelf.objects.bulk_create(rows, ignore_conflicts=True)
            self.tidy()  # afterwards, in case a review was erased meanwhile


def _key(recipe: Recipe) -> str:
    return _digest(recipe.key, _engine(Recipe(recipe.base)))


@cache
def _engine(shipped: Recipe) -> str:
    """Changes with an upgrade of the rules or the tagger."""
    return shipped.scorer().version + tagging.language_version()


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:24]
