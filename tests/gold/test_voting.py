from hypothesis import given
from hypothesis import strategies as st

from annotation import presets
from annotation.clauses import cut, span, tidy
from annotation.gold.voting import majority_of, vote
from annotation.scheme import Label, Question, Scheme
from tests.making import clauses_of

TOPICS = Question(
    "topics",
    "Topics",
    (*(Label(value, value) for value in "abc"), Label("none", "None", exclusive=True)),
    kind="several",
)
SCHEME = Scheme((TOPICS, presets.POLARITY))
TEXT = "one two three four five"
WORD_STARTS = [4, 8, 14, 19]


def by_majority(codings, scheme=presets.DEFAULT):
    return vote(codings, scheme, majority_of(len(codings)))


def decided(outcomes):
    return [clause for outcome in outcomes for clause in outcome.clauses]


def with_topics(*choices):
    return [[{"start": 0, "end": 3, "topics": list(each), "polarity": "neutral"}] for each in choices]


def test_each_question_is_voted_on_apart():
    labels = ["cost positive", "cost negative", "dosage negative"]
    [outcome] = by_majority([clauses_of("Cheap.", each) for each in labels])
    assert outcome.settled and not outcome.unanimous
    assert outcome.clauses == clauses_of("Cheap.", "cost negative")


def test_what_carries_is_kept_when_another_question_is_tied():
    [outcome] = by_majority([clauses_of("Cheap.", each) for each in ["cost positive", "cost negative"]])
    assert outcome.open_questions == {"polarity"}
    assert outcome.clauses == [{"start": 0, "end": 6, "aspect": "cost"}]


def test_a_boundary_of_one_in_three_is_dropped_and_that_coder_has_no_vote_on_the_span():
    split = clauses_of("Helped |but dizzy", "overall negative", "overall negative")
    whole = [clauses_of("Helped but dizzy", each) for each in ["overall negative", "overall neutral"]]
    [outcome] = by_majority([split, *whole])
    assert (outcome.open_boundaries, outcome.open_questions) == (False, {"polarity"})
    assert decided(by_majority([split, whole[0], whole[0]])) == whole[0]


def test_a_boundary_of_two_in_four_is_open():
    [outcome] = by_majority([clauses_of("Helped |but dizzy")] * 2 + [clauses_of("Helped but dizzy")] * 2)
    assert outcome.open_boundaries


def test_a_span_that_few_have_is_open_though_both_its_edges_carry():
    [outcome] = by_majority([clauses_of(each) for each in ["a |b |c", "a |b c", "a b |c"]])
    assert outcome.open_boundaries
    assert ["polarity" in clause for clause in outcome.clauses] == [True, False, True]


def test_several_choices_are_voted_on_label_by_label():
    assert decided(by_majority(with_topics("ab", "bc", "ac"), SCHEME))[0]["topics"] == ["a", "b", "c"]
    assert decided(by_majority(with_topics("a", "ab", "ac"), SCHEME))[0]["topics"] == ["a"]
    assert by_majority(with_topics("a", "ab"), SCHEME)[0].open_questions == {"topics"}


def test_coders_who_all_chose_differently_have_not_voted_for_no_label():
    assert by_majority(with_topics("a", "b", "c"), SCHEME)[0].open_questions == {"topics"}
    assert decided(by_majority(with_topics("", "", "c"), SCHEME))[0]["topics"] == []


def test_a_question_that_nobody_was_asked_or_that_is_retired_is_no_dispute():
    coding = clauses_of("Cheap.")
    late = Scheme((*presets.DEFAULT.questions, TOPICS))
    assert by_majority([coding, coding], late)[0].unanimous
    answered = [coding[0] | {"topics": ["a"]}]
    assert by_majority([coding, answered], late)[0].open_questions == {"topics"}
    retired = Question("topics", "Topics", TOPICS.labels, kind="several", retired=True)
    assert by_majority([coding, answered], Scheme((*presets.DEFAULT.questions, retired)))[0].unanimous


@st.composite
def coding(draw):
    topics = st.sampled_from([[], ["a"], ["b"], ["a", "b"], ["a", "c"], ["b", "c"], ["none"]])
    polarity = st.sampled_from(["negative", "positive"])
    return [
        {"start": start, "end": end, "topics": draw(topics), "polarity": draw(polarity)}
        for start, end in cut(TEXT, draw(st.sets(st.sampled_from(WORD_STARTS), max_size=2)))
    ]


panels = st.lists(coding(), min_size=1, max_size=7)


@given(panels)
def test_the_result_tiles_the_text_and_is_valid_wherever_it_is_settled(codings):
    outcomes = by_majority(codings, SCHEME)
    assert tidy(TEXT, decided(outcomes)) == decided(outcomes)
    for outcome in outcomes:
        if outcome.settled:
            assert SCHEME.checked(outcome.clauses) == outcome.clauses


@given(panels)
def test_whatever_is_filled_in_has_a_majority_of_all_the_coders(codings):
    for clause in decided(by_majority(codings, SCHEME)):
        holders = [each for coding in codings for each in coding if span(each) == span(clause)]
        if "polarity" in clause:
            assert 2 * sum(each["polarity"] == clause["polarity"] for each in holders) > len(codings)
        for value in TOPICS.values if "topics" in clause else []:
            alike = sum((value in each["topics"]) == (value in clause["topics"]) for each in holders)
            assert 2 * alike > len(codings)


@given(panels, st.randoms())
def test_the_order_of_the_coders_does_not_matter(codings, random):
    shuffled = random.sample(codings, len(codings))
    assert [each[1:] for each in by_majority(shuffled, SCHEME)] == [
        each[1:] for each in by_majority(codings, SCHEME)
    ]


@given(coding(), panels)
def test_a_coding_that_most_coders_gave_wins_whole(winner, others):
    outcomes = by_majority([*others, *[winner] * (len(others) + 1)], SCHEME)
    assert all(outcome.settled for outcome in outcomes)
    assert decided(outcomes) == winner


@given(panels)
def test_with_every_vote_needed_only_identical_segments_are_settled(codings):
    for outcome in vote(codings, SCHEME, len(codings)):
        assert outcome.settled == outcome.unanimous == outcome.segment.agreed
