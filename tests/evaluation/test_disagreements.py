import pytest
from django.urls import reverse

from annotation.erasure.actions import erase
from annotation.errors import Forbidden, Refusal
from annotation.gold.deciding import decide, reopen, standing
from annotation.gold.settling import work_on
from annotation.jobs.running import run_pending
from annotation.models import Split, Stage, Suggestion
from scoring.disagreements.actions import gold_is_wrong, tag
from scoring.disagreements.comparing import Comparer
from scoring.disagreements.finding import queue_scoring, rescore_outdated
from scoring.disagreements.listing import by_cause, find, grouped, history, tally, visible
from scoring.models.parses import Parse
from scoring.refining.versions import add_to_draft, publish, roll_back
from scoring.rules.edits import AspectCue, Pattern, Term
from tests.evaluation.making import LABELS, MARKED, published
from tests.making import clauses_of

FIX = Pattern("be terrible", "positive")


@pytest.fixture
def found(make_gold, study):
    make_gold()
    run_pending(study)
    return find(study).get()


def story(row):
    row.refresh_from_db()
    return [(turn["state"], turn["version"]) for turn in history(row)]


def decide_again(adjudicator, review, *labels):
    review.refresh_from_db()
    seen = standing(review, work_on([review.pk])[review.pk])
    gold = decide(adjudicator, review.pk, clauses_of(MARKED, *labels), seen=seen)
    run_pending(review.study)
    return gold


def test_new_gold_is_scored_and_each_disagreement_is_stored_with_its_trace(found, manager, study, client_of):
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
    review = make_gold(split=Split.TEST)
    run_pending(study)
    assert (study.disagreements.count(), tally(study)["scored"]) == (0, 0)
    typed = {"text": review.text, "scorer": "rules"}
    assert (
        "from a test review" in client_of(manager).post(reverse("try_sentence", args=[study.pk]), typed).text
    )


def test_scoring_again_doubles_nothing(found, study):
    queue_scoring(study, [found.review_id])
    run_pending(study)
    assert (find(study).get(), tally(study)["scored"], story(found)) == (found, 2, [("open", 0)])


def test_a_disagreement_keeps_its_tag_as_it_is_fixed_and_returns(found, manager, study):
    tag(manager, found.pk, "context")
    published(manager, Term("splendiferous", 1))
    assert (story(found), found.version) == ([("open", 0)], 1)
    published(manager, FIX)
    assert (find(study).count(), find(study, state="fixed").get(), tally(study)["accuracy"]) == (0, found, 1)
    roll_back(manager, 1)
    run_pending(study)
    assert story(found) == [("open", 0), ("fixed", 2), ("returned", 3)]
    assert find(study, cause="context").get() == find(study, state="returned").get() == found


def test_rules_published_in_the_middle_of_a_step_are_not_missed(make_gold, manager, study, monkeypatch):
    make_gold()
    add_to_draft(manager, [FIX])
    check = Comparer.check

    def interrupted(*arguments):
        if not study.rule_set_versions.exists():
            publish(manager, "")
        return check(*arguments)

    monkeypatch.setattr(Comparer, "check", interrupted)
    run_pending(study)
    assert (tally(study)["accuracy"], find(study).count()) == (1, 0)


def test_aspects_and_boundaries_disagree_too_and_a_cue_fixes_an_aspect(make_gold, manager, study, client_of):
    review = make_gold(labels=["effectiveness positive", "cost negative"])
    Suggestion.objects.filter(review=review).update(clauses=clauses_of(review.text))
    run_pending(study)
    aspect, boundary = find(study, "aspect").get(), find(study, "boundary").get()
    assert (aspect.expected, boundary.expected, boundary.predicted, boundary.clause_text) == (
        "cost",
        "2",
        "1",
        review.text,
    )
    for row in (aspect, boundary):
        for name in ("disagreements", "disagreement_groups", "disagreement_causes"):
            assert (
                client_of(manager).get(reverse(name, args=[study.pk]), {"kind": row.kind}).status_code == 200
            )
        assert "terrible" in client_of(manager).get(reverse("disagreement", args=[study.pk, row.pk])).text
    published(manager, Term("splendiferous", 1))
    published(manager, AspectCue("terrible", "cost", votes=20))
    assert (story(aspect), story(boundary)) == ([("open", 0), ("fixed", 2)], [("open", 0)])


