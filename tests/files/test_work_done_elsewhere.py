import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.clauses import answers, tidy
from annotation.errors import Refusal
from annotation.files.codings import read_codings
from annotation.files.spans import Treatment, Unusable, tiled

TEXT = "It helps, but I itch."
WHOLE = f'"{TEXT}"'


def pieces(text, clauses):
    return [(text[clause["start"] : clause["end"]], *answers(clause).values()) for clause in clauses]


def read(path):
    return {each.coder: each.uncoded or pieces(each.text, each.clauses) for each in read_codings(path)}


def region(start, end, question, label, text=TEXT):
    kind = "labels" if question == "aspect" else "choices"
    return {
        "from_name": question,
        "value": {"start": start, "end": end, "text": text[start:end], kind: [label]},
    }


@pytest.mark.parametrize(
    "content",
    [
        f"id,review,clause,Ana,Ben\n1,{WHOLE},It helps,cost,cost\n1,{WHOLE},I itch,condition,side effects",
        f"review,sentence,Ana label,Ben label,notes\n{WHOLE},it  helps,cost,cost,Hard\n"
        ",I itch.,condition,side effects,",
        'review id,clause no,clause,label_Ana,label_Ben\n7,1,"It helps,",cost,cost\n'
        ",2,but I itch.,condition,side effects",
        f"id,review,clause,Ana,Ben\n2,{WHOLE},I itch,condition,side effects\n1,{WHOLE},It helps,cost,cost",
        'review,text,rater,code\n1,"It helps,",Ana,cost\n1,but I itch.,ANA.,condition\n'
        '1,"It helps,",Ben,cost\n1,but I itch.,,side effects',
        {
            "Coding": [
                [None, None, "Ana", "Ben"],
                ["id", "clause", "aspect", "aspect"],
                [1, "It helps,", "cost", "cost"],
                [1, "but I itch.", "condition", "side effects"],
            ]
        },
    ],
    ids=["column each", "text once", "no text", "sorted", "row each", "two header rows"],
)
def test_coded_sheets_give_the_same_codings(saved, content):
    assert read(saved(content)) == {
        "Ana": [("It helps,", "cost"), ("but I itch.", "condition")],
        "Ben": [("It helps,", "cost"), ("but I itch.", "side effects")],
    }


def test_a_sheets_faults_are_named_for_each_coder(saved):
    assert read(saved(f"review,clause,Ana,Ben\n{WHOLE},It helps,a;b,a\n,I itch,b,")) == {
        "Ana": [("It helps,", ["a", "b"]), ("but I itch.", ["b"])],
        "Ben": "The coder left a clause without labels",
    }
    assert read(saved(f"review,clause,aspect\n{WHOLE},It hurts,a", "cai.csv")) == {
        "cai": "A clause's words are not in the review's text"
    }


def test_a_review_that_nobody_has_cut_yet_is_kept(saved):
    records = read_codings(saved("review,clause,aspect\nIt helps.,It helps.,a\nToo dear.,,"))
    assert [(each.text, bool(each.clauses)) for each in records] == [
        ("It helps.", True),
        ("Too dear.", False),
    ]


def test_label_studio_gives_a_coding_for_each_annotation(saved):
    result = [region(0, 8, "aspect", "a"), region(0, 8, "tone", "x"), region(14, 20, "aspect", "b")]
    annotations = [
        {"completed_by": 1, "result": [*result, {"type": "relation", "from_id": "a", "to_id": "b"}]},
        {"completed_by": {"id": 2, "email": "ben@example.org"}, "result": [], "was_cancelled": True},
    ]
    assert read(saved(json.dumps([{"id": 9, "data": {"text": TEXT}, "annotations": annotations}]))) == {
        "Label Studio user 1": [("It helps,", "a", "x"), ("but I itch.", "b")],
        "ben@example.org": "The coder skipped it",
    }


