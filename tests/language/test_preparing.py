from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.clauses import inside_characters, span, tidy
from annotation.files.reviews import Record
from scoring.language import prepare as preparing
from scoring.language.prepare import BATCH, Failed, Prepared, prepare

PIECES = [
    *[
        "I",
        "it",
        "its",
        "works",
        "was",
        "did",
        "not",
        "and",
        "but",
        "so",
        "however",
        "because",
        "when",
        "nausea",
    ],
    *[
        "50mg",
        "Dr.",
        "dizzyness",
        "for",
        "The",
        "2",
        "👩‍👩‍👧",
        "e\u0301",
        "İ",
        "\u200d",
        "\u0301",
        "\xa0",
        "\r\n",
    ],
    *[*".,;:!?-()\"'… ", ":)", "--", "'s"],
]
texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])).map("".join), max_size=25
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts.map("".join).filter(str.strip))
def test_any_text_is_tiled_and_no_character_is_cut(prepared, text):
    result = prepared(text)
    assert isinstance(result, Prepared), result
    for spans in (result.sentences, result.clauses):
        assert list(map(span, tidy(text, [{"start": start, "end": end} for start, end in spans]))) == spans
    starts = {start for start, _ in result.clauses}
    assert {start for start, _ in result.sentences} <= starts
    assert len(result.aspects) == len(result.clauses)
    assert len(set(result.split_hints) - starts - inside_characters(text)) == len(result.split_hints)


def test_a_review_that_crashes_fails_alone(monkeypatch):
    legible = preparing.parser.legible
    monkeypatch.setattr(preparing.parser, "legible", lambda text: legible(text) if text != "Boom." else 1 / 0)
    first, failed, last = prepare(map(Record, ["It works.", "Boom.", "It costs a lot."]))
    assert failed == Failed("ZeroDivisionError: division by zero")
    assert (first.aspects, last.aspects) == (["effectiveness"], ["cost"])


def test_reviews_are_read_one_batch_at_a_time():
    numbers = count()
    results = prepare(Record(f"Day {number}.") for number in numbers)
    assert next(results).tree.text == "Day 0."
    assert next(numbers) == BATCH


def test_a_very_long_review_with_no_punctuation_is_split(prepared):
    text = ("i took the tablets for my knee and they made me dizzy but the pain eased " * 300)[:20_000]
    assert len(prepared(text).clauses) > 500
