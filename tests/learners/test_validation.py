import random

import pytest
from msgspec.structs import replace
from scipy import stats

from annotation.clauses import cut, tidy
from annotation.errors import Refusal
from annotation.presets import POLARITY
from scoring.language.prepare import parse
from scoring.learners.boundaries import Splitter, cross_validate_splitter, train_splitter
from scoring.learners.model import Training
from scoring.learners.protocol import cross_validate, t_test
from scoring.learners.task import TooLittleGold
from scoring.learners.uncertainty import disputes, uncertainty
from scoring.learners.validation import folds, learning_curve, measured, out_of_fold
from scoring.rules.score import Score


def test_each_review_is_held_out_once_and_with_its_copies(gold):
    copy = replace(gold[0], tree=replace(gold[0].tree, text=gold[0].tree.text.upper()))
    reviews = [*gold, copy]
    parts = folds(reviews, 10)
    assert sorted(place for part in parts for place in part.held) == list(range(len(reviews)))
    for learn, held in parts:
        assert sorted(learn + held) == list(range(len(reviews)))
        assert (0 in held) == (len(gold) in held)
    with pytest.raises(TooLittleGold, match="10 folds need 10 different reviews"):
        folds(gold[:9] * 2, 10)


def test_out_of_fold_answers_cannot_know_random_labels(gold):
    chance = random.Random(0)
    noise = [replace(r, clauses=[c | {"polarity": chance.choice("ab")} for c in r.clauses]) for r in gold]
    training = Training("svm1", noise)
    asked = training.task.questions[1]
    assert measured(asked, noise, training.model().score_all(noise)).accuracy.value > 0.95
    assert measured(asked, noise, out_of_fold(training)).accuracy.value < 0.62


@pytest.mark.parametrize("name", ["linear", "khoo", "mondal-nb"])
def test_a_label_that_a_fold_lacks_is_never_given_there(categorised, name):
    first, *rest = categorised[:20]
    rare = replace(first, clauses=[clause | {"category": ["rare"]} for clause in first.clauses])
    scores = out_of_fold(Training(name, [rare, *rest]), 2)
    assert not any("rare" in score.labels["category"] for score in scores[0])


def test_the_learning_curve_rises(gold):
    shares = []
    first, last = learning_curve(Training("svm2", gold), (0.02, 1), progress=shares.append)
    assert (first.reviews, last.reviews) == (round(0.016 * len(gold)), round(0.8 * len(gold)))
    assert first.figures["polarity"].value < last.figures["polarity"].value
    assert shares[-1] == pytest.approx(1)


def test_the_t_test_is_scipys_and_its_correction_is_more_cautious(gold):
    (rules,) = cross_validate("rules", gold)
    _, svm = cross_validate("svm1", gold)
    test, expected = t_test(rules.by_fold, svm.by_fold), stats.ttest_rel(rules.by_fold, svm.by_fold)
    assert len(svm.by_fold) == 10
    assert (test.t, test.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert test.corrected_p == pytest.approx(2 * stats.t.sf(abs(test.t) / (1 + 10 / 9) ** 0.5, 9))
    assert t_test(svm.by_fold, svm.by_fold) == (0, None, None, None)
    assert t_test([0.5, None], [0.4, 0.3]) is None


def test_cross_validation_asks_the_schemes_questions(gold):
    renamed = [replace(r, clauses=[c | {"tone": c["polarity"]} for c in r.clauses]) for r in gold]
    for name in ("rules", "mondal", "svm1"):
        (result,) = cross_validate(name, renamed, 2, questions=[replace(POLARITY, name="tone")])
        assert result.question == "tone"
    for name in ("rules", "mondal"):
        assert not cross_validate(name, gold, 2, questions=[replace(POLARITY, machine=None)])


def test_uncertainty_and_disputes_by_hand():
    chances = {"polarity": {"negative": 0.1, "positive": 0.9}, "topics": {"a": 0.8, "b": 0.3}}
    score = Score("positive", 0.8, labels={"polarity": "positive", "topics": ["a"]}, chances=chances)
    assert uncertainty([score]) == pytest.approx((0.1 + 0.3) / 2)
    assert uncertainty([]) == 0
    assert disputes({"polarity": "negative", "topics": ["a"]}, score) == {"polarity": 0.9}
    assert disputes({"topics": []}, score) == {"topics": 0.7}


def test_the_splitter_learns_a_studys_own_way_of_cutting(gold):
    def sentences(review):
        text = review.tree.text
        spans = cut(
            text, (start for start, _ in review.spans if text[:start].rstrip().endswith((".", "!", "?")))
        )
        return replace(review, clauses=[{"start": start, "end": end} for start, end in spans])

    whole = list(map(sentences, gold))
    contest = cross_validate_splitter(whole)
    assert contest.model > contest.rules + 0.05
    assert contest.p < 0.05
    assert cross_validate_splitter(whole, judged={whole[0].id}).p is None

    splitter = Splitter.from_bytes(train_splitter(whole).to_bytes())
    (tree,) = parse(["It works, but I feel sick. I stopped"])
    assert splitter.split(tree) == [(0, 26), (27, 36)]
    spans = splitter.split(tree, [{"name": "a", "start": 0, "end": 9}, {"name": "b", "start": 10, "end": 36}])
    assert len(tidy(tree.text, [{"start": start, "end": end} for start, end in spans])) == 3
    with pytest.raises(TooLittleGold, match="boundaries"):
        train_splitter(whole[:3])
    with pytest.raises(Refusal, match="not a trained splitter"):
        Splitter.from_bytes(b"{}")
