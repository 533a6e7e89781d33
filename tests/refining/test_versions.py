import pytest

from annotation.errors import Conflict, Forbidden, Refusal
from annotation.jobs.running import run_pending
from annotation.models import Review
from scoring.disagreements.listing import find
from scoring.preparation import prepare_reviews
from scoring.refining import versions
from scoring.refining.word_lists import load_word_list, synsets_of
from scoring.rules.edits import AspectCue, Disorder, NeutralBand, Term
from scoring.scorers import get_scorer

BAD, GOOD, BAND = Term("cardboard", -1), Term("cardboard", 1), NeutralBand(0.2)


def published(manager, *edits, note=""):
    versions.add_to_draft(manager, edits)
    return versions.publish(manager, note)


def test_a_study_uses_the_shipped_rules_until_it_publishes(manager, study):
    versions.add_to_draft(manager, [BAD])
    assert versions.in_force(study).scorer.version == get_scorer("rules").version
    versions.publish(manager, "Tastes")
    first = versions.in_force(study)
    assert (first.name, first.scorer.name, first.author, first.note) == ("v1", "v1", manager, "Tastes")
    with pytest.raises(Refusal, match="no changes"):
        versions.publish(manager, "")


def test_a_new_edit_of_a_word_replaces_the_old_and_leaves_published_versions_alone(manager, study):
    published(manager, BAD)
    assert published(manager, GOOD).recipe.edits == (GOOD,)
    assert versions.version(study, 1).recipe.edits == (BAD,)


def test_nobody_publishes_or_discards_changes_that_they_have_not_seen(manager, study):
    versions.add_to_draft(manager, [BAD])
    seen = versions.draft_of(study).recipe.key
    versions.add_to_draft(manager, [BAND])
    with pytest.raises(Conflict):
        versions.publish(manager, "", seen=seen)
    with pytest.raises(Conflict):
        versions.discard_draft(manager, seen=seen)


def test_rolling_back_makes_a_new_version_and_keeps_the_drafts_own_changes(manager, study):
    published(manager, BAD)
    versions.start_from(manager, "paper")
    published(manager, GOOD)
    versions.add_to_draft(manager, [BAND])
    third = versions.roll_back(manager, 1)
    assert (third.number, third.base, third.recipe.edits) == (3, "rules", (BAD,))
    assert versions.draft_of(study).recipe == third.recipe.adding([BAND])


def test_an_exported_version_is_the_same_in_another_study_and_for_analyze(manager, outsider, tmp_path):
    versions.start_from(manager, "paper")
    load_word_list(manager, "ours.csv", b"word,value\nbeige,-0.5\n")
    first = published(manager, BAD, BAND, Disorder("brain fizz", when=("Somnex",), note="From “interviews”"))
    data = versions.export_rule_set(manager, 1)
    assert b'\n    {"kind": "term", "term": "cardboard", "prior": -1.0},\n' in data
    versions.import_rule_set(outsider, data.decode().encode("utf-16"))
    assert versions.publish(outsider, "").recipe == first.recipe
    (tmp_path / "v1.json").write_bytes(data)
    assert get_scorer(str(tmp_path / "v1.json")).version == first.scorer.version


def test_an_import_does_not_overwrite_a_draft(manager):
    versions.add_to_draft(manager, [BAD])
    with pytest.raises(Conflict):
        versions.import_rule_set(manager, versions.export_rule_set(manager, 0))


def test_only_managers_change_the_rules(adjudicator):
    with pytest.raises(Forbidden):
        versions.add_to_draft(adjudicator, [BAD])


def test_publishing_rescores_the_disagreements(gold, manager, study):
    published(manager, BAD)
    run_pending(study)
    assert [each.review_id for each in find(study)] == [gold[2].pk]


def test_published_cues_and_disorders_reach_new_suggestions(manager, study):
    published(manager, AspectCue("piggy bank", "cost"), Disorder("brain fizz"))
    review = Review(study=study, text="There goes the piggy bank. Such brain fizz.").identify()
    review.save()
    prepare_reviews([review])
    assert [clause["aspect"] for clause in review.suggestion.clauses] == ["cost", "side_effects"]
    assert [review.text[start:end] for start, end in review.suggestion.terms] == ["brain fizz"]


def test_sentiwordnets_synsets_are_kept(manager, study):
    load_word_list(manager, "swn.txt", b"a\t00000001\t0\t0.5\tdrab#1 dull#2\tmade up\n")
    assert synsets_of(study) == [("a", 0, 0.5, (("drab", 1), ("dull", 2)))]
