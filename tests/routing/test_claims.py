from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.batches.actions import close
from annotation.coding.blindness import expose
from annotation.coding.claims import claim, claim_beside_others, release
from annotation.coding.waiting import why_empty
from annotation.members.actions import remove
from annotation.models import Assignment, Policy, Stage
from tests.making import add_member
from tests.routing.working import fresh, ids, numbered, skip, submit, work


def at_once(action, coders):
    barrier = Barrier(len(coders))

    def run(coder):
        try:
            barrier.wait()
            return action(fresh(coder))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(coders)) as pool:
        return list(pool.map(run, coders))


@transaction.atomic
def save_and_claim(assignment):
    submit(assignment)
    return claim_beside_others(fresh(assignment.coder))


def an_hour_passes():
    Assignment.objects.filter(state="claimed").update(expires_at=timezone.now() - timedelta(minutes=30))


@pytest.mark.django_db(transaction=True)
def test_of_eight_coders_who_claim_at_once_two_get_the_review(manager, study):
    (review,) = numbered(manager, 1)
    claims = at_once(claim, [add_member(study, f"coder{number}") for number in range(8)])
    assert sorted(map(len, claims)) == [0] * 6 + [1] * 2
    assert review.assignments.count() == 2


@pytest.mark.django_db(transaction=True)
def test_two_tabs_of_one_coder_hold_the_same_two_reviews(manager, cai):
    numbered(manager, 6)
    first, second = at_once(claim, [cai, cai])
    assert ids(first) == ids(second) == ids(cai.assignments.all())
    assert len(first) == 2


@pytest.mark.django_db(transaction=True)
def test_coders_who_race_through_a_batch_give_each_review_exactly_two_codings(manager, study):
    reviews = numbered(manager, 40)
    coders = [add_member(study, f"coder{number}") for number in range(5)]

    def race(coder):
        held = claim(coder)
        while held:
            held = save_and_claim(held[0]) or claim(coder)

    at_once(race, [*coders, coders[0]])  # one has two tabs
    assert [review.codings.count() for review in reviews] == [2] * 40
    assert set(study.reviews.values_list("stage", "open_seats")) == {(Stage.GOLD, 0)}


@pytest.mark.skipif(connection.vendor == "sqlite", reason="one transaction at a time")
@pytest.mark.django_db(transaction=True)
def test_a_save_in_progress_holds_up_no_other_coder(manager, study, cai, cleo):
    numbered(manager, 6)
    (first, _), (_, second) = claim(cai), claim(cleo)

    def impatiently(_):
        connection.cursor().execute("SET lock_timeout = '5s'")
        return save_and_claim(second)

    with transaction.atomic():
        cais = save_and_claim(first)
        [cleos] = at_once(impatiently, [cleo])
    assert len(cais) == len(cleos) == 2
    for review in study.reviews.all():
        assert review.open_seats + review.assignments.count() == 2


def test_when_one_coder_has_finished_the_second_is_still_offered_everything(manager, cai, cleo):
    everything = {review.pk for review in numbered(manager, 12) + numbered(manager, 5, start=12)}
    assert ids(work(cai)) == everything
    assert why_empty(cai).title == "You have done all that you can"
    assert ids(work(cleo)) == everything
    assert why_empty(cleo).title == "All done"


def test_older_batches_come_first(manager, cai):
    older, _ = numbered(manager, 4), numbered(manager, 4, start=4)
    assert ids(work(cai, most=4)) == {review.pk for review in older}


def test_a_claim_expires_and_meanwhile_the_queue_says_why_it_is_empty(manager, adjudicator, cai, cleo):
    (review,) = numbered(manager, 1)
    claim(cai), claim(adjudicator)
    assert claim(cleo) == []
    empty = why_empty(cleo)
    assert (empty.title, empty.wait) == ("Other coders hold the rest", True)
    an_hour_passes()
    assert ids(claim(cleo)) == {review.pk}


def test_a_coder_who_comes_back_keeps_claims_that_nobody_took(manager, cai):
    numbered(manager, 5)
    held = claim(cai)
    an_hour_passes()
    again = claim(cai)
    assert again == held
    assert all(each.expires_at > timezone.now() for each in again)


def test_a_seat_that_comes_free_behind_a_coder_is_not_stranded(manager, adjudicator, cai, cleo):
    numbered(manager, 10)
    first = ids(claim(cleo))
    claim(adjudicator)
    assert not ids(work(cai, most=3)) & first
    release(cleo.assignments.all())
    assert ids(work(cai)) >= first


def test_a_skipped_review_goes_to_someone_else(manager, cai, cleo):
    (review,) = numbered(manager, 1)
    skip(claim(cai)[0])
    assert claim(cai) == []
    assert ids(claim(cleo)) == {review.pk}


def test_a_tie_goes_to_a_further_coder(manager, study, adjudicator, cai, cleo):
    study.policy = Policy.TIE_BREAK
    study.save()
    (review,) = numbered(manager, 1)
    work(cai), work(cleo, "cost negative", "cost negative")
    assert ids(claim(adjudicator)) == {review.pk}


def test_a_member_who_leaves_keeps_their_codings_and_frees_their_claims(manager, cai, cleo):
    reviews = numbered(manager, 3)
    work(cai, most=1), claim(cai)
    remove(manager, cai)
    assert cai.codings.count() == 1
    work(cleo), work(manager)
    assert {review.stage for review in reviews[0].batch.reviews.all()} == {Stage.GOLD}


def test_nobody_is_given_a_review_whose_labels_they_have_seen(manager, cai):
    seen, unseen = numbered(manager, 2)
    expose(cai, [seen.text_key])
    assert ids(work(cai)) == {unseen.pk}
    assert why_empty(cai).title == "You have seen the rest"


def test_an_empty_queue_tells_a_manager_what_to_do_and_a_coder_whom_to_ask(manager, study, cai):
    assert why_empty(manager).link_name == "import"
    assert "manager" in why_empty(cai).reason
    (review,) = numbered(manager, 1)
    study.reviews.update(prepared=False)
    assert claim(cai) == []
    assert why_empty(cai)[::2] == ("The reviews are being prepared", True, "")
    close(manager, review.batch)
    assert why_empty(manager).link_name == "batches"


def test_another_studys_reviews_and_claims_are_left_alone(manager, outsider, cai):
    numbered(outsider, 2)
    theirs = claim(outsider)
    an_hour_passes()
    assert claim(cai) == []
    assert list(outsider.assignments.filter(state="claimed").order_by("pk")) == theirs


def test_topping_up_takes_few_queries(manager, cai):
    numbered(manager, 8)
    work(cai, most=2)
    with CaptureQueriesContext(connection) as queries:
        claim(cai)
    assert len(queries) <= 9
