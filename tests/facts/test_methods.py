"""The paper's methods, on sentences small enough to check by hand."""

import pytest

from annotation.clauses import cut
from scoring.indirect import classifiers
from scoring.indirect.combinations import combine
from scoring.indirect.corpus import distant_labels
from scoring.indirect.drugs import generic_name
from scoring.indirect.factnet import Drug, Formulary
from scoring.indirect.knowledge import Fact, KnowledgeBase
from scoring.indirect.listing import Listing
from scoring.indirect.measuring import SETTLED, Examiner
from scoring.indirect.mining import Mined
from scoring.indirect.opinions import opinions
from scoring.indirect.proposing import proposals
from scoring.indirect.reading import read_drug_file
from scoring.indirect.words import meaning_of
from scoring.language.prepare import parse
from scoring.parsed import Parsed
from scoring.rules.recipes import Recipe
from tests.facts.making import FILES, source
from tests.making import clauses_of

SLIMMING = {"drug": "Adipex-P", "condition": "Obesity"}
GLOOM = {"drug": "Zoloft", "condition": "Depression"}


def said(marked, *labels, id=0, **about):
    (tree,) = parse([marked.replace("|", "")])
    return list(opinions(Parsed(id, tree, clauses_of(marked, *labels), **about), Recipe("paper").scorer()))


def effect(text):
    return said(text)[0].effects[0]


@pytest.fixture(scope="module")
def formulary():
    return Formulary(
        (name, each) for name, text in FILES.items() for each in read_drug_file(source(text)).listings
    )


def mine(formulary, found, gold=()):
    drugs = {each.drug: formulary.drug(each.drug) for each in [*found, *gold]}
    return Mined(found, gold, drugs, [fact for drug in set(drugs.values()) for fact in formulary.facts(drug)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This drug decreased my vision.", "less vision"),
        ("It reduced the severity of my headaches and nausea.", "less headache, less nausea"),
        ("The rash went away.", "less skin rash"),
        ("My anxiety got worse.", "more anxiety"),
        ("I have lost ten pounds.", "less weight"),
        ("It lowered my high blood pressure.", "less blood pressure"),
        ("I had no appetite.", "less appetite"),
        ("I could not sleep.", "less sleep"),
        ("It did not reduce the pain.", "not less pain"),
        ("No weight gain, but some acne.", "not more weight, more acne"),
        ("I check my weight daily.", ""),
    ],
)
def test_effects_are_read_from_the_tree(text, expected):
    found = [each for opinion in said(text) for each in opinion.effects]
    assert ", ".join("not " * each.negated + " ".join(each.concept) for each in found) == expected


def test_a_label_gives_uses_and_side_effects_but_not_denials_or_who_was_treated(formulary):
    drug = formulary.drug("Somnex")  # a brand that only the label knows
    assert drug == Drug("zolpidem", ("sleep aid",), labelled=True)
    signs = {fact.concept: fact.sign for fact in formulary.facts(drug)}
    assert signs == {("less", "insomnia"): 1, effect("Dizziness.").concept: -1, ("more", "nausea"): -1}


def test_siders_terms_meet_patients_words(formulary):
    concepts = {fact.concept for fact in formulary.facts(formulary.drug("Zoloft"))}
    assert {
        effect(text).concept for text in ("I got diarrhea.", "Blurry vision.", "I gained weight.")
    } < concepts


def test_a_combination_has_a_label_only_if_every_ingredient_has(formulary):
    assert formulary.drug("sertraline / phentermine").labelled
    assert not formulary.drug("sertraline / ibuprofen").labelled


def test_a_combinations_label_is_not_that_of_one_ingredient():
    night = Listing("night", "acetaminophen / diphenhydramine", brands=["tylenol pm"], harms=["drowsiness"])
    formulary = Formulary([("file", night)])
    assert [formulary.drug(name).labelled for name in ("Tylenol-PM", "Tylenol")] == [True, False]


@pytest.mark.parametrize(
    "names",
    [
        ("Nexplanon", "Implanon", "Etonogestrel"),
        ("Loestrin 24 Fe", "Ethinyl estradiol / norethindrone", "norethisterone + ethinylestradiol"),
        ("NuvaRing", "Ethinyl estradiol / etonogestrel"),
        ("Pyridostigmine bromide", "pyridostigmine"),
        ("YAZ", "Drospirenone / ethinyl estradiol"),
    ],
)
def test_brands_salts_and_spellings_are_one_drug(names):
    assert len(set(map(generic_name, names))) == 1


def test_a_brand_in_sider_is_known_by_a_loaded_label():
    sider = Listing("CID1", "somnex", harms=["nausea"])
    label = Listing("zolpidem", "zolpidem", brands=["somnex"])
    assert Formulary([("sider", sider), ("label", label)]).drug("Ambien").labelled


@pytest.mark.parametrize(
    ("stereo", "files"), [("CID000000009", {"se (with citalopram)"}), ("CID000000001", set())]
)
def test_a_stereoisomer_has_its_compounds_label_if_sider_files_any_there(stereo, files):
    tables = {"names": "CID100000001\tcitalopram\n", "se": f"CID100000001\t{stereo}\tC1\tPT\tC1\tNausea\n"}
    formulary = Formulary(
        (name, each) for name, text in tables.items() for each in read_drug_file(source(text)).listings
    )
    drug = formulary.drug("Lexapro")
    assert (drug.generic, drug.labelled) == ("escitalopram", bool(files))
    assert {fact.basis for fact in formulary.facts(drug)} == files


