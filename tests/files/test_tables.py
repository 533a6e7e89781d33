import csv
import gzip
import io
import json
import re
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.errors import Refusal
from annotation.files import encoding, json_records, limits
from annotation.files.delimited import csv_lines
from annotation.files.tables import open_table

ROWS = [
    ["id", "drug", "review"],
    ["1", "Zolpidem", 'It works, but; I wake "groggy".'],
    ["2", "Sertraline", "I’m calmer.\nIt costs €5 at the café."],
]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
seeded = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def cells(path, sheet=""):
    return [row.cells for row in open_table(path, sheet)]


@pytest.mark.parametrize(
    "charset", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_encoding_and_separator_gives_the_same_rows(saved, charset, separator):
    assert cells(saved(written(ROWS, delimiter=separator), encoding=charset)) == RECORDS


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "cp1252"])
def test_the_encoding_is_found_though_its_only_sign_comes_late(saved, monkeypatch, charset):
    monkeypatch.setattr(encoding, "BLOCK_BYTES", 16)
    monkeypatch.setattr(encoding, "SAMPLE_BYTES", 200)
    path = saved("review\n" + "Fine.\n" * 500 + "Costs €5\n", encoding=charset)
    assert cells(path)[-1] == {"review": "Costs €5"}


@pytest.mark.parametrize(
    "content",
    [
        written([["Sleep study, May"], [], ["Drug", "all"], *ROWS]),
        "sep=;\n" + written(ROWS, delimiter=";"),
        written([ROWS[0], [], ROWS[1], ["", " ", ""], ROWS[2], []]),
        written([[*row, ""] for row in ROWS]),
        written([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
        written(ROWS, quoting=csv.QUOTE_ALL, lineterminator="\r"),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "results": RECORDS}),
        "\n\n".join(map(json.dumps, RECORDS)),
        {"Notes": [["Collected in May"]], "Data": [["Sleep study"], [], ROWS[0], [1, *ROWS[1][1:]], ROWS[2]]},
    ],
)
def test_however_it_was_saved_and_whatever_it_is_called_a_file_gives_the_same_rows(saved, content):
    assert cells(saved(content, "download")) == RECORDS


@pytest.mark.parametrize("title", ["Reviews, May\n\n", "Reviews\n"])
def test_a_title_that_holds_a_column_name_is_not_the_header(saved, title):
    assert cells(saved(title + "review,date\nFine.,May\n")) == [{"review": "Fine.", "date": "May"}]
    assert cells(saved(title + "review\nFine.\n")) == [{"review": "Fine."}]
    unusual = cells(saved(title.replace(",", "") + "Med,Said\n" + "Somnex,Fine.\n" * 6))
    assert unusual == [{"Med": "Somnex", "Said": "Fine."}] * 6


def test_one_column_of_prose_is_not_cut_at_its_commas(saved):
    assert (
        cells(saved("review\n" + "It works, but slowly.\n" * 9)) == [{"review": "It works, but slowly."}] * 9
    )


def test_what_was_passed_over_is_said(saved):
    path = saved({"Notes": [["May"]], "Data": [[], [None, "Title"], *([None, *row] for row in ROWS)]})
    table = open_table(path)
    assert "not “Notes”" in table.notes[0]
    assert "row 3" in table.notes[1]
    assert [row.place for row in table] == ["Row 4", "Row 5"]


def test_a_sheet_can_be_chosen(saved):
    path = saved({"A": ROWS, "B": [["review"], ["Fine."]]})
    assert cells(path, "B") == [{"review": "Fine."}]
    with pytest.raises(Refusal, match="It has: A, B"):
        open_table(path, "C")


def test_commas_in_a_single_column_are_text(saved):
    path = saved('review\nGood, but slow\n"Bad, and\ndear"\n')
    assert cells(path) == [{"review": "Good, but slow"}, {"review": "Bad, and\ndear"}]


def test_columns_that_share_a_name_or_have_none_are_all_kept(saved):
    assert cells(saved(",note,note,\n1,a,b,c\n")) == [
        {"Column 1": "1", "note": "a", "note (3)": "b", "Column 4": "c"}
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('id,review\n1,"Two\nlines"\n2,Good, but slow\n', "Row 3 has 3 cells"),
        ("id,review,rating\n1,Fine,2\n2,Good, but slow,\n3,Fine,4\n", "Row 3 has 4 cells"),
        ("id,review\n1,Broken\nin two\n", "Row 3 has 1 cell"),
        ('id,review\n1,Fine\n2,"Never closed\n3,Fine\n', "Row 3 has a double quote"),
        ("Zolpidem,It works well.\nAspirin,It does not.\n", "Row 1 holds data"),
        ("it helped me a lot but it made me sick\nfine\n", "Row 1 holds data"),
        ('{"text": "a"}\n\n{"text": "b",}\n', "Line 3 is not valid JSON"),
        ('[{"text": "a"},\n{"text": "b', "Record 2 is not valid JSON: unterminated string in line 2"),
        ('[{"text": "a"}', "cut short after record 1"),
        ('["a", 2]', "Record 2 is not a record"),
        ('{"text": "\\ud83d"}', "Line 1 holds half of an emoji"),
        ('{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}", "more than 32 levels"),
        ('{"text": "a", "x": ' + "[" * 100_000, "nested too deeply"),
        (gzip.compress(b"review\nFine.\n", mtime=0)[:-9], "damaged, cut short"),
        (
            gzip.compress(gzip.compress(gzip.compress(b"review", mtime=0), mtime=0), mtime=0),
            "packed more than 2",
        ),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cannot be read as a table"),
        ("<html><table><tr><td>review", "a web page"),
        (b"PK\x03\x04 and no more", "damaged, cut short"),
        (b"\xd0\xcf\x11\xe0 and no more", "not a workbook"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(saved, content, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        cells(saved(content))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="No such file"):
        open_table(tmp_path / "absent.csv")


def test_files_past_the_limits_are_refused_before_they_are_read(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    with pytest.raises(Refusal, match="Divide it"):
        open_table(saved("x" * 5_001))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "x" * 5_001)
    with pytest.raises(Refusal, match="unpacks to over"):
        open_table(tmp_path / "packed.xlsx")
    with pytest.raises(Refusal, match="unpacks to over"):
        open_table(saved(gzip.compress(b"x" * 5_001)))


texts = st.lists(st.text(st.sampled_from("a'\"=+-@,;|\\ \t\r\né💊")), min_size=1, max_size=4)


@seeded
@given(texts)
def test_csv_runs_nothing_in_a_spreadsheet_and_reads_back_exactly(saved, texts):
    content = b"".join(csv_lines(["id", "text"], enumerate(texts)))
    assert [row["text"] for row in cells(saved(content))] == texts
    for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")):
        assert not row[1].startswith(tuple("=+-@\t\r"))


@seeded
@given(texts, st.integers(1, 40), st.booleans())
def test_json_reads_the_same_wherever_a_block_ends(saved, monkeypatch, texts, block, as_array):
    monkeypatch.setattr(json_records, "BLOCK", block)
    records = [{"text": text, "x": [1.5e-7, None, False]} for text in texts]
    assert cells(saved(json.dumps(records) if as_array else "\n".join(map(json.dumps, records)))) == records
