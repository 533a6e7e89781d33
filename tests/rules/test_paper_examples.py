"""The worked examples of Na & Kyaing (2015), sections 3.5 and 3.6."""

import pytest
from msgspec.structs import replace

from scoring.rules import lexicon, ruleset
from scoring.rules.catalog import RULES
from scoring.rules.engine import RuleScorer
from scoring.rules.lexicon import Group, Lexicon
from scoring.rules.phrase import sign
from scoring.scorers import get_scorer

# The priors that the paper states, or that its examples imply.
PRIORS = Lexicon(
    "paper's priors",
    (
        Group(
            "enthusiastically, happily, proudly, great, honest, handsome, goodness, beautiful, love, like", 1
        ),
        Group("amazing, better, passion, interesting, cheer, get along", 1),
        Group("good, nice, award, succeed, success, work/v, help/v, back, off", 0.5),
        Group("failure, problem, bad, fail, gossip, lose, hard, expensive, wild, flaw, throw away", -0.5),
        Group("ineffective, prohibitive, strictly", -0.5),
        Group("glaringly, disappointed, badly, lousy, worst, dishonest, boring, misuse, die, dying", -1),
        Group("back off, blow up", -1),
        Group(
            "pain, disease, symptom, side effect, fever, adhd, headache, cancer", -1, frozenset({"disorder"})
        ),
    ),
)
PAPER = replace(ruleset.shipped("paper"), general={}, lexicons=(lexicon.shipped("classes"), PRIORS))

# The rule, the example and its value.
EXAMPLES = [
    ("verb_phrase", "enthusiastically responded", 1),
    ("verb_phrase", "glaringly stared", -1),
    ("verb_phrase", "cheer happily", 1),
    ("verb_phrase", "gossip proudly", -1),
    ("verb_phrase", "liberate badly", -1),
    ("verb_phrase", "fail badly", -1),
    ("adjectival_phrase", "strictly prohibitive", -0.75),
    ("noun_phrase", "great drug", 1),
    ("noun_phrase", "big failure", -0.5),
    ("noun_phrase", "lousy drug", -1),
    ("noun_phrase", "worst disease", -1),
    ("noun_phrase", "very nice drug", 1),
    ("conjunct", "He is good and honest", 1),
    ("conjunct", "He is bad and dishonest", -1),
    ("conjunct", "He is handsome but dishonest", 0),
    ("predicate", "provide goodness", 1),
    ("predicate", "looks beautiful", 1),
    ("predicate", "provide problems", -0.5),
    ("predicate", "lose award", -0.5),
    ("negative_valence", "suffers pain", -1),
    ("clausal_complement", "I would love to use this great drug again", 1),
    ("clausal_complement", "I will advise anyone to throw away the drug", -0.5),
    ("clausal_complement", "It is hard to like this drug", -1),
    ("clausal_complement", "It is hard to find a problem", 0.5),
    ("clause", "I like the drug.", 1),
    ("clause", "The pain started at night time", -1),
    ("clause", "This expensive drug was amazing", 1),
    ("default", "the drug's flaws", -0.5),
    ("default", "stomach pain", -1),
    ("clause", "He misuses drugs in order to sleep well", -1),
    ("clause", "The pain increased as the night was falling", -1),
    ("negation", "not good", -0.5),
    ("negation", "not lousy", 1),
    ("negation", "not perform", -0.5),
    ("polarity_shifter", "hardly good", -0.5),
    ("polarity_shifter", "hardly bad", 0.5),
    ("polarity_shifter", "rarely succeed", -0.5),
    ("polarity_shifter", "hardly fail", 0.5),
    ("polarity_shifter", "ceased boring", 1),
    ("polarity_shifter", "stopped success", -0.5),
    ("polarity_shifter", "stopped interesting", -1),
    ("polarity_shifter", "stopped to use", -0.5),
    ("decrease_disorder", "The wild dreams stopped", 1),
    ("polarity_shifter", "The effect stopped", -0.5),
    ("intensify", "enormously good", 1),
    ("mitigate", "slightly better", 0.5),
    ("maximize", "totally bad", -1),
    ("minimize", "minimal passion", 0.25),
    ("positive_valence", "helped me escape from pains", 0.5),
    ("negative_valence", "hate high level drugs", -1),
    ("decrease_disorder", "It reduces the pain", 1),
    ("predicate", "It increases the pain", -1),
    ("decrease_disorder", "It releases the pain", 1),
    ("disorder_terms", "The drug causes me hair loss", -1),
    ("decrease_disorder", "Symptoms subsided", 1),
    ("decrease_disorder", "Less side effects", 1),
    ("preposition_disorder", "good drug for fever", 0.5),
    ("preposition_disorder", "Ineffective drug for pain", -0.5),
    ("preposition_disorder", "A drug for pain", 0),
    ("positive_valence", "Helped with pain", 0.5),
    ("preposition_disorder", "Dying with pain", -1),
    ("preposition_disorder", "A guy with ADHD", -1),
    ("cause_disorder", "I hardly get my work done because of headaches.", -0.5),
    ("disorder_medication", "cancer drug", 0),
    ("multiword_terms", "back off", -1),
    ("multiword_terms", "blow up", -1),
    ("multiword_terms", "get along", 1),
    ("contradicting_connector", "Although the drug worked well, it gave me a headache", -1),
    ("maximize", "It could not completely reduce the stomach pain", -1),
]
# The default rules read these otherwise on purpose: what follows "but" decides, a bare stop is a plain
# fact, and little of a good thing is a complaint.
DEPARTURES = {"He is handsome but dishonest": -1, "stopped to use": 0, "minimal passion": -1}
SIGNS_ONLY = [  # the paper's values for these contradict its own text
    ("extremely disappointed", -1),
    ("He says that the drug works well", 1),
    ("He says that the drug does not work well", -1),
]
SIGNS = [*((text, value) for _, text, value in EXAMPLES), *SIGNS_ONLY]


