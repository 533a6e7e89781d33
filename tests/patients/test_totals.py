import random

import pytest

from scoring.patients.topics import Said
from scoring.patients.totals import Totals


def totals_of(reviews):
    totals = Totals()
    for polarities in reviews:
        totals.add_review(Said(0, 1, "cost", polarity, {}) for polarity in polarities)
    return totals


def negative(reviews):
    return totals_of(reviews).of_clauses("cost/negative", "cost/")


def test_a_share_of_reviews_has_wilsons_interval():
    share = totals_of([["negative"]] * 3 + [["positive"]] * 7).of_reviews("cost/negative")
    assert share == pytest.approx((3, 10, 0.1078, 0.6032), abs=1e-4)


def test_saying_it_ten_times_is_no_surer_than_once():
    once = [["negative"]] * 6 + [["positive"]] * 14
    assert negative([review * 10 for review in once])[2:] == pytest.approx(negative(once)[2:])


def test_unanimous_reviews_still_leave_doubt():
    assert negative([["negative"] * 20] * 5)[2:] == pytest.approx((0.5655, 1), abs=1e-4)


def test_an_aspect_without_clauses_has_no_share():
    assert totals_of([["negative"]]).of_clauses("dosage/negative", "dosage/") is None


def test_parts_add_up_to_the_whole():
    first, second = [["negative", "positive"], ["neutral"]], [["negative"] * 3]
    assert Totals.joined([totals_of(first), totals_of(second)]) == totals_of(first + second)


def test_intervals_cover_the_truth_when_clauses_go_together():
    chance = random.Random(0)

    def review():
        mood = chance.betavariate(0.6, 1.4)  # 0.3 on average
        return ["negative" if chance.random() < mood else "positive" for _ in range(chance.randint(1, 8))]

    shares = [negative([review() for _ in range(30)]) for _ in range(400)]
    assert 0.92 <= sum(share.low <= 0.3 <= share.high for share in shares) / len(shares) <= 0.98
