import json

import pytest

from annotation.errors import Refusal
from annotation.files.codings import json_lines, read_codings, to_json

LINE = {
    "id": "r1",
    "drug": "Zolpidem",
    "condition": "",
    "rating": 7,
    "rating_scale": 10,
    "coder": "c1",
    "text": "It works\u2028but I wake up groggy.",
    "clauses": [
        {"start": 0, "end": 8, "polarity": "positive", "topics": [], "meta": {"score": 0.5}},
        {"start": 9, "end": 30, "polarity": "negative", "topics": ["sleep"]},
    ],
}


def test_a_line_is_written_as_it_was_read(saved):
    written = b"".join(json_lines(map(to_json, read_codings(saved(json.dumps(LINE))))))
    assert [json.loads(line) for line in written.decode().splitlines()] == [LINE]


def test_only_text_is_required_and_the_coder_is_the_files_name(saved):
    (record,) = read_codings(saved('{"text": "Fine."}', "ana.jsonl"))
    assert (record.coder, record.clauses) == ("ana", None)


def test_offsets_are_numbers_and_labels_are_text_however_they_are_spelt(saved):
    line = '{"text": "Fine.", "clauses": [{"start": "0", "end": 5.0, "a": 2, "b": null, "meta": {"x": NaN}}]}'
    (record,) = read_codings(saved(line))
    assert record.clauses == [{"start": 0, "end": 5, "a": "2", "meta": {"x": None}}]


def test_clauses_that_leave_a_gap_are_refused_by_line(saved):
    gap = LINE | {"clauses": LINE["clauses"][:1]}
    with pytest.raises(Refusal, match="Line 2: Characters 8 to 30 are in no clause"):
        list(read_codings(saved(f"{json.dumps(LINE)}\n{json.dumps(gap)}")))


def test_rows_of_clauses_are_gathered_even_after_sorting(saved):
    path = saved(
        "coder,start,end,polarity,text\n"
        "a,4,8,negative,Ok. Bad.\nb,0,8,neutral,Ok. Bad.\na,0,3,positive,Ok. Bad."
    )
    assert [(r.coder, [c["polarity"] for c in r.clauses]) for r in read_codings(path)] == [
        ("a", ["positive", "negative"]),
        ("b", ["neutral"]),
    ]


def test_a_row_whose_text_was_edited_under_its_offsets_is_refused(saved):
    with pytest.raises(Refusal, match="Row 2: The clause is not what"):
        list(read_codings(saved("start,end,clause,text\n0,3,Ok.,So ok.")))


def test_rows_of_one_review_that_contradict_each_other_are_refused(saved):
    with pytest.raises(Refusal, match="Row 3: Its “rating” differs from row 2"):
        list(read_codings(saved("rating,start,end,polarity,text\n1,0,3,a,Ok. Bad.\n2,4,8,b,Ok. Bad.")))