@pytest.fixture(scope="module")
def paper():
    return RuleScorer(PAPER)


def fired(score):
    return [step["rule"] for step in score.trace["steps"]]


@pytest.mark.parametrize(("rule", "text", "value"), EXAMPLES)
def test_exact_value_with_the_papers_priors(score, paper, rule, text, value):
    result = score(text, paper, explain=True)
    assert result.value == value
    assert rule in fired(result)


@pytest.mark.parametrize(("text", "value"), SIGNS)
def test_sign_with_the_shipped_lexicon(score, text, value):
    assert sign(score(text, get_scorer("paper")).value) == sign(value)
    assert sign(score(text).value) == sign(DEPARTURES.get(text, value))


def test_section_3_6_takes_the_steps_that_the_paper_describes(score, paper):
    steps = score("It could not completely reduce the stomach pain", paper, explain=True).trace["steps"]
    assert [(step["rule"], step["result"]) for step in steps if step["child"] is not None] == [
        ("default", -1),
        ("maximize", 0.5),
        ("decrease_disorder", 1),
        ("clause", 1),
        ("negation", -1),
    ]


@pytest.mark.parametrize(
    ("rule", "text", "value", "value_without"),
    [
        ("question", "Is it a great drug?", 0, 1),
        ("phrasal_verb", "I would throw the pills away", -0.5, 0),
        ("negation_terms", "Nothing works", -0.5, 0.5),
        ("contradicting_connector", "Although the drug is great, it is expensive", -0.5, 1),
        ("preposition_disorder", "good drug for fever", 0.5, -1),
        ("disorder_medication", "cancer drug", 0, -1),
        ("decrease_disorder", "It reduces the pain", 1, -1),
        ("disorder_terms", "The drug causes me hair loss", -1, 0),
        ("multiword_terms", "It caused a side effect", -1, 0),
    ],
)
def test_a_rule_can_be_switched_off(score, paper, rule, text, value, value_without):
    assert score(text, paper).value == value
    assert score(text, RuleScorer(replace(PAPER, rules=PAPER.rules - {rule}))).value == value_without


def test_clauses_are_joined_by_the_larger_value(score, paper):
    result = score("It was good until it became lousy", paper, explain=True)
    assert (result.value, fired(result)[-1]) == (-1, "clause_connector")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It is good or great", 0.75),
        ("It did not help", -0.5),
        ("but makes me lousy", -1),
        ("The pain was amazing", 1),
    ],
)
def test_where_the_paper_is_silent(score, paper, text, value):
    assert score(text, paper).value == value


def test_the_paper_rule_set_is_all_of_the_papers_rules_and_no_other():
    assert ruleset.shipped("paper").rules == {name for name, rule in RULES.items() if rule.paper}
