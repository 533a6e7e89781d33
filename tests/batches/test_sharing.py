from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.urls import reverse
from django.utils import timezone

from annotation.batches.actions import Draw, close, draw_batch
from annotation.batches.sharing import keep_overlap, reassign, share_out
from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.coding.waiting import why_empty
from annotation.members.actions import remove
from annotation.models import Assignment, Batch, Review, Stage
from tests.imports.files import add_codings_file
from tests.making import add_member
from tests.routing.working import ids, numbered, reading, skip, work


@pytest.fixture
def team(study, cai, cleo):
    return [cai, cleo, add_member(study, "cy"), add_member(study, "col")]


@pytest.fixture
def batch(manager, team):
    batch = numbered(manager, 12)[0].batch
    share_out(manager, batch, team)
    return batch


def stages():
    return Counter(Review.objects.values_list("stage", flat=True))


def test_every_pair_overlaps_though_each_coder_finishes_before_the_next_begins(batch, team):
    done = [ids(work(coder)) for coder in team]
    assert [len(first & second) for first, second in combinations(done, 2)] == [2] * 6
    assert stages() == {Stage.GOLD: 12}


def test_a_new_sample_is_shared_among_the_coders_by_default(manager, study, team, client_of):
    numbered(manager, 12)
    client, url = client_of(manager), reverse("draw_batch", args=[study.pk])
    form = client.get(url).context["form"]
    client.post(url, {field.name: field.value() for field in form if field.value()})
    assert [coder.assignments.filter(state="reserved").count() for coder in team] == [6] * 4


def test_every_pair_overlaps_with_no_set_up_and_the_rest_is_for_anyone(manager, study, team, monkeypatch):
    monkeypatch.setattr("annotation.batches.sharing.REVIEWS_A_PAIR", 1)
    numbered(manager, 14)
    keep_overlap(manager)
    team.append(add_member(study, "cass"))
    keep_overlap(team[-1])
    assert study.reviews.filter(open_seats=2).count() == 4
    done = [ids(work(coder)) for coder in team]
    assert all(first & second for first, second in combinations(done, 2))
    assert stages() == {Stage.GOLD: 14}


def test_nothing_is_kept_for_a_team_that_codes_everything(manager, cai, cleo):
    numbered(manager, 3)
    keep_overlap(manager)
    assert not Assignment.objects.exists()


def test_a_managers_own_sharing_stands_when_someone_joins(manager, study, team, client_of):
    batch = numbered(manager, 3)[0].batch
    client_of(manager).post(
        reverse("share_batch", args=[study.pk, batch.pk]), {"team": [team[0].pk, team[1].pk]}
    )
    keep_overlap(add_member(study, "cass"))
    assert [coder.assignments.count() for coder in team] == [3, 3, 0, 0]


def test_a_sample_is_kept_for_those_ticked_even_if_they_are_just_enough(manager, team):
    numbered(manager, 3)
    draw_batch(manager, Batch(name="Pilot"), Draw(take_back=True), team[:2])
    assert [coder.assignments.count() for coder in team] == [3, 3, 0, 0]


@pytest.mark.parametrize(("as_gold", "still_kept"), [(False, 1), (True, 0)])
def test_a_kept_seat_that_a_file_fills_is_no_longer_kept(manager, batch, as_gold, still_kept):
    review = batch.reviews.first()
    add_codings_file(manager, {"text": review.text, "clauses": reading(review)}, as_gold=as_gold)
    assert review.assignments.filter(state="reserved").count() == still_kept
    assert Review.objects.get(pk=review.pk).assisted is None


def test_a_coder_who_has_done_their_share_is_told_so(batch, cai):
    assert len(work(cai)) == 6
    assert why_empty(cai).title == "The rest are kept for others"


@pytest.mark.parametrize("cause", ["leaves", "stays away", "sees the labels", "skips", "is reassigned"])
def test_no_review_is_stranded_when_a_coder(manager, batch, team, cause):
    absent, *others = team
    if cause == "leaves":
        remove(manager, absent)
    elif cause == "stays away":
        absent.assignments.update(expires_at=timezone.now() - timedelta(days=1))
    elif cause == "sees the labels":
        expose(absent, batch.reviews.values_list("text_key", flat=True))
    elif cause == "skips":
        while held := claim(absent):
            skip(held[0])
    else:
        reassign(manager, absent.assignments.all())
    for coder in others:
        work(coder)
    assert stages() == {Stage.GOLD: 12}


def test_working_keeps_a_share_from_lapsing(batch, cai):
    cai.assignments.update(expires_at=timezone.now() + timedelta(days=2))
    claim(cai)
    soon = timezone.now() + timedelta(days=13)
    assert cai.assignments.filter(state="reserved", expires_at__gt=soon).count() == 4


def test_sharing_among_nobody_or_closing_frees_the_seats(manager, batch, team):
    share_out(manager, batch, [])
    assert set(batch.reviews.values_list("open_seats", flat=True)) == {2}
    share_out(manager, batch, team[:3])
    assert close(manager, batch) == 12
    assert not Assignment.objects.exists()


def test_claims_and_skips_can_be_handed_to_one_person(manager, study, cai, cleo, client_of):
    numbered(manager, 30)
    work(cai, most=5)
    skip(claim(cai)[0]), claim(cai)
    moved = ids(cai.assignments.exclude(state="submitted"))
    form = {"states": ["claimed", "skipped"], "to": cleo.pk}
    page = client_of(manager).post(reverse("reassign", args=[study.pk, cai.pk]), form, follow=True)
    assert "Kept for cleo: 3." in page.text
    assert ids(work(cleo, most=3)) == moved
    assert cai.codings.count() == 5


def test_a_review_that_everyone_skipped_can_be_offered_again(manager, study, cai, cleo, client_of):
    (review,) = numbered(manager, 1)
    skip(claim(cai)[0]), skip(claim(cleo)[0])
    assert stages() == {Stage.SKIPPED: 1}
    client_of(manager).post(reverse("undo_skips", args=[study.pk, review.pk]))
    work(cai), work(cleo)
    assert stages() == {Stage.GOLD: 1}
