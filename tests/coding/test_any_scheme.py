"""The editor follows whatever scheme the study has."""

from msgspec.structs import replace
from playwright.sync_api import expect

from annotation.models import Batch, Coding, Suggestion
from annotation.presets import ASPECT, DEFAULT, POLARITY
from annotation.scheme import Label, Question, Scheme
from tests.coding.driving import publish, saved
from tests.making import add_review, add_reviews

TOPICS = Question(
    name="topics",
    title="Topics",
    kind="several",
    labels=(
        Label("relief", "Relief", "r"),
        Label("harm", "Harm", "h"),
        Label("other_drug", "Another drug", "x", exclusive=True),
    ),
)
WITHOUT_COST = replace(
    ASPECT, labels=tuple(replace(each, retired=each.value == "cost") for each in ASPECT.labels)
)


def test_several_choices_on_sentences_with_an_exclusive_label_and_none(manager, cai, screen_of):
    publish(manager, Scheme(questions=(TOPICS,), unit="sentence"))
    add_review(manager, "Aa |aa. Bb. Cc. Dd.")
    Suggestion.objects.update(sentences=[[0, 6], [7, 10], [11, 14], [15, 18]])
    screen_of(cai).submit("h r ArrowDown  r x  .  x h r r")
    assert saved(cai, "topics") == [
        ("Aa aa.", ["relief", "harm"]),
        ("Bb.", ["other_drug"]),
        ("Cc.", []),
        ("Dd.", ["harm"]),
    ]


def test_an_unassisted_clause_waits_for_both_labels_in_either_order(manager, cai, screen_of):
    add_review(manager, batch=Batch(name="Plain", unassisted_percent=100))
    screen = screen_of(cai)
    assert screen.labels() == [""]
    expect(screen.page.locator(".gap.marked")).to_have_count(0)
    screen.submit("ArrowRight ArrowRight Space 3 e s 1")
    assert [labels for _, *labels in saved(cai, "aspect", "polarity")] == [
        ["effectiveness", "positive"],
        ["side_effects", "negative"],
    ]


def test_locking_boundaries_sets_a_draft_back_and_turns_the_keys_off(manager, cai, screen_of):
    add_review(manager, "It works. |I am groggy. |It is dear.")
    screen = screen_of(cai)
    screen.press("3 Delete")
    screen.says("Saved")
    Batch.objects.update(boundaries_locked=True)
    screen.open()
    expect(screen.page.get_by_text("Boundaries are locked")).to_be_visible()
    screen.submit("Backspace Delete ArrowRight Space Shift+ArrowRight 1 2")
    assert saved(cai, "polarity") == [
        ("It works.", "positive"),
        ("I am groggy.", "negative"),
        ("It is dear.", "neutral"),
    ]


def test_a_retired_label_leaves_drafts_and_the_palette_but_stays_in_old_codings(manager, cai, screen_of):
    add_reviews(manager, ["Too dear.", "So cheap."])
    screen = screen_of(cai)
    screen.submit("p 1")
    screen.press("p 3")
    screen.says("Saved")
    publish(manager, replace(DEFAULT, questions=(WITHOUT_COST, POLARITY)))
    screen.open().press("p")
    assert screen.labels() == ["Positive"]
    expect(screen.page.get_by_role("button", name="Cost")).to_have_count(0)
    screen.click("Previous")
    expect(screen.page.get_by_role("heading", name="Revise")).to_be_visible()
    screen.shows(saved(cai)[0][0])
    assert screen.labels() == ["Cost, Negative"]


def test_a_new_edition_starts_with_a_later_review_and_each_coding_records_its_own(manager, cai, screen_of):
    add_reviews(manager, ["One.", "Two.", "Three."])
    screen, old = screen_of(cai), manager.study.scheme_version
    new = publish(manager, replace(DEFAULT, questions=(replace(ASPECT, retired=True), POLARITY, TOPICS)))
    for keys in ["2", "2", "2 r"]:
        screen.submit(keys)
    assert [coding.scheme_version for coding in Coding.objects.order_by("pk")] == [old, old, new]
    assert saved(cai, "aspect", "topics")[0][1:] == (None, ["relief"])
