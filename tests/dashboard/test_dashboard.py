from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from annotation.batches.actions import close
from annotation.batches.standing import queue_of
from annotation.coding.claims import claim
from annotation.dashboard.coders import coders
from annotation.dashboard.habits import habits
from annotation.dashboard.pace import pace
from annotation.dashboard.suggestions import accuracy
from annotation.models import Batch, Coding, Split
from annotation.studies.progress import Progress
from annotation.training.actions import set_up
from tests.gold.making import coded
from tests.making import MIXED, add_review, clauses_of, code
from tests.routing.working import numbered, skip, work


def pace_of(study):
    return pace(study, queue_of(study).free_seats)


def test_ten_reviews_with_only_suggestions_are_none_of_ten_done(manager, study, client_of):
    numbered(manager, 10)
    client = client_of(manager)
    assert "0 <small>of 10</small>" in client.get(reverse("dashboard", args=[study.pk])).text
    assert "0 of 10" in client.get(reverse("batches", args=[study.pk])).text
    assert (pace_of(study).remaining, pace_of(study).finish) == (20, None)


def test_the_finish_follows_the_pace_since_work_began(manager, study, cai):
    numbered(manager, 10)
    work(cai, most=4)
    Coding.objects.update(created_at=timezone.now() - timedelta(days=2))
    work(cai, most=2)
    found = pace_of(study)
    assert [count for _, count in found.days[-4:]] == [0, 4, 0, 2]
    assert (found.per_day, found.remaining) == (2, 14)
    assert found.finish == timezone.localdate() + timedelta(days=7)


def test_each_coder_has_their_counts_and_time(manager, study, cai, cleo):
    numbered(manager, 10)
    work(cai, most=3), skip(claim(cai)[0])
    busy, idle = coders(study, habits.work(study, {}))
    assert (busy.states["submitted"], busy.states["skipped"], busy.holding) == (3, 1, 1)
    assert [each.habits["seconds_per_clause"] for each in (busy, idle)] == [5, None]


def test_changes_to_suggestions_are_counted_on_assisted_reviews_only(manager, study, cai):
    code(cai, add_review(manager, source_id="1"), clauses_of(MIXED, "overall positive", "cost negative"))
    code(cai, add_review(manager, source_id="2"), clauses_of(MIXED.replace("|", "")))
    plain = add_review(manager, source_id="3", batch=Batch(name="Plain", unassisted_percent=100))
    code(cai, plain, clauses_of(MIXED, "cost positive", "cost negative"))
    (coder,) = coders(study, habits.work(study, {}))
    assert (coder.habits["recut_share"], coder.habits["relabelled_share"]) == (0.5, 0.5)


def test_training_and_revisions_are_not_progress(manager, study, adjudicator, cai):
    (review,) = numbered(manager, 1)
    work(manager), work(adjudicator)
    code(manager, review, review.codings.first().clauses)
    set_up(manager, training_reviews=1, pass_percent=0, check_percent=0)
    assert len(work(cai)) == 1
    assert pace_of(study).days[-1][1] == 2
    assert {each.member.name: each.states["submitted"] for each in coders(study, habits.work(study, {}))} == {
        "ada": 1,
        "cai": 0,
        "mia": 1,
    }


def test_suggestions_are_scored_against_gold_for_each_kind_apart(manager, study, cai, cleo, client_of):
    def agreed(clauses, **fields):
        coded(manager, {cai: clauses, cleo: clauses}, **fields)

    accepted, merged = clauses_of(MIXED), clauses_of(MIXED.replace("|", ""))
    agreed(accepted)
    agreed(merged, split=Split.TEST)
    coded(manager, {cai: accepted, cleo: merged})
    for clauses in [merged, clauses_of(MIXED, "overall neutral", "cost neutral")]:
        agreed(clauses, batch=Batch(name="Plain", unassisted_percent=100))
    assert [
        (row.kind, row.reviews, row.awaiting, round(row.boundaries["f1"].value, 2), row.aspects.value)
        for row in accuracy(study)
    ] == [("With suggestions", 1, 1, 1, 1), ("Without suggestions", 2, 0, 0.67, 0.5)]
    assert "of 2 clauses" in client_of(manager).get(reverse("suggestion_accuracy", args=[study.pk])).text


def test_the_whole_counts_reviews_in_and_out_of_batches(manager, outsider, study, cai, cleo, client_of):
    numbered(manager, 3), numbered(manager, 2, start=3), numbered(outsider, 4)
    work(cai, most=1), work(cleo, most=1)
    close(manager, study.batches.last())
    shown = client_of(manager).get(reverse("dashboard", args=[study.pk])).context["progress"]
    assert shown == Progress(pool=2, coding=2, gold=1)
