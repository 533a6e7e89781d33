import pytest

from annotation.presets import ASPECT
from scoring.language import aspects, cues, datafiles
from scoring.language.tree import Tree


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("It worked within the hour.", "effectiveness"),
        ("The migraines are gone.", "effectiveness"),
        ("It made me dizzy.", "side_effects"),
        ("Not one side effect all winter.", "side_effects"),
        ("I was diagnosed with migraine as a child.", "condition"),
        ("I was prescribed this for migraines.", "condition"),
        ("I take 50mg twice a day.", "dosage"),
        ("I have been on it for about three months.", "dosage"),
        ("The tablets are hard to swallow.", "dosage"),
        ("My insurer balks at the price.", "cost"),
        ("I would recommend it to my neighbours.", "overall"),
        ("I work out at the gym.", "overall"),
        ("My cat is called Biscuit.", "overall"),
    ],
)
def test_aspects_follow_the_codebook(prepared, text, aspect):
    assert prepared(text, drug="Cephalix", condition="Migraine").aspects == [aspect]


@pytest.mark.parametrize(
    ("context", "aspect"),
    [
        ({"condition": "Obesity"}, "effectiveness"),
        ({"condition": "Epilepsy"}, "side_effects"),
        ({"drug": "Phentermine"}, "effectiveness"),
        ({"drug": "Phentermine", "condition": "Epilepsy"}, "side_effects"),
    ],
)
def test_the_same_change_is_the_purpose_of_one_drug_and_a_side_effect_of_another(prepared, context, aspect):
    assert prepared("My appetite has dropped.", **context).aspects == [aspect]


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("It stopped my headache", "effectiveness"),
        ("It could not reduce the stomach pain", "effectiveness"),
        ("This drug eased my cramps.", "effectiveness"),
        ("It gave me a headache.", "side_effects"),
        ("Stopping it ended my headaches.", "side_effects"),
        ("I was ill for years.", "condition"),
        ("I was ill for days.", "side_effects"),
    ],
)
def test_with_no_condition_given_the_words_around_a_symptom_decide(prepared, text, aspect):
    assert prepared(text).aspects == [aspect]


@pytest.mark.parametrize(
    ("condition", "aspect"), [("Depression", "effectiveness"), ("High Cholesterol", "side_effects")]
)
def test_feeling_better_is_no_benefit_where_the_illness_cannot_be_felt(prepared, condition, aspect):
    assert prepared("I feel better.", condition=condition).aspects == [aspect]


def test_a_symptom_is_the_condition_before_the_drug_works_and_a_side_effect_after(prepared):
    symptom, relief = "I was constantly dizzy.", "This drug worked."
    assert prepared(f"{symptom} {relief}").aspects == ["condition", "effectiveness"]
    assert prepared(f"{relief} {symptom}").aspects == ["effectiveness", "side_effects"]


def test_a_review_can_name_its_own_condition(prepared):
    assert prepared("I take this for tinnitus. The tinnitus has gone.").aspects == [
        "condition",
        "effectiveness",
    ]


def test_a_clause_with_no_cue_follows_the_one_before(prepared):
    assert prepared("I got a rash, and it spread everywhere.").aspects == ["side_effects"] * 2


def test_a_sections_name_is_a_cue(prepared):
    sections = [
        {"name": "benefitsReview", "start": 0, "end": 5},
        {"name": "Side effects", "start": 7, "end": 12},
    ]
    assert prepared("None.\n\nNone.", sections=sections).aspects == ["effectiveness", "side_effects"]


def test_the_treated_symptom_is_a_side_effect_when_it_is_listed_as_one(prepared):
    text = "The nausea was worse."
    sections = [{"name": "Side effects", "start": 0, "end": len(text)}]
    assert prepared(text, condition="Nausea").aspects == ["effectiveness"]
    assert prepared(text, condition="Nausea", sections=sections).aspects == ["side_effects"]


def test_any_spans_of_a_stored_tree_can_be_tagged(prepared):
    text = "It works and costs very little."
    tree = Tree.from_bytes(prepared(text).tree.to_bytes(), text)
    assert aspects.tag_aspects(tree, [(0, 8), (9, 31)]) == ["effectiveness", "cost"]
    assert len(aspects.tag_aspects(tree, [(0, 4), (4, 6), (6, 31)])) == 3  # the second lies inside a word


def test_the_rules_name_only_known_aspects_and_use_every_cue():
    assert set(aspects.ASPECTS) == set(ASPECT.values)
    used = {cue for rule in aspects.RULES for cue in rule.needs | rule.forbids}
    computed = {
        "treated",
        "treated by name",
        "drug",
        "good",
        "bad",
        "self",
        "history",
        "opening",
        "build-up",
        "closing",
        "silent",
        "treated subject",
        *aspects.SECTION_CUES,
    }
    assert used == (set(cues.CLASSES) - {"no cue"}) | computed


def test_each_family_of_conditions_is_complete():
    fields = {(family, line.partition(":")[0]) for family, line in datafiles.entries("conditions.txt")}
    required = {(family, field) for family, _ in fields for field in ("condition", "drug", "words")}
    assert {field for _, field in fields ^ required} == {"kind"}
