import gzip
import io
import json
import zipfile

import pytest

from annotation.errors import Refusal
from scoring.indirect.drugs import generic_name
from scoring.indirect.reading import read_drug_file
from tests.facts.making import EFFECTS, FILES, LABEL, NAMES, OPENFDA, USES, source


def read(content):
    return read_drug_file(source(content))


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def test_files_are_told_apart_by_content():
    kinds = ["SIDER drug names", "SIDER side effects", "SIDER indications", "Drug classes", "openFDA labels"]
    assert [read(text).kind for text in FILES.values()] == kinds


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_packing_and_encoding_make_no_difference(text):
    windows = text.replace("\n", "\r\n")
    for content in (
        gzip.compress(text.encode()),
        zipped(a=text),
        windows.encode("utf-16"),
        "\ufeff" + windows,
    ):
        assert read(content) == read(text)


def test_a_header_or_a_column_of_label_names_is_passed_over():
    assert read("stitch_id\tdrug_name\n" + NAMES) == read(NAMES)
    assert read("".join(f"label.html\t{line}\n" for line in EFFECTS.splitlines())) == read(EFFECTS)


@pytest.mark.parametrize("text", [NAMES, EFFECTS, USES], ids=["names", "effects", "uses"])
def test_an_id_in_lower_case_is_the_same_id(text):
    assert read(text.replace("CID", "cid", 1)) == read(text.replace("CID", "cid")) == read(text)


def test_a_column_of_notes_is_passed_over_but_reordered_columns_are_refused():
    assert read(EFFECTS.replace("\n", "\tchecked\n")) == read(EFFECTS)
    with pytest.raises(Refusal, match="as they are downloaded"):
        read("Rash\tC1\tPT\tC1\tCID000000001\tCID100000001\n")


def test_a_mere_mention_is_no_indication_and_a_placebo_effect_no_side_effect():
    assert [each.uses for each in read(USES).listings] == [["obesity"], ["depression"]]
    row = "CID100000001\tCID000000001\tC1\t{}\t5%\t0.05\t0.05\tPT\tC1\t{}\n"
    assert read(row.format("placebo", "Rash") + row.format("", "Cough")).listings[0].harms == ["cough"]


def test_atc_codes_are_classes_and_not_names():
    (listing,) = read("CID100000002\tN06AB06\n").listings
    assert (listing.name, listing.classes) == ("", ["ATC N06A"])


def test_labels_may_stand_alone_or_in_a_list():
    assert read(json.dumps(LABEL, indent=2)) == read(json.dumps([LABEL])) == read(OPENFDA)


def test_the_newest_label_of_a_drug_is_kept_with_every_brand():
    names = LABEL["openfda"] | {"brand_name": ["Dozex"]}
    older = LABEL | {"effective_time": "20100101", "adverse_reactions": ["Rash."], "openfda": names}
    (listing,) = read(json.dumps([older, LABEL, older])).listings
    assert (listing.harms, listing.brands) == (LABEL["adverse_reactions"], ["dozex", "somnex"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (OPENFDA[:-20], "cut short"),
        (gzip.compress(EFFECTS.encode())[:-20], "cut short"),
        ('{"reviews": []}', "no openFDA drug label"),
        ('{"openfda": {"generic_name": 7}}', "not laid out"),
        ('{"a":' * 100_000, "nested too deeply"),
        (NAMES + EFFECTS, "Row 3 is not a row of SIDER drug names"),
        (EFFECTS + "CID100000002\tCID000000002", "Row 8"),
        ("drug,review\nSomnex,Fine\n", "“drug” and “class”"),
        (zipped(a=NAMES, b=EFFECTS), "holds 2 files"),
        (f"CID100000001\t{'x' * 3000}\n", "too long"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("name", "generic"),
    [
        ("Zoloft", "sertraline"),
        ("SERTRALINE HYDROCHLORIDE", "sertraline"),
        ("wellbutrin-xl", "bupropion"),
        ("Oxycodone / Paracetamol", "acetaminophen + oxycodone"),
        ("losartan-hydrochlorothiazide", "hydrochlorothiazide + losartan"),
        ("Potassium chloride", "potassium chloride"),
        ("Calmora Plus", "calmora plus"),
        ("", ""),
    ],
)
def test_a_drug_is_known_by_its_ingredients(name, generic):
    assert generic_name(name) == generic
