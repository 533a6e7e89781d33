"""Fills and times the study of `benchmarks.refine`. It runs inside that site's Django, and prints JSON."""

import json
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import reverse

from annotation.files.codings import read_codings
from annotation.files.reviews import Record
from annotation.jobs.running import enqueue, run, run_pending
from annotation.models import Gold, Job, Member, Review, Stage, Study, Suggestion
from annotation.scheme import POLARITIES
from annotation.signals import gold_changed
from annotation.studies.actions import create_study
from benchmarks.coding_study import _made_up
from scoring.disagreements.listing import find
from scoring.models.parses import Parse
from scoring.preparation import prepare_reviews
from scoring.refining import versions
from scoring.refining.shelves import Shelves
from scoring.rules.edits import AspectCue, Term

PREVIEW_MS, RESCORING_S = 300, 10
NAMED = ["groggy", "headache", "work", "pain", "not", "the"]
SAMPLED = 40


def fill(clauses: int, labelled: str) -> None:
    """The labelled reviews over and over, each copy with its own row, parse and gold."""
    study = create_study(User.objects.create_superuser("manager"), Study(name="Large", test_percent=0)).study
    records = list(read_codings(Path(labelled)) if labelled else _made_up_records(study))
    rows = []
    for number, record in enumerate(cycle(records)):
        about = {"text": record.text, "drug": record.drug, "condition": record.condition}
        review = Review(study=study, source_id=str(number), stage=Stage.GOLD, prepared=True, **about)
        gold = Gold(
            review=review, clauses=record.clauses, method="imported", scheme_version=study.scheme_version
        )
        rows.append((review.identify(), gold))
        if (clauses := clauses - len(gold.clauses)) <= 0:
            break
    with transaction.atomic():
        reviews, decisions = zip(*rows, strict=True)
        Review.objects.bulk_create(reviews)
        Gold.objects.bulk_create(decisions)
        prepare_reviews(reviews[: len(records)])
        model: Any
        for model in (Parse, Suggestion):
            originals = list(model.objects.order_by("pk").values())
            copies = zip(reviews[len(records) :], cycle(originals))
            model.objects.bulk_create(model(**each | {"review_id": review.pk}) for review, each in copies)
        for review, gold in rows:
            review.gold = gold
        Review.objects.bulk_update(reviews, ["gold"], batch_size=200)
        gold_changed.send(Review, study=study, review_ids=[review.pk for review in reviews])
    _report("first stored scoring, with aspects", [_timed(lambda: run_pending(study))], "s")
    enqueue("preview", study)
    _report("indexing for previews, once, in a worker", [_timed(lambda: run_pending(study))], "s")


def _made_up_records(study: Study) -> Iterator[Record]:
    chance = random.Random(1)
    for number in range(500):
        made = _made_up(study, number, chance)
        clauses = [clause | {"polarity": chance.choice(POLARITIES)} for clause in made.clauses]
        yield Record(text=made.review.text, clauses=clauses)


def previews() -> None:
    """Through the editor's own request, rendering included. No edit is previewed twice."""
    manager = Member.objects.get(name="manager")
    assert manager.user
    study, client = manager.study, Client(SERVER_NAME="localhost")
    client.force_login(manager.user)
    client.get(reverse("study", args=[study.pk]))
    in_hand = dict(zip(("review", "start"), find(study).values_list("review", "start")[0], strict=True))

    def ask(page: str = "preview_rule_edit", **form: object) -> tuple[float, float]:
        def post() -> None:
            response = client.post(reverse(page, args=[study.pk]), {"kind": "term"} | in_hand | form)
            assert response.status_code == 200
            assert b"development" in response.content and b"Scoring all" not in response.content

        return _timed(post)

    _report("preview: a web process's very first (“dizzy”)", [ask(term="dizzy", prior=1)], "ms", PREVIEW_MS)
    shelves = Shelves(study)
    indexes = shelves.indexes(list(shelves.sizes)).values()
    for word in NAMED:
        holding = sum(len(index.holding(word)) for index in indexes)
        times = [ask(term=word, prior=prior) for prior in (1, -0.9, 0.8)]
        _report(f"preview: “{word}”, in {holding:,} clauses", times, "ms", PREVIEW_MS)
    deciders = Counter(
        filter(str.isalpha, find(study).values_list("word", flat=True))
    )  # not idioms or patterns
    drawn = random.Random(1).sample(sorted(deciders.elements()), min(SAMPLED, deciders.total()))
    times = [ask(term=word, prior=0.01 * place) for place, word in enumerate(drawn, 1)]
    _report(f"preview: the deciding word of {len(drawn)} disagreements, median", times, "ms", PREVIEW_MS)
    _report(
        "the same, 95th centile",
        times,
        "ms",
        PREVIEW_MS,
        lambda each: quantiles(each, n=20, method="inclusive")[-1],
    )
    _report(
        "preview: an aspect cue (“refill”)", [ask(kind="cue", term="refill", aspect="cost")], "ms", PREVIEW_MS
    )
    drugs = sorted(set(study.reviews.values_list("drug", flat=True)))
    words = sorted(deciders)
    facts = [Term(word, -0.5, when=(drug,)) for word, drug in zip(cycle(words), drugs * 2, strict=False)]
    versions.add_to_draft(manager, facts)
    run_pending(study)
    times = [ask(term="headache", prior=prior) for prior in (1, 0.9, 0.8)]
    _report(f"preview: “headache”, over {len(facts)} edits for single drugs", times, "ms", PREVIEW_MS)
    _report("what the whole draft would do", [ask("draft_effect") for _ in range(3)], "ms")
    versions.discard_draft(manager)


def rescoring() -> None:
    """From publishing until every disagreement is stored, with one worker."""
    manager = Member.objects.get(name="manager")

    def publish() -> None:
        versions.publish(manager, "")
        while job := Job.objects.filter(kind="score", state=Job.State.QUEUED).first():
            run(job.pk, give_way=False)

    for name, change, limit in [
        ("one word", lambda: versions.add_to_draft(manager, [Term("pain", 0.5)]), RESCORING_S),
        ("another starting point", lambda: versions.start_from(manager, "paper"), RESCORING_S),
        ("an aspect cue", lambda: versions.add_to_draft(manager, [AspectCue("refill", "cost")]), RESCORING_S),
    ]:
        change()
        _report(f"full rescoring, stored: {name}", [_timed(publish)], "s", limit)


def _timed(action: Callable[[], object]) -> tuple[float, float]:
    started, used = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - started, time.process_time() - used


def _report(
    name: str,
    times: list[tuple[float, float]],
    unit: str,
    limit: float | None = None,
    summary: Callable[[tuple[float, ...]], float] = median,
) -> None:
    clock, cpu = (summary(each) * (1000 if unit == "ms" else 1) for each in zip(*times, strict=True))
    figure = {
        "name": name,
        "value": clock,
        "unit": unit,
        "at_most": limit,
        "note": f"{cpu:.1f} {unit} of CPU",
    }
    print(json.dumps(figure), flush=True)
