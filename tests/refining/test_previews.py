import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from annotation.erasure.actions import erase
from annotation.jobs.running import run_pending
from scoring.corpus import gold_reviews
from scoring.models.rule_sets import Draft
from scoring.refining.previews import compare
from scoring.refining.shelves import Shelves
from scoring.refining.versions import add_to_draft, publish
from scoring.rules import edits
from scoring.rules.catalog import RULES
from scoring.rules.engine import RuleScorer
from scoring.rules.recipes import Recipe

# They have what lets an edit act from afar: misspellings, "it" for a symptom, and clauses that carry on.
REVIEWS = [
    ("I had a rash on Monday, |but it stopped. |Then the glimmer came, |and it faded.", "Somnex"),
    ("The nausia was awful |and the carpet was beige |but the sofa was green.", "Somnex"),
    ("The cardbord taste is back. |I never eat cardboard |and the sofa knows.", "Calmora"),
    ("It did not work for 3 weeks. |The glimmer wore off |and I could sleep.", "Zolpidem"),
    ("My doctor took the pain away. |Work is very beige, |but I sleep. |It costs 200 dollars.", "Calmora"),
    ("No side effects at all! |Is the carpet working? |The glimer is less.", "Somnex"),
]
LABELS = ["side_effects negative", "effectiveness positive", "overall neutral"]
WORDS = "rash glimmer nausea nausia carpet beige sofa cardboard cardbord work sleep not be pain and the fade"

words = st.sampled_from(WORDS.split())
plain_terms = st.one_of(
    words,
    words,
    st.sampled_from(
        ["work/v", "work/n", "wear off", "side effect", "# week", "cardboard taste", "glimmer fly"]
    ),
    st.builds("{}{}{}".format, words, st.sampled_from([" ", "|", " ... ", " _ ", "? "]), words),
)
terms = plain_terms | st.sampled_from(["@disorder be", "the @disorder", "_ sofa", "@negation ... work"])
when = st.sampled_from([(), (), ("calmora",), ("som", "zolp")])
priors = st.sampled_from([-1, -0.2, 0, 0.5, 1])
classes = st.lists(
    st.sampled_from(["disorder", "decrease", "negation", "phrasal", "pronoun", "connective"]), max_size=2
)
any_edit = st.one_of(
    st.builds(edits.Term, terms, priors, st.none() | classes, when=when),
    st.builds(edits.Term, terms, st.none(), classes, when=when),
    st.builds(edits.Disorder, plain_terms, when=when),
    st.builds(edits.Pattern, terms, st.sampled_from(["negative", "neutral", "positive"]), when=when),
    st.builds(edits.AspectCue, plain_terms, st.sampled_from(["cost", "overall"]), when=when),
    st.builds(edits.Treats, plain_terms, when=when),
    st.builds(edits.Switch, st.sampled_from(sorted(RULES)), st.booleans())
    | st.builds(edits.NeutralBand, st.sampled_from([0, 0.3, 0.6]))
    | st.builds(
        edits.WordList,
        st.just("list"),
        st.dictionaries(words, priors, min_size=1),
        st.sampled_from(["gaps", "general", "first"]),
    ),
)


def preview(study, added):
    shelves = Shelves(study)
    return compare(shelves, shelves.draft, shelves.draft.adding(added))


def rescored(reviews, recipe):
    """Every clause's gold and answer, from a scorer that shares nothing with those of previews."""
    scorer, rows = RuleScorer(recipe.rule_set()), {"polarity": {}, "aspect": {}}
    for review in reviews:
        scores = scorer.score(review.tree, review.spans, drug=review.drug)
        aspects = scorer.tagger.aspects(review.tree, review.spans, review.drug)
        for clause, score, aspect in zip(review.clauses, scores, aspects, strict=True):
            where = review.id, clause["start"], clause["end"]
            rows["polarity"][where] = clause["polarity"], score.polarity
            rows["aspect"][where] = clause["aspect"], aspect
    return rows


def test_a_preview_equals_a_full_rescoring(add_gold, study):
    for shift, (marked, drug) in enumerate(REVIEWS):
        add_gold(marked, *(LABELS[(shift + n) % 3] for n in range(marked.count("|") + 1)), drug=drug)
    reviews = list(gold_reviews(study))

    @settings(max_examples=50, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(["rules", "rules", "paper"]),
        st.lists(any_edit, max_size=3),
        st.lists(any_edit, min_size=1, max_size=2),
    )
    @example("rules", [], [edits.Term("rash", 0, ())])  # reaches "it stopped"
    @example("rules", [], [edits.Term("beige", 1)])  # reaches "but the sofa was green"
    @example("rules", [], [edits.Term("cardboard", 1)])  # reaches "cardbord"
    @example("rules", [], [edits.Term("nausia fly", 1)])  # "nausia" is no longer corrected
    def check(base, drafted, added):
        draft = Draft(study=study)
        draft.recipe = Recipe(base).adding(drafted)
        draft.save()
        result = preview(study, added)
        old, new = rescored(reviews, draft.recipe), rescored(reviews, draft.recipe.adding(added))
        for question, effect in [("polarity", result.polarity), ("aspect", result.aspect)]:
            rows = [
                (*where, gold, was, new[question][where][1]) for where, (gold, was) in old[question].items()
            ]
            assert effect.fixed == [row for row in rows if row[3] == row[5] != row[4]]
            assert effect.broken == [row for row in rows if row[3] == row[4] != row[5]]
            assert effect.changed == sum(row[4] != row[5] for row in rows)
            for figures, answers in [(effect.before, old), (effect.after, new)]:
                pairs = list(zip(*answers[question].values(), strict=True))
                assert figures.accuracy == pytest.approx(accuracy_score(*pairs))
                assert figures.macro_f1 == pytest.approx(f1_score(*pairs, average="macro"))

    check()


def test_a_preview_names_development_clauses_only(gold, study):
    effect = preview(study, [edits.Term("cardboard", -1)]).polarity
    assert [change.review_id for change in effect.fixed] == [gold[0].pk, gold[1].pk]
    assert [change.review_id for change in effect.broken] == [gold[2].pk]
    assert (effect.clauses, effect.before.accuracy, effect.after.accuracy) == (4, 0.5, 0.75)


def test_previews_follow_new_gold_and_new_versions(gold, add_gold, manager, study):
    edit = edits.Term("cardboard", -1)
    assert len(preview(study, [edit]).polarity.fixed) == 2
    add_gold("Dinner is cardboard.", "side_effects negative")
    assert len(preview(study, [edit]).polarity.fixed) == 3
    add_to_draft(manager, [edit])
    publish(manager, "")
    assert preview(study, [edit]).polarity.changed == 0


def test_a_worker_gets_previews_ready_and_keeps_nothing_old(gold, manager, study):
    for prior in (-1, 1):
        add_to_draft(manager, [edits.Term("cardboard", prior)])
        assert Shelves(study).backlog()
        run_pending(study)
        assert not Shelves(study).backlog()
    assert study.shelves.count() == 3 * 3  # for each review: the index, the version's answers and the draft's


def test_erasing_a_review_takes_its_words_out_of_the_index(gold, manager, study):
    def indexed():
        return any(b"lunch" in bytes(shelf.data) for shelf in study.shelves.all())

    preview(study, [])
    assert indexed()
    erase(manager, gold[1].pk)
    assert not indexed()
    assert preview(study, []).polarity.clauses == 3
