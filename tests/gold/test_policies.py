import pytest

from annotation.coding.claims import claim
from annotation.gold import queue
from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Gold, Policy, Stage
from tests.gold.making import OTHER_READING, READING, THIRD_READING, bare, coded, configure, decide
from tests.making import add_reviews, clauses_of, code


def test_by_default_two_of_three_are_not_enough(manager, cai, cleo, cora):
    configure(manager, coders_per_review=3)
    assert coded(manager, {cai: READING, cleo: READING, cora: OTHER_READING}).stage == Stage.DISPUTED


def test_majority_gold_says_how_each_clause_was_decided(manager, cai, cleo, cora):
    configure(manager, coders_per_review=3, policy=Policy.MAJORITY)
    review = coded(manager, {cai: READING, cleo: OTHER_READING, cora: READING})
    ids = list(review.codings.order_by("pk").values_list("pk", flat=True))
    assert (review.gold.method, bare(review.gold.clauses)) == (Gold.Method.MAJORITY, READING)
    assert [clause["meta"] for clause in review.gold.clauses] == [
        {"decision": "unanimous", "decided_by": None, "codings": ids, "agreeing": ids},
        {"decision": "majority", "decided_by": None, "codings": ids, "agreeing": [ids[0], ids[2]]},
    ]


def test_a_review_is_gold_only_when_all_its_clauses_are(manager, cai, cleo, cora):
    configure(manager, coders_per_review=3, policy=Policy.MAJORITY)
    review = coded(manager, {cai: READING, cleo: OTHER_READING, cora: THIRD_READING})
    assert (review.stage, review.gold) == (Stage.DISPUTED, None)


def test_a_coders_note_stays_out_of_the_gold(manager, cai, cleo):
    noted = [READING[0] | {"meta": {"note": "My aunt takes this"}}, READING[1]]
    assert "aunt" not in str(coded(manager, {cai: noted, cleo: READING}).gold.clauses)


@pytest.mark.parametrize(("third", "stage"), [(READING, Stage.GOLD), (THIRD_READING, Stage.DISPUTED)])
def test_a_tie_goes_to_one_further_coder(manager, adjudicator, cai, cleo, cora, third, stage):
    configure(manager, policy=Policy.TIE_BREAK)
    review = coded(manager, {cai: READING, cleo: OTHER_READING})
    assert (review.stage, review.open_seats) == (Stage.DISPUTED, 1)
    assert not queue.adjudicable(adjudicator)
    assert [each.review for each in claim(cora)] == [review]
    assert claim(manager) == []
    code(cora, review, third)
    assert (review.stage, review.open_seats) == (stage, 0)
    assert queue.adjudicable(adjudicator).exists() == (stage == Stage.DISPUTED)


def test_a_tie_that_nobody_can_code_may_be_adjudicated(manager, adjudicator, cai, cleo):
    configure(manager, policy=Policy.TIE_BREAK)
    review = coded(manager, {cai: READING, cleo: OTHER_READING})
    assert queue.following(adjudicator, queue.Filters(ties=True)) == review.pk
    decide(adjudicator, review, READING)
    assert (review.stage, review.open_seats) == (Stage.GOLD, 0)


def test_a_tie_that_further_coders_skip_goes_to_the_adjudicator(manager, adjudicator, cai, cleo, cora):
    configure(manager, policy=Policy.TIE_BREAK)
    review = coded(manager, {cai: READING, cleo: OTHER_READING})
    for coder in (cora, manager):
        review.assignments.create(coder=coder, state=Assignment.State.SKIPPED)
    settle(lock([review.pk]))
    assert list(queue.adjudicable(adjudicator)) == [review]


@pytest.mark.parametrize("policy", Policy)
def test_one_coding_is_gold_only_for_someone_working_alone(manager, cai, policy):
    configure(manager, coders_per_review=1, policy=policy)
    review = coded(manager, {cai: READING})
    assert (review.stage, review.open_seats) == (Stage.GOLD if policy == Policy.SINGLE else Stage.DISPUTED, 0)


def test_a_checked_coding_is_the_adjudicators_decision(manager, adjudicator, cai):
    configure(manager, coders_per_review=1, policy=Policy.CHECKED)
    gold = decide(adjudicator, coded(manager, {cai: READING}), READING)
    assert {clause["meta"]["decision"] for clause in gold.clauses} == {"adjudicated"}


def test_settling_many_reviews_takes_no_more_queries_than_a_few(manager, django_assert_max_num_queries):
    reviews = add_reviews(manager, [f"Review {number}" for number in range(60)])
    decisions = [
        Gold(
            review=review,
            clauses=clauses_of(review.text),
            method=Gold.Method.IMPORTED,
            decided_by=manager,
            scheme_version=manager.study.scheme_version,
        )
        for review in reviews
    ]
    with django_assert_max_num_queries(14):
        settle(lock([review.pk for review in reviews]), decisions)
    assert [each.gold for each in manager.study.reviews.order_by("pk")] == decisions
