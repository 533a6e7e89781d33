import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from annotation.stats.resampling import Resamples
from scoring.evaluation.marking import Sheet, pack, paired_up, unpack
from scoring.evaluation.measures import Draws, Marks, confusion, confusion_cell, measure, paired
from tests.making import clauses_of

LABELS = ["a", "b", "c", "d"]
label = st.sampled_from(LABELS)
several = st.lists(label, unique=True)


def rows_of(gold, answer):
    return st.lists(st.tuples(st.integers(0, 4), gold, answer), min_size=1, max_size=30)


def macros(figures):
    return [figures.macro_precision.value, figures.macro_recall.value, figures.macro_f1.value]


@given(rows_of(label, label | st.none()))
def test_one_choice_matches_scikit_learn_and_no_answer_is_wrong(rows):
    marks = Marks.of(LABELS, rows)
    figures = measure(marks, Resamples(5, 10))
    gold, answers = [row[1] for row in rows], [row[2] or "none" for row in rows]
    used = sorted({*gold, *answers} - {"none"})
    assert figures.accuracy.value == pytest.approx(metrics.accuracy_score(gold, answers))
    macro = metrics.precision_recall_fscore_support(
        gold, answers, labels=used, average="macro", zero_division=0
    )
    assert macros(figures) == pytest.approx(macro[:3])
    by_label = metrics.precision_recall_fscore_support(gold, answers, labels=LABELS, zero_division=np.nan)
    for name, *expected in zip(LABELS, *by_label, strict=True):
        ours = figures.labels[name]
        found = [
            np.nan if each.value is None else each.value for each in (ours.precision, ours.recall, ours.f1)
        ]
        assert [*found, ours.gold] == pytest.approx(expected, nan_ok=True)
    assert confusion(marks) == metrics.confusion_matrix(gold, answers, labels=[*LABELS, "none"]).tolist()


@given(rows_of(several, several))
def test_several_choices_match_scikit_learn_and_each_cell_opens_what_it_counts(rows):
    marks = Marks.of(LABELS, rows)
    figures = measure(marks, Resamples(5, 10))
    gold, answers = (
        MultiLabelBinarizer(classes=LABELS).fit_transform([row[i] for row in rows]) for i in (1, 2)
    )
    assert figures.accuracy.value == pytest.approx(metrics.accuracy_score(gold, answers))
    if len(used := np.flatnonzero((gold | answers).any(axis=0))):
        macro = metrics.precision_recall_fscore_support(
            gold, answers, labels=used, average="macro", zero_division=0
        )
        assert macros(figures) == pytest.approx(macro[:3])
    sides = [*LABELS, None]
    assert confusion(marks) == [
        [confusion_cell(marks, row, column).sum() for column in sides] for row in sides
    ]


@pytest.fixture(scope="module")
def two_scorers():
    """Eight clauses in each of 300 reviews, some of which are much harder than others."""
    random = np.random.default_rng(1)
    ease = random.beta(2, 1, (300, 1))
    right = [random.random((300, 8)) < ease + bonus for bonus in (0.025, 0)]
    resamples = Resamples(300, 4000)
    rows = (
        [(review, "a", "a" if hit else "b") for (review, _), hit in np.ndenumerate(each)] for each in right
    )
    return [each.mean(axis=1) for each in right], [Draws(Marks.of(LABELS, each), resamples) for each in rows]


def test_intervals_match_scipys_bootstrap_of_reviews(two_scorers):
    (first, second), draws = two_scorers
    for sample, ours in (
        (first, draws[0].figures().accuracy),
        (first - second, paired(*draws)["accuracy"].change),
    ):
        theirs = stats.bootstrap([sample], np.mean, method="percentile", random_state=2).confidence_interval
        assert (ours.value, ours.low, ours.high) == pytest.approx((sample.mean(), *theirs), abs=0.002)


def test_the_paired_test_agrees_with_scipys_and_is_the_same_both_ways(two_scorers):
    (first, second), draws = two_scorers
    test = paired(*draws)["accuracy"]
    assert test.p == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.015)
    assert paired(*draws[::-1])["accuracy"] == test.reversed()
    assert paired(draws[0], draws[0])["macro_f1"].p == 1


def test_one_review_gives_no_interval_and_no_test():
    draws = Draws(Marks.of(LABELS, [(0, "a", "a")]), Resamples(1))
    assert (draws.figures().accuracy.low, paired(draws, draws)["accuracy"].p) == (None, None)


def test_a_gold_clause_takes_the_answer_that_covers_most_of_it():
    gold = clauses_of("It works. |I sleep well now |but I am groggy.")
    theirs = clauses_of("It works. |I sleep |well now but I am groggy.", "a a", "b b", "c c")
    found = [(pair.answer["aspect"], pair.same_span) for pair in paired_up(0, gold, theirs)]
    assert found == [("a", True), ("c", False), ("c", False)]
    sheet = Sheet()
    sheet.add(0, gold, theirs, boundaries=True)
    assert measure(sheet.boundary_marks(), Resamples(1)).labels["boundary"].f1.value == 0.5


def test_marks_come_back_from_storage():
    marks = Marks.of(LABELS, [(0, "a", None), (70_000, ["b", "c"], [])])
    back, starts = unpack(pack({"q": (marks, [0, 12])}), "q")
    assert (confusion(back), list(back.review), list(starts)) == (confusion(marks), [0, 70_000], [0, 12])
