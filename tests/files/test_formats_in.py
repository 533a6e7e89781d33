import gzip
import io
import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
import xlwt
from odf import opendocument, table, text

from annotation.errors import Refusal
from annotation.files.reviews import read_reviews
from annotation.files.tables import open_table
from tests.files.test_tables import RECORDS, ROWS, cells, written

CSV = written(ROWS).encode()


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for number, row in enumerate(ROWS):
        for position, cell in enumerate(row):
            sheet.write(number, position, int(cell) if cell.isdigit() else cell)
    book.save(out := io.BytesIO())
    return out.getvalue()


def ods():
    (book := opendocument.OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet := table.Table(name="Data"))
    for row in ROWS:
        sheet.addElement(line := table.TableRow())
        for words in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            for paragraph in words.split("\n"):
                cell.addElement(text.P(text=paragraph))
    book.save(out := io.BytesIO())
    return out.getvalue()


SAVED = {
    "gzip": lambda: gzip.compress(CSV),
    "zip": lambda: zipped(**{"a.csv": CSV, "__MACOSX/._a.csv": b"x" * 999}),
    "xls": xls,
    "ods": ods,
    "gzipped ods": lambda: gzip.compress(ods()),
    "columns": lambda: json.dumps({name: [each[name] for each in RECORDS] for name in ROWS[0]}),
    "pandas": lambda: json.dumps({name: dict(enumerate(each[name] for each in RECORDS)) for name in ROWS[0]}),
    "pandas split": lambda: json.dumps({"columns": ROWS[0], "data": ROWS[1:]}),
    "pandas index": lambda: json.dumps(dict(enumerate(RECORDS))),
}


@pytest.mark.parametrize("kind", SAVED)
def test_each_container_gives_the_same_rows(saved, kind):
    assert cells(saved(SAVED[kind](), "download")) == RECORDS


def test_one_of_an_archives_files_can_be_chosen_and_names_the_coder(saved):
    path = saved(zipped(**{"ana.csv": CSV, "ben.csv": "review\nFine."}))
    assert "Only “ana.csv” was read" in open_table(path).notes[0]
    assert (cells(path, "ben.csv"), open_table(path, "ben.csv").author) == ([{"review": "Fine."}], "ben")


def test_pipes_and_standard_input_are_read(monkeypatch):
    out, into = os.pipe()
    os.write(into, gzip.compress(CSV))
    os.close(into)
    assert cells(Path(f"/dev/fd/{out}")) == RECORDS
    os.close(out)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV)))
    assert cells(Path("-")) == RECORDS


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            '"Great", he said\nNausea, side effects, ugh\n\nOk',
            ['"Great", he said', "Nausea, side effects, ugh", "Ok"],
        ),
        ("It works, but slowly.\r\n" * 7, ["It works, but slowly."] * 7),
        ("Fine", ["Fine"]),
        ("review\nFine.\n", ["Fine."]),
        ("It works but\nis slow.\n\nToo dear.\n", ["It works but is slow.", "Too dear."]),
        ("Med\tSaid\nSomnex\tIt works well enough\n", ["It works well enough"]),
    ],
)
def test_plain_text_has_a_review_on_each_line_or_in_each_paragraph(saved, content, texts):
    assert [review.text for review in read_reviews(saved(content, "notes.txt"))] == texts


@pytest.mark.parametrize(
    ("charset", "words"),
    [("cp1251", "Препарат помог, но болит голова."), ("shift_jis", "よく効きましたが、眠くなります。")],
)
def test_other_scripts_are_detected(saved, charset, words):
    assert cells(saved(f"review\n{words}\n", encoding=charset)) == [{"review": words}]


def test_only_a_file_that_is_not_unicode_brings_a_warning(saved):
    assert not open_table(saved("review\nFine.\n")).notes
    assert "Windows-1252" in open_table(saved("review\nIt cost £20.\n", encoding="cp1252")).notes[0]


def test_an_encoding_can_be_named(saved):
    path = saved("review\nMénière\n", encoding="cp850")
    assert [row.cells for row in open_table(path, encoding="cp850")] == [{"review": "Ménière"}]
    with pytest.raises(Refusal, match="no encoding called “zip”"):
        open_table(path, encoding="zip")


@pytest.mark.parametrize(
    "title", ["Reviews,Sleep study,May 2024", "Drug,Reviews,Clinic A", "Clinic,Reviews,Final"]
)
@pytest.mark.parametrize("header", ["No,Med,text", "No,Med,Said"])
def test_a_title_as_wide_as_the_table_is_not_its_header(saved, title, header):
    path = saved(f"{title}\n{header}\n1,Somnex,It works well enough\n2,Dormil,It gave me a rash\n")
    assert open_table(path).columns == header.split(",")


@pytest.mark.parametrize(
    "content",
    [
        "source,review,rating\nWebMD,Good.,4\nDrugs.com,Bad.,4\n",
        "id,review,rating\nwebmd-1,Good.,4\ndrugscom-1,Bad.,4\n",
        "site,review,rating\n" + "A,Good.,4\n" * 30 + "B,Fine.,9\nB,Bad.,4\n",
    ],
    ids=["source", "id", "ratings"],
)
def test_each_source_in_a_merged_file_has_its_own_scale(saved, content):
    first, *_, last = read_reviews(saved(content))
    assert (first.rating_scale, last.rating_scale) == (5, 10)
