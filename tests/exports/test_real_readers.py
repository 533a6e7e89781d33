"""Each format, opened by the library that its users would open it with."""

import io
import json
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from bioc import brat

from annotation.errors import Refusal
from annotation.exports import excel
from annotation.exports.formats import export
from annotation.exports.peers import label_studio_interface
from annotation.exports.snapshots import What, take
from annotation.imports.codings import import_codings_as_new_study
from annotation.studies.actions import operator_of
from tests.imports.files import add_codings_file, codings_reading, jsonl, line

TEXT = "=💊 helped,\r\nso  it did/but nausea "
CLAUSES = [
    {"start": 0, "end": 23, "polarity": "positive", "topics": ["a b", "a/b"]},
    {"start": 23, "end": 33, "polarity": "negative", "topics": []},  # cut inside what spaCy takes for a word
]


@pytest.fixture
def exported(db):
    given = {"id": "r1", "coder": "../ana", "rating": 7, "text": TEXT, "clauses": CLAUSES}
    import_codings_as_new_study("Made up", codings_reading(jsonl(given)))
    operator = operator_of("Made up")
    return lambda format, what=What.CODINGS: b"".join(export(operator, take(operator.study, what), format))


def test_excel_holds_text_as_text_and_numbers_as_numbers(exported):
    headings, *rows = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active.iter_rows()
    cells = {heading.value: cell for heading, cell in zip(headings, rows[1], strict=True)}
    assert (cells["text"].data_type, cells["text"].value[:2]) == ("s", "=💊")
    assert [cells[name].value for name in ("start", "clause", "rating")] == [23, "but nausea", 7]


def test_excel_refuses_what_it_would_cut_short(manager, monkeypatch):
    add_codings_file(manager, line(marked="Fine. |" + "Long. " * 6_000))
    snapshot = take(manager.study, What.CODINGS)
    with pytest.raises(Refusal, match="Row 2 has a “text” of over 32,767"):
        export(manager, snapshot, "xlsx")
    monkeypatch.setattr(excel, "MOST_ROWS", 2)
    with pytest.raises(Refusal, match="This is 2 rows"):
        export(manager, snapshot, "xlsx")
    assert not manager.study.events.filter(action="exported codings")


@pytest.mark.parametrize("what", [What.CODINGS, What.REVIEWS])
def test_hugging_face_datasets_loads_parquet(exported, tmp_path, what):
    from datasets import Dataset

    (tmp_path / "made.parquet").write_bytes(exported("parquet", what))
    (row,) = Dataset.from_parquet(str(tmp_path / "made.parquet"), cache_dir=tmp_path)
    assert (row["id"], row["text"], row["rating"], json.loads(row["extra"])) == ("r1", TEXT, 7, {})
    assert row.get("clauses") == (
        None if what == What.REVIEWS else [each | {"meta": None} for each in CLAUSES]
    )


def test_spacy_loads_the_docbin(exported):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    (doc,) = DocBin(store_user_data=True).from_bytes(exported("spacy")).get_docs(Vocab())
    found = {
        name: [(span.start_char, span.end_char, span.label_) for span in spans]
        for name, spans in doc.spans.items()
    }
    assert found == {
        "polarity": [(0, 23, "positive"), (23, 33, "negative")],
        "topics": [(0, 23, "a b"), (0, 23, "a/b")],
    }
    assert [span.text for span in doc.spans["polarity"]] == [TEXT[:23], "but nausea"]
    assert (doc.text, doc.user_data["id"], doc.user_data["coder"]) == (TEXT, "r1", "../ana")


def test_spacy_loads_a_docbin_of_reviews_or_of_nothing(exported):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    for what, texts in [(What.REVIEWS, [TEXT]), (What.GOLD, [])]:
        assert [doc.text for doc in DocBin().from_bytes(exported("spacy", what)).get_docs(Vocab())] == texts


def test_a_brat_reader_loads_the_standoff(exported):
    zipped = zipfile.ZipFile(io.BytesIO(exported("brat")))
    configuration, text_name, annotations_name = zipped.namelist()
    assert text_name.startswith("_ana/")
    document = brat.loads(*(zipped.read(name).decode() for name in (text_name, annotations_name)))
    assert document.text == TEXT
    for entity, clause in zip(document.entities, CLAUSES, strict=True):
        assert entity.total_span == (clause["start"], clause["end"])
        assert entity.text == " ".join(TEXT[part.begin : part.end] for part in sorted(entity.locations))
    attributes = [(each.refid, each.type) for each in document.attributes]
    assert sorted(attributes) == [
        ("T1", "polarity"),
        ("T1", "topics-a_b"),
        ("T1", "topics-a_b_2"),
        ("T2", "polarity"),
    ]
    assert all(f"\n{name}\tArg:Clause" in zipped.read(configuration).decode() for _, name in attributes)


def test_the_label_studio_interface_offers_every_label_that_the_tasks_use(exported):
    (task,) = json.loads(exported("labelstudio"))
    view = ElementTree.fromstring(label_studio_interface(operator_of("Made up").study))
    for result in task["annotations"][0]["result"]:
        control = view.find(f"{result['type'].title()}[@name='{result['from_name']}']")
        assert control.get("toName") == result["to_name"] == view.find("Text").get("name")
        assert set(result["value"][result["type"]]) <= {option.get("value") for option in control}
        assert result["value"]["text"] == TEXT[result["value"]["start"] : result["value"]["end"]]
