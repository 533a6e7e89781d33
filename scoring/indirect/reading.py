"""One way in for openFDA labels, SIDER and tables of drug classes, told apart by content."""

from annotation.errors import Refusal
from annotation.files import names
from annotation.files.encoding import NOT_A_TABLE, codec_named, detect_encoding
from annotation.files.sources import Source, unpacked
from annotation.files.tables import STARTS_LIKE_JSON, open_table
from annotation.files.workbook import SIGNATURES
from scoring.indirect.listing import CLASSES, Listing, Loaded, plain
from scoring.indirect.openfda import read_openfda
from scoring.indirect.sider import FIRST_CODE, read_sider

MOST_DRUGS = 100_000
LONGEST_NAME = 2_000  # characters: a remedy may list dozens of ingredients
HEAD_CHARACTERS = 4_096
DRUG_COLUMNS = ("drugbankname", "genericname", *names.DRUG, "name")
CLASS_COLUMNS = ("classname", "drugclass", "class", "pharmclass", "category")


def read_drug_file(packed: Source) -> Loaded:
    source, members = unpacked(packed, "")
    if len(members) > 1:
        raise Refusal(f"The archive holds {len(members):,} files. Unpack it, and load them.")
    try:
        loaded = _read(source)
    except UnicodeError:
        raise Refusal(f"Part of the file is in another encoding, or is cut short. {NOT_A_TABLE}") from None
    if len(loaded.listings) > MOST_DRUGS:
        raise Refusal(f"The file names over {MOST_DRUGS:,} drugs. Divide it into parts.")
    for listing in loaded.listings:
        terms = [] if listing.prose else listing.uses + listing.harms
        for name in (listing.key, listing.name, *listing.brands, *listing.classes, *terms):
            if "\0" in name:
                raise Refusal(NOT_A_TABLE)
            if len(name) > LONGEST_NAME:
                raise Refusal(f"“{name[:40]}…” is too long for the name of a drug, class or effect.")
    return loaded


def _read(source: Source) -> Loaded:
    if not source.starts_with(*SIGNATURES):
        with source.text(codec_named(detect_encoding(source))) as text:
            head = text.read(HEAD_CHARACTERS)
            text.seek(0)
            if STARTS_LIKE_JSON.match(head):
                return read_openfda(text)
            if code := FIRST_CODE.search(head):
                return read_sider(text, separator=code[1])
    return _read_classes(source)


def _read_classes(source: Source) -> Loaded:
    table = open_table(source)
    drug, drug_class = names.find(table.columns, *DRUG_COLUMNS), names.find(table.columns, *CLASS_COLUMNS)
    if not (drug and drug_class):
        raise Refusal(
            "This is not an openFDA label or one of SIDER's text files, and it lacks the columns "
            "“drug” and “class” that a table of drug classes has."
        )
    classes: dict[str, set[str]] = {}
    for row in table:
        name, kind = (plain(row.text(column)) for column in (drug, drug_class))
        if name and kind:
            classes.setdefault(name, set()).add(kind)
    if not classes:
        raise Refusal("No row of the table has both a drug and a class.")
    return Loaded(CLASSES, [Listing(name, name, classes=sorted(kinds)) for name, kinds in classes.items()])
