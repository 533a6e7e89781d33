from math import log2, log10

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.induction.comparing import Folds
from scoring.induction.labels import NEGATIVE, POSITIVE, UNKNOWN, star_labels
from scoring.induction.lexicon import Induction
from scoring.induction.proposing import Proposer
from scoring.induction.thesaurus import sense_averages
from scoring.induction.voting import review_vote, vote
from scoring.learners.model import train
from scoring.learners.task import TooLittleGold
from scoring.parsed import Parsed
from scoring.rules.edits import Term
from scoring.rules.recipes import Recipe
from scoring.rules.word_lists import Synset
from tests.proposals.making import corpus, each_meal

RATED = [*each_meal("{} is cardboard.", 1), *each_meal("{} is velvet.", 10)]
CODED = [*each_meal("{} is cardboard.", "negative"), *each_meal("{} is velvet.", "positive")]


def lexicon_of(rows, source="both", synsets=()):
    return {entry.term: entry for entry in Induction(corpus(*rows), Recipe(), synsets).lexicon(source)}


def proposals_for(rows, recipe, source="both"):
    induction = Induction(corpus(*rows), recipe)
    return list(Proposer(induction, induction.lexicon(source), recipe).propose(source))


def answers(recipe, *texts):
    reviews = corpus(*((text, None) for text in texts))
    return [recipe.scorer().score(review.tree, review.spans)[0].polarity for review in reviews]


def synset(*words, good=0.0, bad=0.0):
    return Synset("a", good, bad, tuple((word, 1) for word in words))


def test_terms_have_up_to_three_words_and_stop_at_punctuation():
    found = Induction(corpus(*each_meal("{}, then two strange little dreams.", None, 3)), Recipe()).found
    assert {"dream", "dreams", "strange little dream", "# strange", "then # strange"} <= set(found.terms)
    assert not {"breakfast", "breakfast then", "#", "# strange little dream"} & set(found.terms)
    assert found.clauses_with(found.terms.index("little dream")).tolist() == [0, 1, 2]


def test_a_rating_takes_sides_by_its_own_scale():
    stars = [(2, 5), (3, 5), (4, 5), (4, 10), (5, 10), (7, 10), (0, 10), (4, None), (None, 10), (1, 1)]
    reviews = [Parsed(0, None, [], rating=rating, rating_scale=scale) for rating, scale in stars]
    assert star_labels(reviews).tolist() == [NEGATIVE, UNKNOWN, POSITIVE] * 2 + [NEGATIVE] + [UNKNOWN] * 3


def test_the_weightings_match_a_hand_calculation():
    rows = [
        *each_meal("{} is cardboard.", 1),
        *each_meal("{} was cardboard.", 1),
        *each_meal("{} came.", 1, 6),
    ]
    rows += [*each_meal("{} came.", 10), *each_meal("{} went.", 10, 7), ("Tea is cardboard.", 10)]
    entry = lexicon_of(rows)["cardboard"]
    probability, idf = (24 / 30) / (24 / 30 + 1 / 20), log10(50 / 25)
    assert (entry.tally.negative, entry.tally.positive) == (24, 1)
    assert entry.rescored == pytest.approx(
        {
            "probability": -idf * probability,
            "plain": -idf,
            "delta": log2((1.5 / 20.5) / (24.5 / 30.5)),
            "information": -idf * log2((24 / 25) / (30 / 50)),
        },
        abs=0.001,
    )


def test_a_prior_is_kept_where_the_counts_agree_and_rescored_where_they_do_not():
    lexicon = lexicon_of([*each_meal("{} is awful and nice.", 1), *each_meal("{} came.", 10)])
    assert (lexicon["awful"].weight(), lexicon["awful"].rescored) == (-1, {})
    assert (lexicon["nice"].prior, lexicon["nice"].polarity) == (0.5, "negative")


def test_gold_has_the_last_word_and_each_source_can_be_chosen():
    rows = [*RATED, *each_meal("{} was cardboard.", "positive"), *each_meal("{} came.", "negative")]
    found = [lexicon_of(rows, source)["cardboard"].polarity for source in ("both", "gold", "ratings")]
    assert found == ["positive", "positive", "negative"]


def test_negated_uses_drug_names_and_ratings_of_one_kind_teach_nothing():
    assert "cardboard" not in lexicon_of([*each_meal("{} is not cardboard.", 10), *each_meal("{} came.", 1)])
    assert "somnex" not in lexicon_of([*each_meal("{} with Somnex.", 10), *each_meal("{} came.", 1)])
    assert not lexicon_of(each_meal("{} is cardboard.", 1))


def test_medical_terms_carry_their_concept():
    entry = lexicon_of(each_meal("{} gave me a sore throat.", None, 3))["sore throat"]
    assert entry.polarity == "negative" and entry.concept_id.startswith("HP:")
    rows = [*each_meal("{} comes with the drug.", None), *each_meal("{} drugged me.", None, 3)]
    assert "drug" not in lexicon_of(rows)


def test_a_synonym_is_kept_only_if_it_keeps_its_seeds_company():
    rows = [
        *each_meal("{} tastes awful on the tongue.", None, 6),
        *each_meal("{} tastes rank on the tongue.", None, 4),
        *each_meal("{} arrived in a tremendous van today.", None, 4),
    ]
    synsets = [synset("awful", "rank"), synset("awful", "tremendous")]
    lexicon = lexicon_of(rows, synsets=synsets)
    assert (lexicon["rank"].synonym_of, lexicon["rank"].weight()) == ("awful", -1)
    assert lexicon["rank"].relatedness > 0.4 and "tremendous" not in lexicon


