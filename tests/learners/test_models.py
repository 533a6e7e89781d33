import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
from msgspec.structs import replace

from annotation.errors import Refusal
from annotation.presets import CATEGORY, DEFAULT, POLARITY
from scoring.learners import catalogue
from scoring.learners.model import Model, train
from scoring.learners.task import Asked, TooLittleGold

QUICK = [name for name in catalogue.LEARNERS if name.startswith(("linear", "svm", "mondal-", "khoo"))]


def relabelled(reviews, change):
    return [replace(review, clauses=list(map(change, review.clauses))) for review in reviews]


def share_right(model, reviews, question):
    scores = model.score_all(reviews)
    pairs = [
        pair
        for review, own in zip(reviews, scores, strict=True)
        for pair in zip(review.clauses, own, strict=True)
    ]
    return np.mean([clause[question] == score.labels[question] for clause, score in pairs])


@pytest.mark.parametrize("name", QUICK)
def test_each_learner_beats_the_commonest_label_and_survives_storage(name, gold):
    shares = []
    model = train(name, gold, DEFAULT.asked, shares.append)
    polarities = [clause["polarity"] for review in gold for clause in review.clauses]
    assert share_right(model, gold, "polarity") > max(map(polarities.count, polarities)) / len(polarities)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    loaded = Model.from_bytes(model.to_bytes())
    assert loaded.score_all(gold[:5]) == model.score_all(gold[:5])
    assert loaded.version == model.version


def test_linear_generalises_and_is_a_scorer(gold):
    model, unseen = train("linear", gold[::2]), gold[1::2]
    assert share_right(model, unseen, "polarity") > 0.6
    assert share_right(model, unseen, "aspect") > 0.6

    review = unseen[0]
    scores = model.score(review.tree, review.spans, drug=review.drug, condition=review.condition)
    assert scores == model.score_all([review])[0]
    for score in scores:
        chances = score.chances["polarity"]
        assert score.polarity == score.labels["polarity"] == max(chances, key=chances.get)
        assert score.value == pytest.approx(chances["positive"] - chances["negative"], abs=0.001)
        assert sum(score.chances["aspect"].values()) == pytest.approx(1)
    assert model.score(review.tree, []) == []


def test_the_same_gold_gives_the_same_version_whatever_its_ratings(gold):
    version = train("linear", gold[:30]).version
    assert train("linear", [replace(review, rating=1) for review in gold[:30]]).version == version
    assert train("linear", gold[:31]).version != version


def test_several_choices_are_learned_and_give_no_polarity(categorised):
    model = train("linear", categorised, [CATEGORY])
    assert model.task.questions[0].labels == ("history", "positive", "negative", "side_effect")
    assert share_right(model, categorised, "category") > 0.7
    assert {(score.polarity, score.error) for score in model.score_all(categorised[:1])[0]} == {(None, None)}


def test_an_exclusive_label_stands_alone():
    asked, half = Asked("category", ("a", "b", "other"), True, exclusive=("other",)), np.full(3, 0.5)
    assert asked.answer(np.array([0.6, 0.7, 0.9]), half) == ["other"]
    assert asked.answer(np.array([0.6, 0.9, 0.7]), half) == ["a", "b"]
    assert asked.answer(np.array([0.1, 0.2, 0.3]), half) == []


def test_the_scheme_says_which_question_is_the_polarity(gold):
    renamed = relabelled(gold, lambda c: {"start": c["start"], "end": c["end"], "tone": c["polarity"]})
    (score, *_), *_ = train("svm1", renamed, [replace(POLARITY, name="tone")]).score_all(gold)
    assert score.polarity == score.labels["tone"]


def test_a_question_added_late_is_learned_from_the_clauses_that_answer_it(gold):
    late = relabelled(gold[:25], lambda c: c | {"urgent": "yes" if c["polarity"] == "negative" else "no"})
    assert share_right(train("svm1", late + gold[25:]), late, "urgent") > 0.95


def test_questions_that_cannot_be_learned_are_named_and_the_rest_are_learned(gold):
    few = relabelled(gold[:2], lambda clause: clause | {"note": str(clause["start"])})
    model = train("svm1", relabelled(few + gold[2:], lambda clause: clause | {"checked": "yes"}))
    assert [asked.name for asked in model.task.questions] == ["aspect", "polarity"]
    assert "needs at least 30 clauses" in model.task.skipped["note"]
    assert "same answer" in model.task.skipped["checked"]


@pytest.mark.parametrize(("count", "message"), [(0, "No clause has labels"), (3, "has 9 from 3")])
def test_too_little_gold_is_refused(gold, count, message):
    with pytest.raises(TooLittleGold, match=message):
        train("linear", gold[:count])


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_loading_runs_no_code_and_refuses_what_is_not_a_model(gold, tmp_path):
    good, other = train("svm1", gold).to_bytes(), safetensors.numpy.save({"weights": np.ones(2)})
    for data in (pickle.dumps(Payload(tmp_path / "ran")), good[:-20], other, b""):
        with pytest.raises(Refusal, match="not a trained model"):
            Model.from_bytes(data)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(Refusal, match="no learner called “exec”"):
        Model.from_bytes(good.replace(b'"svm1"', b'"exec"'))


def test_a_learner_that_is_not_installed_says_how_to_install_it(gold, monkeypatch):
    monkeypatch.setitem(
        catalogue.LEARNERS, "neural", catalogue.LEARNERS["neural"]._replace(extra=("absent",))
    )
    with pytest.raises(Refusal, match=r"pip install '\.\[neural\]'"):
        train("neural", gold)


def test_listing_the_learners_loads_nothing_heavy():
    code = (
        "import sys; from scoring.learners.catalogue import LEARNERS;"
        "[each.installed for each in LEARNERS.values()];"
        "print(*{'numpy', 'spacy', 'sklearn', 'torch', 'django'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