def test_facts_generalise_to_types_and_groups_and_match_through_synonyms():
    cured = [Fact("a", "reduce", "less", meaning_of(name, "digestive system").entity, 1) for name in "xyz"]
    assert KnowledgeBase(cured).sign("b", effect("It eased my nausea.")) == 1  # by type
    assert KnowledgeBase(cured).sign("b", effect("It eased my acne.")) == 1  # by group
    assert KnowledgeBase(cured).sign("b", effect("It reduced my vision.")) == 0
    assert KnowledgeBase(cured[:2]).sign("b", effect("It eased my nausea.")) == 0
    exception = Fact("b", "stop", "less", effect("Nausea.").entity, -1)
    assert KnowledgeBase([*cured, exception]).sign("b", effect("It eased my nausea.")) == -1


def test_the_three_ways_to_combine():
    pairs = [(1, -1), (1, 0), (0, -1), (1, 1), (0, 0)]
    assert [combine("opinions_first", *pair) for pair in pairs] == [-1, 1, -1, 1, 0]
    assert [combine("labels_first", *pair) for pair in pairs] == [1, 1, -1, 1, 0]
    assert [combine("agreeing", *pair) for pair in pairs] == [0, 1, -1, 1, 0]


def test_each_way_labels_what_the_last_left_and_none_reads_gold():
    sections = [{"name": "benefitsReview", "start": 0, "end": 99}]
    found = [
        *said("It eased my depression |and it raised my energy |but it lowered my libido.", **GLOOM),
        *said("It improved my memory.", "overall negative", sections=sections, **GLOOM),
        *said("It decreased my vision.", rating=1, rating_scale=10, **GLOOM),
        *said("I have acne.", rating=10, rating_scale=10, **GLOOM),
        *said("It boosted my motivation.", "overall positive", drug="Zoloft", condition="Gout"),
    ]
    labelled = distant_labels(found, {"Zoloft": Drug("sertraline")}, KnowledgeBase([]))
    expected = [(1, "known effect"), (1, "and/but"), (-1, "and/but"), (1, "section"), (-1, "rating")]
    assert [(each.sign, each.basis) for each in labelled] == expected


def test_the_baselines_count_or_add_priors_after_shifters():
    (opinion,) = said("Not good, and a mild and brief rash.")
    priors = {"good": 0.9, "mild/a": 0.1, "brief": 0.1}
    assert (classifiers.lexicon_vote(opinion, priors), classifiers.lexicon_sum(opinion, priors)) == (1, -1)


def test_the_svm_learns_from_the_corpus_and_is_silent_without_both_sides():
    good, bad = said("It eased my pain. |It gave me a rash.")
    asked = said("It eased my acne. |It gave me hives.")
    assert classifiers.svm(classifiers.paper_features, [(good, 1), (bad, -1)] * 5, asked) == [1, -1]
    assert classifiers.svm(classifiers.paper_features, [(good, 1)], asked) == [0, 0]


@pytest.fixture(scope="module")
def weight(formulary):
    found = []
    for review in range(12):
        found += said("I lost weight.", id=review, **SLIMMING)
        found += said("I lost weight.", id=100 + review, rating=1, rating_scale=10, **GLOOM)
    return mine(formulary, found)


def test_lost_weight_is_good_for_a_slimming_pill_and_bad_for_an_antidepressant(weight):
    assert "opposing side effects" in weight.ambiguous["less", "weight"]
    assert {each.name: each.sign for each in weight.situations["less", "weight"]} == {
        "obesity": 1,
        "depression": -1,
    }


def test_a_settled_context_reaches_the_scorer_and_its_trace(weight):
    scorer = (
        Recipe("paper").adding(edit for each in proposals(weight, "agreeing") for edit in each.edits).scorer()
    )
    (tree,) = parse(["She lost some weight."])
    (slim,), (gloomy,) = (
        scorer.score(tree, cut(tree.text, []), explain=True, **about) for about in (SLIMMING, GLOOM)
    )
    assert (slim.polarity, gloomy.polarity) == ("positive", "negative")
    assert "settled by context" in str(slim.trace)


def test_a_clash_between_facts_and_corpus_makes_a_concept_ambiguous(formulary):
    found = []
    for review in range(16):
        about = {"drug": "abc"[review % 3], "rating": 1 if review % 3 else 10, "rating_scale": 10}
        found += said("It made me drowsy.", id=review, **about)
    assert mine(formulary, found).ambiguous == {("more", "drowsiness"): ["facts and reviews clash"]}


def test_an_indication_tells_a_treated_symptom_from_a_side_effect(formulary):
    found = [each for review in range(3) for each in said("My insomnia is gone.", id=review, drug="Somnex")]
    edits = [edit for each in proposals(mine(formulary, found), "agreeing") for edit in each.edits]
    (tree,) = parse(["My insomnia is gone."])
    tag = Recipe().adding(edits).scorer().tagger.aspects
    assert [tag(tree, cut(tree.text, []), drug) for drug in ("Somnex", "Calmora")] == [
        ["effectiveness"],
        ["side_effects"],
    ]


def test_a_labels_use_is_not_proposed_as_treated_where_patients_mostly_complain_of_it(formulary):
    found = said("My insomnia is gone.", drug="Somnex")
    for review in range(1, 4):
        found += said("It gave me insomnia.", id=review, drug="Somnex", rating=1, rating_scale=10)
    assert "Treated symptom" not in {each.kind for each in proposals(mine(formulary, found), "agreeing")}


def test_no_review_is_settled_by_its_own_gold(formulary):
    def accuracy(*polarities):
        gold = [
            each
            for review, polarity in enumerate(polarities)
            for each in said("I lost weight.", f"overall {polarity}", id=review, **GLOOM)
        ]
        return Examiner(mine(formulary, [], gold)).settling({("less", "weight")})[SETTLED].value

    assert accuracy("positive", "positive") == 1
    assert accuracy("positive", "negative") == 0
