import random

import pytest
from django.urls import reverse
from msgspec.structs import replace

from annotation import presets
from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.coding.waiting import why_empty
from annotation.errors import Refusal
from annotation.gold import examples
from annotation.gold.deciding import reopen
from annotation.models import Assignment, Batch, Mark, Review
from annotation.training import actions
from annotation.training.marking import compare, percent, points
from annotation.training.rounds import checks_for
from tests.imports.files import add_codings_file, line
from tests.making import clauses_of, code
from tests.routing.working import fresh, ids, numbered, reading, skip, submit, work

RIGHT = ("effectiveness positive", "side_effects negative")
WRONG = ("cost neutral", "side_effects negative")


@pytest.fixture
def gold(manager, adjudicator):
    reviews = numbered(manager, 3)
    for review in reviews:
        code(manager, review, reading(review, *RIGHT)), code(adjudicator, review, reading(review, *RIGHT))
    return reviews


@pytest.fixture
def real(manager, gold):
    return numbered(manager, 20, start=10)


def set_up(manager, reviews=2, needed=80, checks=0):
    actions.set_up(manager, training_reviews=reviews, pass_percent=needed, check_percent=checks)


def standing(reviews):
    rows = Review.objects.filter(pk__in=[review.pk for review in reviews]).order_by("pk")
    return list(rows.values_list("stage", "gold", "gold_stale")), Assignment.objects.counted().count()


def test_training_comes_one_review_at_a_time_and_a_pass_opens_real_work(manager, cai, real):
    set_up(manager)
    assert [each.purpose for each in claim(fresh(cai))] == ["training"]
    assert [each.purpose for each in work(cai, *RIGHT, most=3)] == ["training", "training", "work"]
    assert list(cai.rounds.values_list("percent", "passed")) == [(100, True)]


def test_a_coder_who_fails_can_try_again_even_once_the_gold_runs_out(manager, study, cai, real, client_of):
    set_up(manager)
    first = ids(work(cai, *WRONG))
    assert why_empty(fresh(cai)).reason == "You scored 50%, and this study asks for 80%."
    client_of(cai).post(reverse("my_training", args=[study.pk]))
    second = work(cai, *RIGHT, most=2)
    assert [each.review_id in first for each in second] == [False, True]
    assert list(cai.rounds.order_by("pk").values_list("passed", flat=True)) == [False, True]
    assert claim(fresh(cai))[0].purpose == "work"


def test_training_changes_neither_gold_nor_agreement(manager, cai, gold, real):
    before = standing(gold)
    set_up(manager, reviews=10)
    assert len(work(cai, *WRONG)) == 3
    assert standing(gold) == before


def test_feedback_comes_only_after_the_answer_and_explains_the_mistake(manager, study, cai, real, client_of):
    set_up(manager)
    (assignment,) = claim(fresh(cai))
    url = reverse("training_feedback", args=[study.pk, assignment.review_id])
    assert client_of(cai).get(url).status_code == 302
    submit(assignment, *WRONG)
    page = client_of(cai).get(url).text
    assert "You matched the gold on 1 of 2 clauses" in page
    assert "Does the drug do its job" in page


def test_a_coder_fails_tries_again_and_passes_with_the_keyboard(
    transactional_db, manager, study, cai, gold, real, page_of
):
    study.reviews.filter(pk__in=[review.pk for review in gold[1:]]).update(prepared=False)
    set_up(manager)
    page = page_of(cai)
    page.goto(reverse("code", args=[study.pk]))
    for keys, outcome in [("p2p2", "Try another round"), ("e3s1", "Start coding")]:
        page.locator(".chip.blank").first.wait_for()
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
        page.get_by_text(outcome).press("Enter")
    page.locator(".clause").first.wait_for()
    assert list(cai.rounds.order_by("pk").values_list("percent", flat=True)) == [0, 100]
    assert [each.purpose for each in claim(fresh(cai))] == ["work", "work"]


def test_hidden_checks_look_like_work_and_count_for_nothing(manager, study, cai, gold, real, client_of):
    set_up(manager, reviews=0, checks=50)
    gold_before, counted_before = standing(gold)
    random.seed(1)
    done = work(cai, *WRONG)
    checks = [each for each in done if each.purpose == "check"]
    assert (ids(checks), len(done)) == ({review.pk for review in gold}, 23)
    assert standing(gold) == (gold_before, counted_before + 20)

    client = client_of(cai)
    assert client.get(reverse("training_feedback", args=[study.pk, checks[0].review_id])).status_code == 302
    listed = client.get(reverse("my_codings", args=[study.pk])).text
    assert all(reverse("revise", args=[study.pk, each.pk]) in listed for each in done)
    assert "50% <span" in client_of(manager).get(reverse("training", args=[study.pk])).text


