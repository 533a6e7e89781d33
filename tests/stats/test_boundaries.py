from itertools import combinations, permutations

import krippendorff
import numpy as np
import pytest

from annotation.alignment import align
from annotation.stats.confusion import Confusion
from annotation.stats.report import Agreement
from annotation.stats.resampling import SEED
from tests.stats.builders import coding, compare, question, random_reviews

QUESTIONS = [question("abc", "nominal")]


def report(*reviews):
    return Agreement(compare(*reviews, questions=QUESTIONS), 200).details("wxyz")


def test_a_split_that_only_one_coder_makes_counts_as_a_disagreement():
    text, other = "Helped but made me dizzy", "Cheap. Vile."
    found = report(
        (text, coding(text, [7], q="ab"), coding(text, [], q="a")),
        (other, coding(other, [7], q="ab"), coding(other, [7], q="ab")),
    )
    assert found["questions"]["q"]["alpha"].value == 1
    assert found["questions"]["q"]["unitizing_alpha"].value < 0.5
    assert found["unmatched_clauses"] == 3
    assert found["boundaries"]["f1"].value == pytest.approx(2 / 3)
    assert found["boundaries"]["coverage"].value == pytest.approx(22 / (22 + 23 + 24))


def test_a_boundary_with_no_space_at_it_is_a_gap_too():
    text = "Good.Bad taste"
    assert report((text, coding(text, [5], q="ab"), coding(text, [], q="a")))["boundaries"]["alpha"].n == 2


def test_reviews_that_nobody_splits_have_undefined_boundary_agreement():
    found = report(("Fine", coding("Fine", [], q="a"), coding("Fine", [], q="a")))["boundaries"]
    assert (found["f1"].reason, found["alpha"].reason, found["coverage"].value) == (
        "nobody split a review",
        "nobody split a review",
        1,
    )


def test_reviews_coded_once_give_no_overlap():
    found = report(("Fine", coding("Fine", [], q="a")))
    figures = [*found["boundaries"].values(), found["questions"]["q"]["unitizing_alpha"]]
    assert {figure.reason for figure in figures} == {"no overlap"}


def test_a_review_with_an_unanswered_question_is_left_out_of_its_unitizing_alpha():
    reviews = list(random_reviews(0, 8))
    unanswered = ("003 late", coding("003 late", [], q="a"), coding("003 late", []))
    with_it, without = (report(*chosen)["questions"]["q"] for chosen in ([*reviews, unanswered], reviews))
    assert with_it["unitizing_alpha"].value == without["unitizing_alpha"].value


def test_the_order_of_reviews_changes_nothing():
    reviews = list(random_reviews(0, 20))
    assert report(*reviews) == report(*reversed(reviews))


def test_a_part_of_a_comparison_equals_a_comparison_of_that_part():
    reviews = list(random_reviews(1, 20))
    part = compare(*reviews, questions=QUESTIONS).of_reviews(range(12)).of_coders(0, 1)
    assert Agreement(part, 200).details("wxyz") == report(*(review[:3] for review in reviews[:12]))


@pytest.mark.parametrize("seed", range(10))
def test_identical_clauses_are_those_that_alignment_finds(seed):
    reviews = list(random_reviews(seed, 12))
    segments = [s for _, *codings in reviews for pair in combinations(codings, 2) for s in align(pair)]
    comparison = compare(*reviews, questions=QUESTIONS)
    confusion = Confusion(comparison.scales[0], comparison.ratings(0)).counts()
    assert confusion.sum() == sum(segment.same_span for segment in segments)
    assert confusion.trace() == sum(segment.agreed for segment in segments)


@pytest.mark.parametrize("seed", range(10))
def test_boundary_alpha_is_the_packages_alpha_over_word_gaps(seed):
    reviews, gaps = list(random_reviews(seed, 12)), []
    for text, *codings in reviews:
        starts = [{clause["start"] for clause in each} for each in codings]
        for at in (at + 1 for at, character in enumerate(text) if character == " "):
            gaps.append([at in own for own in starts] + [np.nan] * (3 - len(starts)))
    expected = krippendorff.alpha(np.array(gaps, float).T, level_of_measurement="nominal")
    assert report(*reviews)["boundaries"]["alpha"].value == pytest.approx(expected)


def unitizing_alpha_by_the_book(reviews, coders):
    size, spans = 0, {(label, coder): [] for label in "abc" for coder in range(coders)}
    for text, *codings in reviews:
        for coder, clauses in enumerate(codings):
            for clause in clauses:
                spans[clause["q"], coder].append((size + clause["start"], size + clause["end"]))
        size += len(text)
    observed = expected = 0
    for label in "abc":
        own = [spans[label, coder] for coder in range(coders)]
        for mine, theirs in permutations(own, 2):
            for a, b in mine:
                misfits = [(a - c) ** 2 + (b - d) ** 2 for c, d in theirs if c < b and a < d]
                observed += (sum(misfits) if misfits else 2 * (b - a) ** 2) / (
                    coders * (coders - 1) * size**2
                )
        lengths = [b - a for each in own for a, b in each]
        gaps = [gap for each in own for gap in np.diff([0, *np.ravel(each), size])[::2]]
        placings = sum(
            (len(lengths) - 1) / 3 * (2 * n**3 - 3 * n**2 + n) + n**2 * sum(g - n + 1 for g in gaps if g >= n)
            for n in lengths
        )
        expected += (
            2 / size * placings / (coders * size * (coders * size - 1) - sum(n * (n - 1) for n in lengths))
        )
    return 1 - observed / expected


@pytest.mark.parametrize("seed", range(12))
def test_unitizing_alpha_follows_the_published_formula(seed):
    coders = 2 + seed % 3
    reviews = list(random_reviews(seed, 1 + seed, (coders, coders + 1)))
    found = report(*reviews)["questions"]["q"]["unitizing_alpha"]
    assert found.value == pytest.approx(unitizing_alpha_by_the_book(reviews, coders))


def test_the_unitizing_interval_is_close_to_laying_each_resample_end_to_end():
    reviews, random = list(random_reviews(3, 150, (2, 3))), np.random.default_rng(SEED)
    looped = [
        unitizing_alpha_by_the_book([reviews[n] for n in random.integers(150, size=150)], 2)
        for _ in range(50)
    ]
    found = Agreement(compare(*reviews, questions=QUESTIONS), 50).unitizing("q").alpha()
    assert [found.low, found.high] == pytest.approx(np.percentile(looped, [2.5, 97.5]), abs=0.02)
