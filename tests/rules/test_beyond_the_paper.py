"""The default rule set on made-up sentences of each kind that the paper's error analysis names."""

import pytest
from spacy.tokens import Doc

from scoring.language.parser import load
from scoring.scorers import get_scorer

POLARITIES = {"+": "positive", "-": "negative", "0": "neutral"}
CASES = """
modality
0 I hope this one clears my skin.
0 Hopefully the cramps will ease.
0 It might help with the stiffness.
0 If I walked more, I would lose more weight.
0 My doctor says the nausea will fade.
0 I am not sure whether it is working.
+ I would recommend it if you can get it.
- I get a pounding headache if I take it late.
+ I would be a wreck without it.

inflections
+ It relieved my pain.
+ The tablets improved my anxiety.
+ I am so relieved.
- It is worsening my concentration.
- There was a clear worsening.
+ It is calming my anxiety.

negation
- It did not help and made me dizzy.
+ I have had no nausea, headaches or rashes.
+ No cramps, no spotting.
- No appetite, awful dreams.
- It hardly reduces the swelling.
- I don't think it works.
+ It works without making me drowsy.
+ My knees have never felt better.
- I never had migraines until I took this.
- Nothing helped.
+ I have nothing bad to tell you.
- I can't sleep.
- I can no longer concentrate.
+ The hiccups were not that bad.
+ Grandpa is no longer depressed.
- The rash never went away.

idioms
+ It keeps my life on track.
+ This little tablet gave me my life back.
+ Works like a charm.
- It costs an arm and a leg.
- Never again.
- I will not be taking this again.
- It is not for me.

fragments, run-ons and lists
- Dry mouth, low libido, blurry vision, no energy.
- felt awful couldnt eat stomach hurt all day
+ It has eased my anxiety, depression and insomnia.
+ Slow to start but worth it.
+ I feel wonderful after years of pain.
- I hate being dizzy.

spelling
- Constant nausia and diarhea.
- The drowsyness is there every day.
- It didnt work.
- it does'nt help
+ Its been wonderfull.
- THIS SYRUP DOES NOT WORK

pronouns
+ I had a rash at first, |but it stopped.
- I had a rash, |and then it increased.
- The headaches eased for a while, |but they came back.

stopping, returning and worsening
+ The bleeding stopped.
- The bleeding would not stop.
- It stopped working.
- My acne came back.
- My joint pain got worse.
- It made my anxiety worse.
+ The tremor is gone.
+ I am less anxious and irritable.
+ The benefits outweigh the burping.
+ The hiccups were mild.
- I had a mild toothache.
+ It took the ache away.

quantities
- I gained twenty pounds.
+ Her blood pressure went right down.
- It raised my cholesterol.
+ I have more energy.
- My sex drive dropped.
- He is losing his hair.
+ I have no cravings.
+ I can finally sleep.
+ Went from a bmi of 33 to 31.
- My blood sugar went from 110 to 180.
- The dose is too strong.

prices and marks
- A month's supply is $340.
+ I only pay $4.
- The price doubled.
- Our new plan does not cover it.
- I cannot afford it.
+ My insurance covers it.
+ I give it 9 out of 10.

plain facts
0 I take 20 mg twice a day.
0 My doctor prescribed it for severe back pain and arthritis.
0 I was put on it to help my migraines.
0 I went from 10 mg to 20 mg.
0 My doctor recommended this brand.
0 Drink plenty of water to avoid headaches.
0 Does anyone else get cramps?
0 I take a pain medication at night.

context
- My tongue turned white.
- It was awful, |and it lasted and lasted.
"""


@pytest.mark.parametrize("case", [line for line in CASES.splitlines() if line[:1] in POLARITIES])
def test_polarity(score, case):
    assert score(case[2:]).polarity == POLARITIES[case[0]]


@pytest.mark.parametrize(
    ("condition", "expected"), [("Weight Loss", "positive"), ("Obesity", "positive"), ("ADHD", "negative")]
)
def test_lost_appetite_is_good_news_only_for_a_slimming_drug(score, condition, expected):
    assert score("I have no appetite at all!", condition=condition).polarity == expected


@pytest.mark.parametrize(
    "text", ["I lost too much weight.", "I am losing too much hair.", "I felt sick all day and lost weight."]
)
def test_a_loss_in_a_complaint_is_bad_news(score, text):
    assert score(text, drug="Zoloft", condition="Depression").polarity == "negative"


def test_sleepiness_is_good_news_only_for_a_sleeping_drug(score):
    assert score("It makes me sleepy.", drug="Zolpidem").polarity == "positive"
    assert score("It makes me sleepy.", drug="Cetirizine").polarity == "negative"


def test_pregnancy_is_good_news_only_for_a_fertility_drug(score):
    assert score("I got pregnant.", condition="Female Infertility").polarity == "positive"
    assert score("I got pregnant.", condition="Birth Control").polarity == "negative"


@pytest.mark.parametrize("base", ["paper", "rules"])
def test_no_entry_for_a_verbs_form_hides_what_the_verb_does(base):
    """A spelling is looked up before its lemma, so “worsening” as a noun must not stand for the verb."""
    nlp, vocabulary = load(), get_scorer(base).situations.common
    doing = {"increase", "decrease", "relief", "positive_valence", "negative_valence"}
    hidden = set()
    for word in vocabulary.speller.words:
        if word.endswith(("ed", "ing")):
            tag = "VBG" if word.endswith("ing") else "VBD"
            (token,) = nlp.get_pipe("lemmatizer")(Doc(nlp.vocab, [word], pos=["VERB"]))
            form, verb = (vocabulary.words[each, token.lemma_, tag] for each in (word, token.lemma_))
            if verb.classes & doing and not form.classes & {*doing, "disorder"}:  # “drained” is a complaint
                hidden.add(word)
    assert not hidden