@pytest.mark.parametrize("options", [{"boundaries_locked": True}, {"unassisted_percent": 100}])
def test_no_check_is_given_that_would_stand_out_from_its_batch(manager, cai, gold, options):
    numbered(manager, 10, start=10, batch=Batch(name="Different", **options))
    set_up(manager, reviews=0, checks=50)
    random.seed(1)
    while held := claim(fresh(cai)):
        assert held[0].purpose == "work"
        skip(held[0])


def test_no_check_is_given_when_there_is_no_real_work_to_hide_it_in(manager, cai, gold):
    set_up(manager, reviews=0, checks=50)
    assert not any(claim(fresh(cai)) for _ in range(10))


def test_coders_already_at_work_carry_on_until_they_are_sent_to_training(manager, cai, real):
    work(cai, most=1)
    set_up(manager)
    assert not fresh(cai).in_training
    actions.retrain(manager, fresh(cai))
    assert [each.purpose for each in work(cai, *WRONG)] == ["work", "training", "training"]
    actions.excuse(manager, fresh(cai))
    assert claim(fresh(cai))[0].purpose == "work"


def test_gold_that_is_withdrawn_mid_round_does_not_trap_the_coder(manager, cai, real):
    set_up(manager, reviews=3)
    (assignment,) = claim(fresh(cai))
    reopen(manager, assignment.review_id, "The second clause looks wrong.")
    assert [each.purpose for each in work(cai, *RIGHT, most=4)] == ["training"] * 3 + ["work"]
    assert Mark.objects.count() == 2


def test_training_needs_gold(manager):
    with pytest.raises(Refusal, match="none ready"):
        set_up(manager)


def marked(given, gold, scheme=presets.DEFAULT, locked=False):
    return points(compare(given, gold, scheme, locked=locked))


def test_right_suggestions_do_not_make_up_for_one_polarity_throughout():
    gold = clauses_of("Good |but dear |and slow.", "overall positive", "cost negative", "overall negative")
    assert percent([marked([clause | {"polarity": "positive"} for clause in gold], gold)]) == 33


def test_a_missed_boundary_costs_a_point_unless_it_was_locked():
    gold, merged = (
        clauses_of("Good |but dear.", "overall positive", "cost negative"),
        clauses_of("Good but dear.", "overall positive"),
    )
    assert [percent([marked(merged, gold, locked=locked)]) for locked in (False, True)] == [0, 50]


def test_a_label_that_can_no_longer_be_chosen_is_not_held_against_anyone():
    labels = tuple(replace(label, retired=label.value == "cost") for label in presets.ASPECT.labels)
    scheme = replace(presets.DEFAULT, questions=(replace(presets.ASPECT, labels=labels), presets.POLARITY))
    given, gold = clauses_of("Dear.", "overall negative"), clauses_of("Dear.", "cost negative")
    assert percent([marked(given, gold, scheme)]) == 100


def test_the_page_says_who_can_get_no_hidden_check(manager, study, cai, cleo, gold, real, client_of):
    def notices():
        unchecked = client_of(manager).get(reverse("training", args=[study.pk])).context["unchecked"]
        return [(batch.name, names) for batch, names in unchecked]

    numbered(manager, 2, start=50, batch=Batch(name="Locked", boundaries_locked=True))
    assert notices() == []
    set_up(manager, reviews=0, checks=10)
    assert notices() == [("Locked", ["cai", "cleo"])]
    expose(cai, [review.text_key for review in gold])
    assert notices() == [("Batch", ["cai"]), ("Locked", ["cai", "cleo"])]


def test_imported_gold_can_hide_among_reviews_that_were_begun_elsewhere(manager, study, cai):
    add_codings_file(manager, line(marked="Fine."), as_gold=True)
    add_codings_file(manager, line())
    study.reviews.update(prepared=True)
    assert [review.text for review in checks_for(cai, study.batches.latest("pk"))] == ["Fine."]


def test_a_training_review_that_becomes_an_example_is_replaced(manager, study, cai, real):
    set_up(manager)
    study.reviews.update(split="development")
    (first,) = claim(fresh(cai))
    examples.add(manager, first.review_id, 0, 8)
    (second,) = claim(fresh(cai))
    assert second != first


def test_a_coder_with_no_gold_left_is_not_sent_to_training(manager, study, cai, gold, real, client_of):
    work(cai, most=1)
    set_up(manager)
    expose(cai, [review.text_key for review in gold])
    page = client_of(manager).post(reverse("retrain_coder", args=[study.pk, cai.pk]), follow=True)
    assert (page.status_code, "nothing to train on" in page.text, fresh(cai).trained) == (200, True, True)


def test_the_overview_follows_a_failed_round(manager, study, cai, real, client_of):
    set_up(manager)
    assert "Begin with training" in client_of(cai).get(study.get_absolute_url()).text
    work(cai, *WRONG)
    assert "Training is not passed yet" in client_of(cai).get(study.get_absolute_url()).text
