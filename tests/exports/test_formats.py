import csv
import io
import json

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from annotation.clauses import cut
from annotation.exports.formats import export
from annotation.exports.snapshots import What, take
from annotation.imports.codings import import_codings_as_new_study
from annotation.studies.actions import operator_of
from tests.imports.files import add_codings_file, add_review_file, codings_reading, jsonl, line, without_meta
from tests.making import MIXED, add_review, add_reviews, clauses_of, code

IMPORTABLE = ["jsonl", "csv", "xlsx", "labelstudio", "doccano"]


def exported(member, what, format="jsonl"):
    return b"".join(export(member, take(member.study, what), format))


def lines(member, what):
    return [json.loads(each) for each in exported(member, what).splitlines()]


def rows(member, what):
    return list(csv.DictReader(io.StringIO(exported(member, what, "csv").decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("what", [What.GOLD, What.CODINGS])
def test_offsets_count_code_points_in_every_format(manager, what):
    add_codings_file(manager, *(line(coder, marked="💊 helped, but |nausea") for coder in "ab"))
    assert lines(manager, what)[0]["clauses"][1]["start"] == 14
    assert (rows(manager, what)[1]["start"], rows(manager, what)[1]["clause"]) == ("14", "nausea")


def test_a_clause_across_a_line_break_equals_its_slice_in_every_format(manager):
    whole = "Works.\r\nBad rash."
    add_codings_file(manager, line(marked=whole), as_gold=True)
    (gold,), (row,) = lines(manager, What.GOLD), rows(manager, What.GOLD)
    assert gold["text"][gold["clauses"][0]["start"] : gold["clauses"][0]["end"]] == whole
    assert row["text"][int(row["start"]) : int(row["end"])] == row["clause"] == whole


@pytest.mark.parametrize("what", What)
def test_nothing_runs_in_a_spreadsheet(manager, what):
    given = {"marked": "=1+1 |-2 pills", "id": "@a", "drug": "+b", "=age": "=c"}
    add_codings_file(manager, line("=ana", **given), line("-ben", **given))
    cells = [cell for row in rows(manager, what) for pair in row.items() for cell in pair]
    assert "'=1+1 -2 pills" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_snapshot_is_not_touched_by_work_during_the_download(manager, cai, cleo):
    first, second = add_reviews(manager, ["Good.", "Bad."])
    for coder in cai, cleo:
        code(coder, first, clauses_of("Good.", "overall positive"))
    stream = export(manager, take(manager.study, What.GOLD), "jsonl")
    code(cai, first, clauses_of("Good.", "cost negative"))
    for coder in cai, cleo:
        code(coder, second, clauses_of("Bad."))
    (gold,) = map(json.loads, stream)
    assert without_meta(gold["clauses"]) == clauses_of("Good.", "overall positive")


def test_codings_are_each_coders_latest(manager, cai):
    review = add_review(manager)
    code(cai, review, clauses_of(MIXED))
    latest = code(cai, review, clauses_of(MIXED, "cost positive", "cost negative"))
    assert [(each["coder"], each["clauses"]) for each in lines(manager, What.CODINGS)] == [
        ("cai", latest.clauses)
    ]


def test_whoever_exports_labels_has_seen_them(manager, cai):
    code(cai, add_review(manager), clauses_of(MIXED))
    exported(manager, What.REVIEWS)
    assert not manager.exposures.exists()
    exported(manager, What.CODINGS)
    assert manager.exposures.count() == 1


@pytest.mark.parametrize("format", IMPORTABLE)
def test_exported_reviews_import_as_the_same_reviews(manager, outsider, format):
    add_review_file(manager, "benefits,comments,rating,Date added\nSleep.,- Dear.,4/5,May\nNone.,,9,")
    add_codings_file(manager, line(marked=' "Kept &amp; raw"\r\n'))
    add_review_file(outsider, exported(manager, What.REVIEWS, format))
    assert lines(outsider, What.REVIEWS) == lines(manager, What.REVIEWS)


@st.composite
def codings(draw):
    words = st.sampled_from(
        ["ok", "=1", "'-", '"', "é", "e\u0301", "💊", "&amp;", ",", ";", " ", "\r\n", "\u2028"]
    )
    texts = draw(st.lists(st.lists(words, max_size=8).map("".join).filter(str.strip), min_size=1, max_size=3))
    return [
        {
            "id": f"r{number}",
            "drug": draw(st.sampled_from(["", "-A, B"])),
            "rating": draw(st.sampled_from([None, 0, 7.5])),
            "coder": coder,
            "text": text,
            "clauses": [
                {
                    "start": start,
                    "end": end,
                    "meta": {"score": 0.5},
                    "polarity": draw(st.sampled_from(["negative", "positive"])),
                    "condition": draw(st.sampled_from(["-1", "1", "a,b"])),
                    "topics": draw(st.lists(st.sampled_from(["x", "y|z"]), unique=True).map(sorted)),
                }
                for start, end in cut(text, draw(st.lists(st.integers(0, len(text)), max_size=3)))
            ],
        }
        for number, text in enumerate(texts)
        for coder in draw(st.sampled_from([["ana"], ["ana", "ben"]]))
    ]


@pytest.mark.django_db
@given(codings(), st.sampled_from(IMPORTABLE))
def test_export_then_import_gives_the_same_codings(given_lines, format):
    with transaction.atomic():
        import_codings_as_new_study("First", codings_reading(jsonl(*given_lines)))
        first = operator_of("First")
        import_codings_as_new_study("Second", codings_reading(exported(first, What.CODINGS, format)))
        written = lines(first, What.CODINGS)
        again = lines(operator_of("Second"), What.CODINGS)
        kept = without_meta if format == "doccano" else list  # it has no place for a clause's meta
        assert [each | {"coding_id": 0} for each in again] == [
            each | {"coding_id": 0, "clauses": kept(each["clauses"])} for each in written
        ]
        keys = ("id", "coder", "text", "clauses")
        assert [[each[key] for key in keys] for each in written] == [
            [each[key] for key in keys] for each in given_lines
        ]
        transaction.set_rollback(True)
