"""The studies that `benchmarks.faults` disturbs. These functions run in the site's own shell."""

import ctypes
import hashlib
import json
from collections.abc import Iterator
from itertools import product
from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from django.db.models import Count, Q

from annotation import presets
from annotation.batches.queueing import queue
from annotation.coding import suggestions
from annotation.imports.options import Options
from annotation.imports.starting import import_file
from annotation.models import Batch, Coding, Job, Member, Review, Study, Suggestion
from annotation.studies.actions import operator_of
from benchmarks.coding_study import seat_of
from scoring.disagreements.finding import rescore_study
from scoring.models.parses import Parse

CODERS = 6
OPENINGS = ["It helped", "It did nothing", "I felt dizzy", "No nausea", "I slept well"]
CRASHES, HANGS = "This one crashes.", "This one hangs."


def _operator(study: str) -> Member:
    return operator_of(study, create_with=presets.DEFAULT)


def _texts(count: int) -> Iterator[str]:
    return (f"{opening} on day {day}." for day, opening in product(range(count // len(OPENINGS)), OPENINGS))


def _import(study: str, records: list[dict[str, Any]], options: Options) -> None:
    content = "\n".join(map(json.dumps, records)).encode()
    import_file(_operator(study), "made-up.jsonl", [content], options, in_background=True)


def import_reviews(count: int, drug: str) -> None:
    _import("Imported", [{"text": text, "drug": drug} for text in _texts(count)], Options())


def import_gold(count: int) -> None:
    labels = {"aspect": "effectiveness", "polarity": "positive"}
    records = [
        {"text": text, "clauses": [{"start": 0, "end": len(text), **labels}]} for text in _texts(count)
    ]
    _import("Scored", records, Options(kind="gold"))


@transaction.atomic
def rescore() -> None:
    """Forgets what was found, so that only a whole rescoring can bring it back."""
    study = Study.objects.get(name="Scored")
    study.comparisons.update(scorer_version="", tagger_version="", clauses=0, matched=0)
    rescore_study(study)


@transaction.atomic
def ready_to_code(count: int) -> list[dict[str, Any]]:
    operator = _operator("Coded")
    reviews = Review.objects.bulk_create(
        Review(study=operator.study, text=t).identify() for t in _texts(count)
    )
    suggestions.store(
        [
            Suggestion(
                review=each, clauses=[{"start": 0, "end": len(each.text)}], sentences=[[0, len(each.text)]]
            )
            for each in reviews
        ]
    )
    queue(operator, Batch(name="All"), [review.pk for review in reviews])
    return _seats(operator.study)


def _seats(study: Study) -> list[dict[str, Any]]:
    users = (User.objects.create_user(f"coder {number}") for number in range(CODERS))
    return [seat_of(study.members.create(user=user, name=user.username)) for user in users]


def codings() -> dict[str, Any]:
    stored = Coding.objects.filter(review__study__name="Coded")
    held = Q(assignments__state__in=["claimed", "reserved", "submitted"])
    seats = Review.objects.filter(study__name="Coded").alias(taken=Count("assignments", filter=held))
    return {
        "stored": [(str(key), clauses) for key, clauses in stored.values_list("submission", "clauses")],
        "doubled": stored.count() - stored.values("review", "coder").distinct().count(),
        "crowded": seats.filter(taken__gt=2).count(),
    }


def results() -> dict[str, str]:
    """A checksum of each thing that the jobs make, free of ids and times."""
    imported, scored = Study.objects.get(name="Imported"), Study.objects.get(name="Scored")
    reviews = Review.objects.filter(study__in=[imported, scored])
    found: dict[str, Any] = {
        "reviews": reviews.values_list("key", "split", "stage", "open_seats", "prepared"),
        "suggestions": reviews.values_list("key", "suggestion__clauses", "suggestion__terms"),
        "parses": [
            (key, bytes(data or b"").hex()) for key, data in reviews.values_list("key", "parse__data")
        ],
        "reports": imported.imports.values_list("rows", "added", "skipped", "finished"),
        "batches": imported.batches.annotate(size=Count("reviews")).values_list("size"),
        "scores": scored.comparisons.values_list("review__key", "pending", "clauses", "matched"),
        "disagreements": scored.disagreements.values_list(
            "review__key", "kind", "state", "hidden", "predicted"
        ),
    }
    lines = {name: sorted(json.dumps(row, sort_keys=True) for row in rows) for name, rows in found.items()}
    assert all(lines.values())
    return {name: hashlib.sha256("".join(rows).encode()).hexdigest() for name, rows in lines.items()}


def import_poison(count: int) -> list[dict[str, Any]]:
    _import("Coded", [{"text": text} for text in [CRASHES, HANGS, *_texts(count)]], Options())
    return _seats(Study.objects.get(name="Coded"))


def poisoned_worker() -> None:
    """A real worker, whose parser segfaults on one text and never comes back from C code on another."""
    from scoring.language import prepare

    parse = prepare.parse

    def poisoned(texts: Any) -> Any:
        if CRASHES in texts:
            ctypes.string_at(0)
        if HANGS in texts:
            sum(range(10**15))
        return parse(texts)

    prepare.parse = poisoned
    call_command("worker")


def poison_outcome() -> dict[str, int]:
    poison, failed = Q(review__text__in=[CRASHES, HANGS]), Parse.objects.exclude(error="")
    return {
        "others": failed.exclude(poison).count() + Job.objects.filter(state="failed").count(),
        "coded": Coding.objects.filter(poison, review__parse__in=failed).values("review").distinct().count(),
    }
