import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotation.erasure.actions import erase
from annotation.errors import Forbidden, Refusal
from annotation.jobs import actions as jobs
from annotation.jobs.running import run_pending
from annotation.models import Split, Stage
from scoring import corpus
from scoring.learners.model import Model, Training
from scoring.learners.validation import out_of_fold
from scoring.learning import actions, storing
from scoring.models.learning import ModelPiece
from tests.evaluation.making import evaluated


def gold_of(study, split=Split.DEVELOPMENT):
    return study.reviews.filter(stage=Stage.GOLD, split=split)


def test_it_learns_from_development_and_answers_it_out_of_fold(make_gold, trained, study):
    make_gold()
    model = trained("svm1")
    assert set(model.review_ids) == set(gold_of(study).values_list("pk", flat=True))
    stored = dict(study.entrants.get(name="svm1", ready=True).answers.values_list("review", "clauses"))

    def polarities(reviews):
        return [[clause["polarity"] for clause in stored[review.id]] for review in reviews]

    development, test = (list(corpus.gold_reviews(study, split)) for split in Split)
    held_out = out_of_fold(Training("svm1", development, study.scheme.asked))
    assert polarities(development) == [[score.polarity for score in scores] for scores in held_out]
    final = storing.scorer_of(model).score_all(test)
    assert polarities(test) == [[score.polarity for score in scores] for scores in final]


def test_the_command_trains_what_it_needs_and_only_that(make_gold, right, study):
    def run():
        out = StringIO()
        call_command("evaluate", study.name, "--scorer=linear", "--scorer=mondal", "--json", stdout=out)
        return {scorer["name"]: scorer for scorer in json.loads(out.getvalue())["scorers"]}

    make_gold()
    linear = run()["linear"]
    assert set(linear["questions"]) == {"aspect", "polarity"}
    shown = storing.newest(study)["linear"].figures[0]["value"]
    assert shown == pytest.approx(linear["questions"]["aspect"]["accuracy"]["value"])
    assert run()["linear"]["version"] == linear["version"]
    make_gold(list(right)[-10:])
    assert actions.needing_training(study, ["rules", "linear"]) == ["linear"]


def test_gold_that_comes_later_is_answered_too(make_gold, trained, right, manager, study):
    make_gold()
    model = trained("vote-switch")
    make_gold(list(right)[-10:])
    assert gold_of(study).count() > model.reviews
    for split in Split:
        report = evaluated(manager, split, "vote-switch")
        assert report["scorers"]["vote-switch"]["reviews"] == gold_of(study, split).count()


def test_versions_are_stored_in_pieces_downloaded_and_deleted(
    make_gold, trained, manager, study, client_of, monkeypatch
):
    monkeypatch.setattr(storing, "PIECE", 5000)
    make_gold()
    first, second = trained("svm1"), trained("svm1")
    assert second.pieces.count() > 1
    response = client_of(manager).get(reverse("download_model", args=[study.pk, second.pk]))
    assert Model.from_bytes(b"".join(response.streaming_content)).version == second.fingerprint

    actions.delete(manager, first.pk)
    assert study.entrants.get(name="svm1").version == second.version
    actions.delete(manager, second.pk)
    assert not study.entrants.exists() and not ModelPiece.objects.exists()
    assert trained("svm1").number == 3


def test_erasing_a_review_deletes_the_models_that_learned_from_it(make_gold, trained, manager, study):
    make_gold()
    model = trained("svm1")
    erase(manager, gold_of(study, Split.TEST).first().pk)
    assert storing.newest(study) == {"svm1": model}
    erase(manager, model.review_ids[0])
    assert not storing.newest(study) and not ModelPiece.objects.exists()
    assert not study.entrants.filter(name="svm1").exists()


def test_a_review_erased_during_training_is_not_learned_from(make_gold, trained, manager, study, monkeypatch):
    make_gold()
    erased, store = gold_of(study).first().pk, storing.store

    def erase_then_store(model, data):
        if erased in model.review_ids:
            erase(manager, erased)
        store(model, data)

    monkeypatch.setattr(storing, "store", erase_then_store)
    assert erased not in trained("svm1").review_ids
    assert study.trained_models.count() == 1


def test_cancelling_leaves_the_earlier_version_in_the_table(make_gold, trained, manager, study, monkeypatch):
    make_gold()
    model, job, fit = trained("svm1"), actions.train(manager, "svm1"), Training.model
    with pytest.raises(Refusal, match="being trained already"):
        actions.train(manager, "svm1")

    def cancel_then_fit(*args, **options):
        if study.jobs.get(pk=job.pk).unfinished:
            jobs.cancel(manager, job.pk)
        return fit(*args, **options)

    monkeypatch.setattr("scoring.learning.reading.REPORT_EVERY", 0)
    monkeypatch.setattr(Training, "model", cancel_then_fit)
    run_pending(study)
    assert study.trained_models.get() == model
    assert study.entrants.get(name="svm1", ready=True).version == model.version


def test_too_little_gold_is_said_plainly(make_gold, right, manager, cai, study, client_of):
    with pytest.raises(Forbidden):
        actions.train(cai, "linear")
    with pytest.raises(Refusal, match=r"too little gold.*0 gold reviews"):
        actions.train(manager, "linear")
    development = [review for review in right if review.split == Split.DEVELOPMENT]
    make_gold(sorted(development, key=lambda review: len(right[review]))[:5])
    actions.train(manager, "svm1")
    run_pending(study)
    assert "needs at least 30 clauses" in client_of(manager).get(reverse("models", args=[study.pk])).text


def test_the_papers_protocol_has_t_tests_and_coefficients(make_gold, manager, study, client_of):
    make_gold()
    client, page = client_of(manager), reverse("cross_validation", args=[study.pk])
    client.post(page, {"scorers": ["svm1", "paper", "khoo"]})
    run_pending(study)
    assert "Polarity: t-tests" in client.get(page).text
    files = {
        suffix: client.get(reverse("download_cross_validation", args=[study.pk, suffix])).text
        for suffix in ("csv", "md", "tex", "json")
    }
    assert all("Coefficients for Polarity" in text and "Corrected p" in text for text in files.values())
    results = json.loads(files["json"])["results"]
    assert {(len(each["by_fold"]), each["figures"]["reviews"]) for each in results} == {
        (10, gold_of(study).count())
    }