def test_wrong_gold_goes_back_unseen_and_its_successor_is_marked(
    found, manager, study, adjudicator, client_of
):
    gold_is_wrong(manager, found.pk, "Plainly negative")
    run_pending(study)
    found.review.refresh_from_db()
    assert (found.review.stage, visible(study).count(), tally(study)["scored"]) == (Stage.DISPUTED, 0, 0)
    assert client_of(manager).get(reverse("disagreement", args=[study.pk, found.pk])).status_code == 404
    gold = decide_again(adjudicator, found.review, "effectiveness positive", "side_effects negative")
    assert gold.clauses[1]["meta"]["after_scorer"]
    assert story(found) == [("open", 0), ("gold_changed", 0)]


def test_a_review_in_dispute_stays_unseen_when_others_are_scored_with_it(found, make_gold, manager, study):
    other = make_gold("It is awful.", ["overall positive"])
    gold_is_wrong(manager, found.pk)
    run_pending(study)
    assert {row.review for row in visible(study)} == {other}
    published(manager, Term("splendiferous", 1))
    assert {row.review for row in visible(study)} == {other}


def test_gold_that_is_upheld_brings_its_disagreement_back_as_it_was(found, study, adjudicator):
    reopen(adjudicator, found.review_id)
    assert not visible(study).exists()
    gold = decide_again(adjudicator, found.review, *LABELS)
    assert (find(study).get().gold, story(found)) == (gold, [("open", 0)])


def test_groups_come_largest_first_and_open_their_clauses(make_gold, manager, study, client_of):
    for marked in ("It is awful.", "So awful.", "It is lovely."):
        make_gold(marked, ["overall neutral"], drug="Somnex" if "So" in marked else "Dozal")
    run_pending(study)
    assert list(grouped(find(study), "word")) == [
        {"word": "awful", "count": 2},
        {"word": "lovely", "count": 1},
    ]
    client = client_of(manager)
    query = client.get(reverse("disagreement_groups", args=[study.pk])).context["page"][0]["query"]
    listed = reverse("disagreements", args=[study.pk])
    assert len(client.get(f"{listed}?{query}").context["rows"]) == 2
    assert (
        len(
            client.get(f"{listed}?{query}&drug=doz&expected=neutral&predicted=&cause=&state=").context["rows"]
        )
        == 1
    )
    assert client.get(listed, {"state": "lost"}).status_code == 400


@pytest.mark.parametrize(
    ("text", "gold", "cause"),
    [
        ("It is lovely.", "negative", "lexicon"),
        ("It is not bad.", "negative", "system"),
        ("I gained weight.", "positive", "context"),
        ("I would sing if it ended.", "positive", "inference"),
        ("It was zzblarghy.", "negative", "user_text"),
    ],
)
def test_a_cause_is_suggested(make_gold, study, text, gold, cause):
    make_gold(text, [f"overall {gold}"])
    run_pending(study)
    assert find(study).get().suggested_cause == cause


def test_a_tag_replaces_the_suggestion_in_the_chart(found, manager, study, cai, outsider, client_of):
    client = client_of(manager)
    client.post(reverse("tag_disagreement", args=[study.pk, found.pk]), {"cause": "other"})
    counted = [
        (row["cause"], row["tagged"], row["suggested"]) for row in by_cause(find(study)) if row["count"]
    ]
    assert counted == [("other", 1, 0)]
    assert b'"Other",1,0,1,1' in client.get(reverse("disagreement_causes_csv", args=[study.pk])).getvalue()
    with pytest.raises(Refusal, match="one of"):
        tag(manager, found.pk, "bad luck")
    with pytest.raises(Refusal, match="no such"):
        tag(outsider, found.pk, "other")
    with pytest.raises(Forbidden):
        tag(cai, found.pk, "other")


def test_erasure_takes_the_traces_and_their_history(found, manager, study):
    published(manager, FIX)
    erase(manager, found.review_id)
    assert (study.disagreements.count(), tally(study)["scored"]) == (0, 0)


def test_an_upgrade_of_the_rules_or_the_tagger_rescores(found, study):
    for field in ("scorer_version", "tagger_version"):
        run_pending(study)
        rescore_outdated()
        assert tally(study)["waiting"] == 0
        study.comparisons.update(**{field: "older"})
        rescore_outdated()
        assert tally(study)["waiting"] == 1


def test_a_review_that_could_not_be_parsed_is_a_failure_and_never_neutral(make_gold, study):
    Parse.objects.create(review=make_gold(), error="MemoryError")
    run_pending(study)
    assert [(each.predicted, "MemoryError" in each.error) for each in find(study)] == [("", True)] * 2
