"""Fills a benchmark site with a large, fully adjudicated study. It runs inside that site's Django."""

import json
import random
from collections.abc import Iterator
from itertools import accumulate, cycle
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from annotation.batches.queueing import queue
from annotation.chunks import chunks
from annotation.clauses import Clause, cut, tidy
from annotation.coding.recording import record
from annotation.gold.settling import lock, settle
from annotation.models import Batch, Coding, Gold, Review, Study
from annotation.presets import DEFAULT
from annotation.studies.actions import create_study

CODERS = ["Ana", "Ben", "Chidi", "Dee", "Emre", "Fay"]
BATCHES = 5

Labelled = tuple[str, list[Clause]]


def fill(clauses: int, data: str) -> None:
    """Prints the study's address and its manager's cookie."""
    chance = random.Random(0)
    manager = create_study(User.objects.create_superuser("manager"), Study(name="Benchmark"))
    study = manager.study
    coders = [study.members.create(user=User.objects.create_user(name), name=name) for name in CODERS]
    source, sample = _real(Path(data)) if data else _made_up(chance), []
    while clauses > 0:
        sample.append(next(source))
        clauses -= len(sample[-1][1])
    reviews = Review.objects.bulk_create(
        Review(study=study, source_id=str(number), text=text, drug="Somnex", prepared=True).identify()
        for number, (text, _) in enumerate(sample)
    )
    for number, batch in enumerate(chunks(reviews, len(reviews) // BATCHES + 1), 1):
        queue(manager, Batch(name=f"Batch {number}"), [review.pk for review in batch])

    version = study.scheme_version
    for chunk in chunks(zip(reviews, (truth for _, truth in sample), strict=True), 400):
        record(
            [
                Coding(review=review, coder=coder, clauses=_misread(truth, chance), scheme_version=version)
                for review, truth in chunk
                for coder in chance.sample(coders, 2)
            ]
        )
        decided = {"method": Gold.Method.ADJUDICATED, "decided_by": manager, "scheme_version": version}
        with transaction.atomic():
            decisions = [Gold(review=review, clauses=truth, **decided) for review, truth in chunk]
            settle(lock([review.pk for review, _ in chunk]), decisions)

    study.jobs.all().delete()  # or the workers would be parsing and scoring it all while pages are timed
    client = Client()
    client.force_login(User.objects.get(username="manager"))
    print(json.dumps([study.get_absolute_url(), {key: each.value for key, each in client.cookies.items()}]))


def _real(data: Path) -> Iterator[Labelled]:
    lines = map(json.loads, (data / "clauses/dev.jsonl").read_text().splitlines())
    return cycle((line["text"], tidy(line["text"], line["clauses"])) for line in lines)


def _made_up(chance: random.Random) -> Iterator[Labelled]:
    while True:
        pieces = ["word " * chance.randint(2, 22) for _ in range(chance.randint(1, 14))]
        text = "".join(pieces)
        yield (
            text,
            [
                {"start": start, "end": end} | {q.name: chance.choice(q.values) for q in DEFAULT.questions}
                for start, end in cut(text, accumulate(map(len, pieces)))
            ],
        )


def _misread(truth: list[Clause], chance: random.Random) -> list[Clause]:
    """A coder misses one boundary in twenty, and guesses one label in eight."""
    clauses: list[Clause] = []
    for clause in truth:
        if clauses and chance.random() < 1 / 20:
            clauses[-1]["end"] = clause["end"]
        else:
            guesses = {q.name: chance.choice(q.values) for q in DEFAULT.questions if chance.random() < 1 / 8}
            clauses.append(clause | guesses)
    return clauses
