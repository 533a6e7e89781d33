from collections import Counter

import pytest
from django.db import connection
from django.urls import reverse

from annotation.batches import actions
from annotation.batches.actions import Draw, change, close, draw_batch
from annotation.coding.claims import claim
from annotation.errors import Forbidden, Refusal
from annotation.models import Batch, Review, Stage
from tests.making import add_reviews
from tests.routing.working import ids, numbered, work

FORM = {"name": "Pilot", "coders": 2, "overlap_percent": 100, "unassisted_percent": 20, "seed": 1}


def sample(manager, size=None, by="", **fields):
    return draw_batch(
        manager,
        Batch(name=f"Sample {manager.study.batches.count()}", **fields),
        Draw(size, by, take_back=True),
    )


def texts(batch):
    return set(batch.reviews.values_list("text", flat=True))


def test_a_sample_can_be_drawn_after_an_import_has_queued_everything(manager, study, cai, client_of):
    everything = numbered(manager, 30)[0].batch
    begun = ids(work(cai, most=1)) | ids(claim(cai))
    form = FORM | {"size": 10, "take_back": "on"}
    page = client_of(manager).post(reverse("draw_batch", args=[study.pk]), form, follow=True)
    assert "10 of 27 different texts" in page.text
    assert set(everything.reviews.values_list("pk", flat=True)) == begun
    assert Counter(study.reviews.values_list("stage", flat=True)) == {Stage.CODING: 13, Stage.POOL: 17}


def test_a_sample_that_is_too_large_changes_nothing_and_keeps_the_form(manager, study, client_of):
    numbered(manager, 5)
    form = FORM | {"size": 10, "take_back": "on"}
    page = client_of(manager).post(reverse("draw_batch", args=[study.pk]), form)
    assert "Only 5 different reviews" in page.text
    assert 'value="Pilot"' in page.text
    assert study.batches.get().reviews.count() == 5


@pytest.mark.parametrize("size", [None, 8])
def test_coders_work_on_while_a_sample_is_drawn(transactional_db, manager, cai, monkeypatch, size):
    everything, read, begun = numbered(manager, 10)[0].batch, actions._drawn, set()

    def racing(*arguments):
        review_ids = read(*arguments)
        if not begun:
            assert not connection.in_atomic_block
            begun.update(ids(claim(cai)))
            assert begun & set(review_ids)
        return review_ids

    monkeypatch.setattr(actions, "_drawn", racing)
    monkeypatch.setattr(actions, "TAKEN_AT_ONCE", 3)
    assert sample(manager, size).reviews.count() == 8
    everything.refresh_from_db()
    assert (set(everything.reviews.values_list("pk", flat=True)), everything.taken_back) == (begun, 8)


def test_closing_a_batch_from_two_tabs_keeps_its_count(manager):
    batch = numbered(manager, 3)[0].batch
    for copy in [batch, Batch.objects.get(pk=batch.pk)]:
        close(manager, copy)
    assert Batch.objects.get(pk=batch.pk).taken_back == 3


def test_sending_the_form_twice_draws_one_sample(manager, study, client_of):
    numbered(manager, 9)
    for _ in range(2):
        client_of(manager).post(reverse("draw_batch", args=[study.pk]), FORM | {"size": 3, "take_back": "on"})
    assert study.reviews.filter(stage=Stage.CODING).count() == 3


def test_the_same_seed_draws_the_same_sample_wherever_the_reviews_are_imported(manager, outsider):
    numbered(manager, 40)
    numbered(outsider, 20, start=20), numbered(outsider, 20)
    batch = sample(manager, 10, seed=7)
    drawn = texts(batch)
    assert texts(sample(outsider, 10, seed=7)) == drawn
    close(manager, batch)
    assert texts(sample(manager, 10, seed=8)) != drawn


def test_a_repeated_text_is_drawn_once(manager, study):
    close(manager, add_reviews(manager, ["It works.", "IT WORKS!", "No use."])[0].batch)
    assert sample(manager).reviews.count() == 2
    with pytest.raises(Refusal, match="no reviews left"):
        draw_batch(manager, Batch(name="More"), Draw())


@pytest.mark.parametrize(
    ("by", "common", "rare", "names"),
    [
        ("drug", {"drug": "Somnex "}, {"drug": "Calmol"}, ("Somnex", "Calmol")),
        ("condition", {"condition": "Pain"}, {}, ("Pain", "Not given")),
        (
            "rating",
            {"rating": 5, "rating_scale": 5},
            {"rating": 5, "rating_scale": 10},
            ("5 of 5", "5 of 10"),
        ),
    ],
)
def test_a_stratified_batch_records_its_groups(manager, by, common, rare, names):
    numbered(manager, 30, **common), numbered(manager, 10, start=30, **rare)
    batch = sample(manager, 8, by)
    assert batch.details["largest"] == [[names[0], 30, 6], [names[1], 10, 2]]
    assert (batch.method, batch.reviews.filter(**common).count()) == (Batch.Method.STRATIFIED, 6)


def test_a_drug_is_one_group_however_it_is_capitalised_and_equal_groups_need_room(manager):
    for start, drug in enumerate(["ZED", "zed", "Calmol"]):
        numbered(manager, 1, start=start, drug=drug)
    with pytest.raises(Refusal, match="There are 2 groups"):
        draw_batch(manager, Batch(name="Equal"), Draw(1, "drug", equally=True, take_back=True))


def test_stratifying_by_what_the_file_lacks_is_refused(manager):
    numbered(manager, 4)
    with pytest.raises(Refusal, match="do not differ by rating"):
        sample(manager, 2, "rating")


def test_a_share_gets_all_the_coders_and_both_parts_have_unassisted_reviews(manager):
    numbered(manager, 50)
    batch = sample(manager, coders=3, overlap_percent=20)
    kinds = Counter(batch.reviews.values_list("coders_needed", "assisted"))
    assert kinds == {(3, True): 8, (3, False): 2, (1, True): 32, (1, False): 8}


def test_a_new_unassisted_share_spares_reviews_that_someone_has_begun(manager, cai):
    batch = numbered(manager, 10)[0].batch
    begun = ids(claim(cai))
    change(manager, batch, name="Plain", unassisted_percent=100, boundaries_locked=True)
    assert set(batch.reviews.filter(assisted=True).values_list("pk", flat=True)) == begun
    assert claim(cai)[0].review.batch.boundaries_locked


def test_the_lock_cannot_change_once_a_batch_has_codings(manager, cai):
    batch = numbered(manager, 3)[0].batch
    work(cai, most=1)
    with pytest.raises(Refusal, match="lock cannot change"):
        change(manager, batch, name="Locked", unassisted_percent=0, boundaries_locked=True)


def test_closing_a_batch_lets_begun_reviews_be_finished(manager, cai, cleo):
    batch = numbered(manager, 10)[0].batch
    begun = ids(work(cai, most=2)) | ids(claim(cai))
    assert close(manager, batch) == 6
    work(cai)
    assert ids(work(cleo)) == begun
    assert Review.objects.filter(stage=Stage.GOLD).count() == 4


def test_only_a_manager_of_the_study_handles_batches(manager, study, adjudicator, outsider, client_of):
    batch = numbered(manager, 2)[0].batch
    with pytest.raises(Forbidden):
        close(adjudicator, batch)
    assert (
        client_of(outsider).post(reverse("close_batch", args=[outsider.study_id, batch.pk])).status_code
        == 404
    )