def test_offsets_that_a_browser_counted_are_put_right_by_their_words(saved):
    result = [region(0, 8, "aspect", "a", "💊💊 ok ok"), region(8, 10, "aspect", "b")]
    result[0]["value"] |= {"end": 7, "text": "💊💊 ok"}
    result[1]["value"]["text"] = "ok"
    task = {"data": {"text": "💊💊 ok ok", "coder": "ana"}, "annotations": [{"result": result}]}
    assert read(saved(json.dumps([task]))) == {"ana": [("💊💊 ok", "a"), ("ok", "b")]}


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "label": [[0, 8, "a"], [14, 20, "b"]], "Comments": []},
        {
            "entities": [
                {"label": "a", "start_offset": 0, "end_offset": 8},
                {"label": "b", "start_offset": 10, "end_offset": 21},
            ]
        },
        {
            "spans": [{"start": 0, "end": 8, "label": "a"}, {"start": 14, "end": 20, "label": "b"}],
            "answer": "accept",
        },
        {
            "id": 4,
            "annotator": 1,
            "annotation_id": 2,
            "label": [{"start": 0, "end": 8, "labels": ["a"]}, {"start": 14, "end": 20, "labels": ["b"]}],
        },
    ],
    ids=["doccano", "doccano with relations", "Prodigy", "Label Studio JSON-MIN"],
)
def test_other_tools_spans_give_the_same_clauses_and_their_own_numbers_are_no_ids(saved, record):
    (coding,) = read_codings(saved(json.dumps({"text": TEXT} | record)))
    assert pieces(TEXT, coding.clauses) == [("It helps,", "a"), ("but I itch.", "b")]
    assert (coding.id, coding.extra) == ("", {})


def test_prodigy_names_its_coders_and_what_they_turned_down(saved):
    lines = [
        {"text": TEXT, "_input_hash": 1, "accept": ["good"], "answer": answer, "_annotator_id": coder}
        for coder, answer in [("ana", "accept"), ("ben", "ignore")]
    ]
    assert read(saved("\n".join(map(json.dumps, lines)))) == {
        "ana": [(TEXT, "good")],
        "ben": "The coder rejected or ignored it",
    }


def test_a_misshapen_export_is_refused_by_line(saved):
    with pytest.raises(Refusal, match="Line 1 is not laid out as doccano"):
        read(saved(json.dumps({"text": TEXT, "label": [[0, 8]]})))


def spans(*marked):
    return [{"start": start, "end": end, "label": label} for start, end, label in marked]


def test_a_long_gap_is_never_labelled_unasked():
    text, marked = "Good. My sister takes it too. Dear.", spans((0, 4, "a"), (30, 34, "b"))
    with pytest.raises(Unusable, match="over 3 words"):
        tiled(text, marked, Treatment())
    joined, _ = tiled(text, marked, Treatment("join"))
    assert pieces(text, joined) == [("Good.", "a"), ("My sister takes it too. Dear.", "b")]
    labelled, _ = tiled(text, marked, Treatment("label", gap_labels={"label": "c"}))
    assert pieces(text, labelled) == [("Good.", "a"), ("My sister takes it too.", "c"), ("Dear.", "b")]


def test_a_short_gap_divides_at_its_punctuation_but_a_short_sentence_is_not_absorbed():
    text = "I slept for ten hours, and then I itched."
    clauses, _ = tiled(text, spans((0, 7, "a"), (32, 40, "b")), Treatment())
    assert pieces(text, clauses) == [("I slept for ten hours,", "a"), ("and then I itched.", "b")]
    with pytest.raises(Unusable, match="A sentence"):
        tiled("Good. Awful taste. Dear.", spans((0, 5, "a"), (19, 24, "b")), Treatment())


def test_a_span_inside_another_cuts_it_only_when_asked():
    marked = spans((0, 21, "a"), (3, 9, "b"))
    with pytest.raises(Unusable, match="overlap"):
        tiled(TEXT, marked, Treatment())
    split, _ = tiled(TEXT, marked, Treatment(overlaps="split"))
    assert pieces(TEXT, split) == [("It", "a"), ("helps,", "b"), ("but I itch.", "a")]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["ok ", "no", ", ", ".", "\n", "e\u0301", "👩‍⚕️"]), min_size=1).map("".join),
    st.lists(st.tuples(st.integers(0, 60), st.integers(1, 20)), max_size=5),
    st.sampled_from(["join", "label"]),
)
def test_any_spans_come_to_tile_their_text(text, places, gaps):
    text = "a" + text
    marked = spans(
        (0, 1, "a"), *((at % len(text), min(len(text), at % len(text) + n), "b") for at, n in places)
    )
    clauses, _ = tiled(text, marked, Treatment(gaps, "split", {"label": "c"}))
    assert tidy(text, clauses) == clauses