def test_sentiwordnet_scores_are_averaged_over_senses():
    senses = [synset("dire", bad=1), synset("dire", "left", bad=0.25, good=0.25), synset("left", bad=0.5)]
    assert sense_averages(senses) == {"dire": -0.625, "left": 0}
    entry = lexicon_of(each_meal("{} is dire.", None, 3), synsets=senses)["dire"]
    assert (entry.weight(), entry.prior_source) == (-0.625, "SentiWordNet")


@pytest.mark.parametrize(
    ("text", "total"),
    [("good but sore", -1), ("not good", -1), ("not not good", 1), ("no sleep good", -2), ("not today", 0)],
)
def test_terms_vote_and_a_negation_switches(text, total):
    assert vote(text.split(), {"good": 1, "sore": -2, "sleep": 1, "no sleep": -3}) == total


@given(st.lists(st.sampled_from(["good", "sore", "not", "", "day"])))
def test_one_more_negation_reverses_any_vote(words):
    weights = {"good": 1, "sore": -2, "good day": 0.5}
    assert vote([*words, "never"], weights) == -vote(words, weights)


def test_a_review_takes_the_side_of_most_clauses():
    assert review_vote(["negative", "neutral", "neutral", None]) == "negative"
    assert review_vote(["negative", "positive"]) == "neutral"


def test_vote_switch_learns_from_gold():
    model = train("vote-switch", corpus(*CODED, *each_meal("{} came.", "neutral")))
    scores = model.score_all(corpus(("Jam is velvet.", 1), ("Jam is never velvet.", 10), ("Jam came.", 1)))
    assert [each.polarity for (each,) in scores] == ["positive", "negative", "neutral"]
    with pytest.raises(TooLittleGold, match="only polarity"):
        train("vote-switch", corpus(*CODED, *each_meal("{} came.", "mixed")))


def test_vote_switch_knows_plain_words_and_disorders_that_its_gold_lacks():
    model = train("vote-switch", corpus(*CODED, *each_meal("{} came.", "neutral")))
    scores = model.score_all(corpus(("Jam is wonderful.", 1), ("I got tinnitus.", 1), ("No tinnitus.", 1)))
    assert [each.polarity for (each,) in scores] == ["positive", "negative", "positive"]


def test_a_review_is_never_scored_by_its_own_labels():
    """Copies of a text share a fold, so nothing else can teach its words."""
    reviews = corpus(*[("Jam is cardboard.", 1)] * 12, *each_meal("{} came.", 10), *each_meal("{} left.", 1))
    induction = Induction(reviews + corpus(*each_meal("{} went.", 10)), Recipe())
    assert "cardboard" in {entry.term for entry in induction.lexicon()}
    assert Folds(induction, "both").votes(reviews[0], "probability") == ["neutral"]


def test_proposals_from_gold_mend_the_rules_once_each():
    proposals = proposals_for(CODED, Recipe())
    assert [proposal.kind for proposal in proposals] == ["From gold"] * 2
    mended = Recipe().adding(edit for proposal in proposals for edit in proposal.edits)
    assert answers(mended, "Jam is cardboard.", "Jam is velvet.") == ["negative", "positive"]
    assert not proposals_for(CODED, mended)


def test_gold_that_leans_one_way_proposes_no_stop_word():
    words = ["awful", "great", "terrible", "happy", "bad", "good", "sad", "fine", "horrible", "wonderful"]
    texts = [f"I am {word}" for word in words]
    assert "neutral" not in answers(Recipe(), *texts)
    assert not proposals_for([(text, "neutral") for text in texts], Recipe())


def test_ratings_propose_complaints_but_never_excuse_one():
    rows = [*RATED, *each_meal("{} is a slight nuisance.", 10), *each_meal("{} went.", 5)]
    proposals = proposals_for(rows, Recipe())
    assert [(each.kind, "cardboard" in each.title) for each in proposals] == [("From star ratings", True)]


def test_the_full_rule_set_advises_the_papers():
    rows = each_meal("{} came and the headache is gone.", None)
    mended = Recipe("paper").adding(
        edit for each in proposals_for(rows, Recipe("paper")) for edit in each.edits
    )
    assert [answers(recipe, rows[0][0]) for recipe in (Recipe("paper"), mended)] == [
        ["negative"],
        ["positive"],
    ]
    assert not proposals_for(rows, Recipe("paper"), "ratings")


def test_a_term_that_someone_edited_is_left_alone():
    proposals = proposals_for(CODED, Recipe().adding([Term("cardboard", 0)]))
    assert "cardboard" not in {edit.term for proposal in proposals for edit in proposal.edits}


@pytest.mark.parametrize("rows", [[], [("…", 1)], [("💊 !", 10)] * 3])
def test_a_corpus_with_no_words_gives_nothing(rows):
    assert not proposals_for(rows, Recipe("paper"))
    standings = Folds(Induction(corpus(*rows), Recipe()), "both").standings()
    assert not np.any([each.clauses.n for each in standings])
