"""Fills a site for `benchmarks.load`, and lists its pages. These run in the site's own shell."""

import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from drf_spectacular.generators import SchemaGenerator

from annotation.batches.queueing import queue
from annotation.chunks import chunks
from annotation.clauses import Clause
from annotation.coding.recording import record
from annotation.files.codings import read_codings
from annotation.files.reviews import Record
from annotation.gold.settling import lock, settle
from annotation.models import Batch, Coding, Gold, Member, Review, Role, Stage, Study, Suggestion
from annotation.studies.actions import create_study
from benchmarks.coding_study import seat_of
from drugreviews.api import tokens
from drugreviews.demo import corpus
from scoring.models.parses import Parse
from scoring.preparation import prepare_reviews
from tests.crawling import crawl

CODERS, BATCHES = 50, 5
ADJUDICATED = 0.9  # of the disputes
FURTHER = {
    "reviews, last page": ("reviews", "page=1000000"),
    "reviews, searched": ("reviews", "q=dry+mouth"),
    "reviews, searched in vain": ("reviews", "q=zebrafish"),
    "reviews, by stage": ("reviews", "stage=disputed"),
    "disagreements, last page": ("disagreements", "page=1000000"),
    "disagreements, of one drug": ("disagreements", "drug=levonorgestrel"),
    "audit log, last page": ("audit_log", "page=1000000"),
}


def fill(reviews: int, clauses: int, data: str) -> None:
    """Fifty coders have coded so many clauses, two to a review. Every review is parsed and queued."""
    manager = create_study(User.objects.create_superuser("manager"), Study(name="Large"))
    study, chance = manager.study, random.Random(1)
    names = [f"coder{number}" for number in range(CODERS)]
    coders = [study.members.create(user=User.objects.create_user(name), name=name) for name in names]
    right = _add_reviews(study, list(_originals(data)), reviews)
    for number, ids in enumerate(chunks(right, reviews // BATCHES + 1), 1):
        queue(manager, Batch(name=f"Batch {number}"), ids)
    for ids in chunks(right, 200):
        if clauses <= 0:
            break
        clauses -= _code(manager, coders, {id: right[id] for id in ids}, chance)


def _originals(data: str) -> Iterator[Record]:
    if data:
        return read_codings(Path(data) / "clauses/dev.jsonl")
    return (Record(**fields, rating_scale=10, clauses=clauses) for fields, clauses in corpus.reviews())  # type: ignore[arg-type]


def _add_reviews(study: Study, originals: list[Record], size: int) -> dict[int, list[Clause]]:
    """Copies differ by a number at the end, and share a parse. Returns each one's right clauses."""

    def copy(number: int, of: Record) -> Review:
        about = {name: getattr(of, name) for name in ("drug", "condition", "rating", "rating_scale")}
        return Review(
            study=study, source_id=str(number), text=f"{of.text.rstrip()} {number:06}", **about
        ).identify()

    first = Review.objects.bulk_create(copy(number, each) for number, each in enumerate(originals))
    prepare_reviews(first)
    models = list(study.reviews.select_related("suggestion", "parse").order_by("pk"))
    for model, original in zip(models, originals, strict=True):
        assert original.clauses
        original.clauses[-1]["end"] = len(model.text)
    right = {model.pk: original.clauses or [] for model, original in zip(models, originals, strict=True)}
    for chunk in chunks(zip(range(len(first), size), cycle(zip(originals, models, strict=True))), 2000):
        made = [(copy(number, original), model) for number, (original, model) in chunk]
        with transaction.atomic():
            for review, _ in made:
                review.prepared = True
            Review.objects.bulk_create(review for review, _ in made)
            Parse.objects.bulk_create(Parse(review=review, data=model.parse.data) for review, model in made)
            Suggestion.objects.bulk_create(
                Suggestion(
                    review=review, clauses=model.suggestion.clauses, sentences=model.suggestion.sentences
                )
                for review, model in made
            )
        right |= {review.pk: right[model.pk] for review, model in made}
    return right


@transaction.atomic
def _code(
    manager: Member, coders: list[Member], right: dict[int, list[Clause]], chance: random.Random
) -> int:
    version = manager.study.scheme_version
    codings = [
        Coding(
            review_id=id,
            coder=coder,
            clauses=corpus.with_slips(clauses, chance),
            scheme_version=version,
            seconds=30,
        )
        for id, clauses in right.items()
        for coder in chance.sample(coders, 2)
    ]
    record(codings)
    disputed = [
        each for each in lock(right) if each.stage == Stage.DISPUTED and chance.random() < ADJUDICATED
    ]
    decided = {"method": Gold.Method.ADJUDICATED, "decided_by": manager, "scheme_version": version}
    sources = {id: [coding.pk for coding in pair] for id, pair in zip(right, chunks(codings, 2), strict=True)}
    settle(
        disputed,
        [Gold(review=each, clauses=right[each.pk], sources=sources[each.pk], **decided) for each in disputed],
    )
    return sum(len(coding.clauses) for coding in codings)


def manager() -> dict[str, Any]:
    user = User.objects.get(username="manager")
    return seat_of(user.memberships.get()) | {"token": tokens.issue(user, "Benchmark")}


def coders() -> list[dict[str, Any]]:
    return list(map(seat_of, Member.objects.filter(role=Role.CODER).order_by("pk")))


def pages() -> dict[str, tuple[str, int]]:
    """Each kind of page that the manager's links lead to, and each API list: its address and its queries."""
    manager, user = Member.objects.get(name="manager"), User.objects.get(username="manager")
    client = Client(
        SERVER_NAME="localhost", headers={"Authorization": f"Bearer {tokens.issue(user, 'Benchmark')}"}
    )
    client.force_login(user)
    crawled = crawl(client, manager.study).items()
    addresses = {name: address for name, (address, response) in crawled if "html" in response["Content-Type"]}
    addresses |= {
        name: f"{reverse(page, args=[manager.study_id])}?{query}" for name, (page, query) in FURTHER.items()
    }
    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items():
        is_list = any(each["name"] == "cursor" for each in methods.get("get", {}).get("parameters", ()))
        if is_list and "{" not in (address := path.replace("{study_id}", str(manager.study_id))):
            addresses[f"API {path.split('/')[-2]}"] = address
    found = {}
    for name, address in addresses.items():
        with CaptureQueriesContext(connection) as queries:
            client.get(address, follow=True)
        found[name] = address, len(queries)
    return found
