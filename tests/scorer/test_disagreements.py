import pytest
from django.urls import reverse

from annotation.gold.deciding import reopen
from annotation.jobs.running import run_pending
from annotation.models import Split
from scoring.disagreements.finding import queue_scoring, rescore_outdated
from scoring.disagreements.views import open_disagreements, tally
from scoring.models.parses import Parse
from tests.making import add_review, clauses_of, code

MARKED = "It works great. |The headaches are terrible."
# The second label is one that no scorer would give.
GOLD = clauses_of(MARKED, "effectiveness positive", "side_effects positive")


@pytest.fixture
def make_gold(manager, study, cai, cleo):
    def make(split=Split.DEVELOPMENT):
        review = add_review(manager, MARKED)
        study.reviews.update(split=split)
        code(cai, review, GOLD)
        code(cleo, review, GOLD)
        return review

    return make


def test_new_gold_is_scored_and_each_disagreement_is_stored_with_its_trace(
    make_gold, manager, study, client_of
):
    make_gold()
    run_pending(study)
    found = open_disagreements(study).get()
    assert (found.clause_text, found.expected, found.predicted) == (
        "The headaches are terrible.",
        "positive",
        "negative",
    )
    assert found.trace["steps"]
    assert tally(study)["accuracy"] == 0.5
    client = client_of(manager)
    assert found.clause_text in client.get(reverse("disagreements", args=[study.pk])).text
    assert ">terrible</text>" in client.get(reverse("disagreement", args=[study.pk, found.pk])).text
    assert manager.exposures.count() == 1


def test_the_test_split_is_neither_scored_nor_shown(make_gold, manager, study, client_of):
    review = make_gold(Split.TEST)
    run_pending(study)
    assert (study.disagreements.count(), tally(study)["scored"]) == (0, 0)
    typed = {"text": review.text, "scorer": "rules"}
    assert (
        "from a test review" in client_of(manager).post(reverse("try_sentence", args=[study.pk]), typed).text
    )


def test_scoring_again_doubles_nothing(make_gold, study):
    review = make_gold()
    for _ in range(2):
        run_pending(study)
        queue_scoring(study, [review.pk])
    run_pending(study)
    assert (open_disagreements(study).count(), tally(study)["scored"]) == (1, 2)


def test_reopening_hides_the_scorers_answer_at_once(make_gold, study, adjudicator):
    review = make_gold()
    run_pending(study)
    reopen(adjudicator, review.pk)
    assert (open_disagreements(study).count(), tally(study)["scored"]) == (0, 0)


def test_an_upgrade_of_the_rules_rescores(make_gold, study):
    make_gold()
    run_pending(study)
    rescore_outdated()
    assert tally(study)["waiting"] == 0
    study.comparisons.update(scorer_version="older")
    rescore_outdated()
    assert tally(study)["waiting"] == 1


def test_a_review_that_could_not_be_parsed_is_a_failure_and_never_neutral(make_gold, study):
    Parse.objects.create(review=make_gold(), error="MemoryError")
    run_pending(study)
    assert [(each.predicted, "MemoryError" in each.error) for each in open_disagreements(study)] == [
        ("", True)
    ] * 2
