"""Fills and times a study for the managing benchmark. It runs inside that site's Django."""

import json
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import reverse

from annotation.batches.actions import Draw, draw_batch
from annotation.batches.sharing import keep_overlap, share_out
from annotation.chunks import chunks
from annotation.coding.claims import claim
from annotation.coding.recording import record
from annotation.coding.waiting import why_empty
from annotation.jobs.running import finish
from annotation.models import Batch, Member, Suggestion
from benchmarks import coding_study

AHEAD = 0.05  # the share of the study by which one coder leads


def fill(size: int) -> None:
    coding_study.fill(size)
    leader = Member.objects.get(name="one")
    leader.study.members.create(user=User.objects.create_user("three"), name="three")
    waiting = Suggestion.objects.filter(review__open_seats=2).order_by("review__key")
    for chunk in chunks(waiting[: int(size * AHEAD)]):
        record([coding_study._coding(leader, suggestion, "positive") for suggestion in chunk])


def measure() -> None:
    """Prints each median on a line. It leaves the study as it found it."""
    members = {member.name: member for member in Member.objects.select_related("study")}
    manager, team = members.pop("manager"), list(members.values())
    with transaction.atomic():
        for name, which in [("one", "far ahead"), ("two", "behind")]:
            _time(f"first claim of the day, {which}", partial(claim, members[name]), 1)
            _time(
                f"next claim, {which}",
                partial(claim, members[name]),
                100,
                partial(_finish_one, members[name]),
            )
        _time("why a queue is empty", partial(why_empty, members["one"]))
        _pages(manager, members["one"])
        batch = manager.study.batches.get()
        _time("keep a few for each pair", partial(keep_overlap, manager), 1)
        _time("share out the batch", partial(share_out, manager, batch, team), 1)
        draw = partial(draw_batch, manager, Batch(name="Sample"), Draw(1000, take_back=True), team)
        _time("take it back and draw 1,000", draw, 1)
        transaction.set_rollback(True)


def _finish_one(coder: Member) -> None:
    suggestion = claim(coder)[0].review.suggestion
    record([coding_study._coding(coder, suggestion, "positive")])


def _pages(manager: Member, coder: Member) -> None:
    assert manager.user
    study, client = manager.study, Client(SERVER_NAME="localhost")
    client.force_login(manager.user)

    def load(name: str, *arguments: int, **query: str | int) -> None:
        assert client.get(reverse(name, args=[study.pk, *arguments]), query).status_code == 200

    following = ["study", "dashboard", "reviews", "disagreements", "export"]
    for name in [*following, "members", "batches", "draw_batch", "training", "codebook", "edit_codebook"]:
        _time(f"page {name}", partial(load, name))
    _time("suggestions against gold", partial(load, "suggestion_accuracy"))
    _time("page adjudication", partial(load, "adjudication"))
    _time("page batch", partial(load, "batch", study.batches.get().pk))
    _time("page review", partial(load, "review", coder.codings.earliest("pk").review_id))
    _time("reviews, last page", partial(load, "reviews", page=10**6))
    _time("reviews, by stage", partial(load, "reviews", stage="disputed"))
    _time("reviews, by batch", partial(load, "reviews", batch=study.batches.get().pk))
    _time("reviews, by coder", partial(load, "reviews", coder=coder.pk))
    _time("reviews, searched before a worker has indexed them", partial(load, "reviews", q="mouth 17"))
    finish(study.jobs.filter(kind="index"))
    _time("reviews, searched", partial(load, "reviews", q="mouth 17"))


def _time(
    name: str, action: Callable[[], object], times: int = 5, before: Callable[[], None] = lambda: None
) -> None:
    clock, cpu = [], []
    for _ in range(times):
        before()
        started, used = time.perf_counter(), time.process_time()
        action()
        clock.append(time.perf_counter() - started)
        cpu.append(time.process_time() - used)
    print(json.dumps([name, 1000 * median(clock), 1000 * median(cpu)]), flush=True)
