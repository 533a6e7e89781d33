import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.naive_bayes import GaussianNB

from scoring.language.prepare import parse
from scoring.learners.model import train
from scoring.learners.papers import khoo, mondal, na_kyaing
from scoring.learners.papers.stepwise import stepwise
from scoring.parsed import Parsed


def review(*sentences):
    text = " ".join(sentences)
    clauses = [{"start": text.index(each), "end": text.index(each) + len(each)} for each in sentences]
    return Parsed(0, parse([text])[0], clauses)


def test_svm1_has_word_presence_and_the_parity_of_negations():
    odd, even = na_kyaing.words_and_negation(review("It didn't help, help.", "Never did it not work."))
    assert odd == dict.fromkeys(["it", "do", "not", "help", "(negation)"], 1)
    assert "(negation)" not in even


def test_svm2_signs_each_dependency_as_in_the_papers_example():
    (row,) = na_kyaing.with_signed_dependencies(review("This is the worst drug."))
    assert [name for name in row if name.startswith("amod")] == ["amod(+,-)"]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("No lung lesion found", "positive"),
        ("A lung lesion was found", "negative"),
        ("It is not good", "negative"),
        ("No rash, but awful nausea and headaches", "negative"),
        ("I take it at noon", "neutral"),
    ],
)
def test_mondals_sum_needs_no_gold_and_handles_negation(text, polarity):
    assert train("mondal", []).score_all([review(text)])[0][0].polarity == polarity


def test_mondals_naive_bayes_is_scikit_learns(gold, monkeypatch):
    monkeypatch.setattr(mondal, "LEAST_VARIANCE", 1e-6)
    rows = [list(row.values()) for each in gold for row in mondal.linguistic_features(each)]
    expected = (
        GaussianNB().fit(rows, [c["polarity"] for each in gold for c in each.clauses]).predict_proba(rows)
    )
    scores = train("mondal-nb", gold).score_all(gold)
    given = [list(score.chances["polarity"].values()) for each in scores for score in each]
    assert np.array(given) == pytest.approx(expected, abs=0.001)


def test_khoos_general_features_by_hand():
    two = review("A great, wonderful pill.", "Side-effects were nausea and insomnia, not good.")
    first, second = khoo.general_features(two)
    assert list(first.values()) == [2, 1, 0.5, 0, 0, 2]
    assert list(second.values())[:5] == [2, 2, 1, 2, 1]
    assert second["SentimentScore"] < 0
    assert khoo.with_interactions(two)[0]["NormalizedSentencePosition*SentimentScore"] == 1


def test_khoos_terms_leave_out_the_ten_commonest_and_the_rare():
    rows = [dict.fromkeys([*"abcdefghij", "k l"], 1)] * 5 + [{"kept": 1}] * 4 + [{"rare": 1}] * 2
    assert khoo.svm_words().scales(rows) == {"k l": 1, "kept": 1}
    assert khoo.svm_weighted().scales(rows)["kept"] == 0.5


def test_stepwise_finds_the_true_terms_with_the_figures_of_statsmodels():
    chance = np.random.default_rng(1)
    features = chance.normal(size=(600, 5))
    outcomes = (features[:, 1] - 0.7 * features[:, 3] + chance.logistic(size=600) > 0.5).astype(float)
    table = stepwise(features, outcomes, "abcde")
    assert [row.term for row in table] == ["b", "d", "Constant"]
    expected = sm.Logit(outcomes, sm.add_constant(features[:, [1, 3]], prepend=False)).fit(disp=0)
    for ours, theirs in [("b", "params"), ("standard_error", "bse"), ("p", "pvalues")]:
        assert [getattr(row, ours) for row in table] == pytest.approx(getattr(expected, theirs), rel=0.001)


def test_stepwise_drops_a_term_that_later_ones_make_needless():
    chance = np.random.default_rng(2)
    a, b, noise = chance.normal(size=(3, 2000))
    outcomes = (a + b + chance.logistic(size=2000) > 0).astype(float)
    table = stepwise(np.column_stack([a + b + 0.7 * noise, a, b]), outcomes, ["proxy", "a", "b"])
    assert [row.term for row in table] == ["a", "b", "Constant"]


@pytest.mark.parametrize("outcomes", [[0, 0, 0, 1, 1, 1], [0] * 6, []])
def test_stepwise_stays_finite_on_separable_or_missing_outcomes(outcomes):
    table = stepwise(np.arange(len(outcomes), dtype=float)[:, None], np.array(outcomes, float), ["x"])
    assert np.isfinite([row[1:] for row in table]).all()


def test_khoo_derives_the_combined_category_and_cuts_at_the_base_rate(categorised):
    model = train("khoo", categorised)
    clauses = [clause for each in categorised for clause in each.clauses]
    rate = np.mean([bool({"negative", "side_effect"} & {*clause["category"]}) for clause in clauses])
    table = model.fit.facts["coefficients"][-1]
    assert (table["question"], table["base_rate"]) == ("negative_or_side_effect", pytest.approx(rate))

    scores = [score for each in model.score_all(categorised) for score in each]
    chances = np.array([score.chances[khoo.DERIVED]["yes"] for score in scores])
    assert [bool(score.labels[khoo.DERIVED]) for score in scores] == list(chances > rate)
    assert any((chances > rate) != (chances > 0.5))
    first = khoo.with_interactions(categorised[0])[0] | {"Constant": 1}
    log_odds = sum(row["b"] * first[row["term"]] for row in table["terms"])
    assert chances[0] == pytest.approx(1 / (1 + np.exp(-log_odds)))
