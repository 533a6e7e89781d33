"""SIDER's tables. They have no header, so each is known by the shape of its rows."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import IO

from annotation.errors import Refusal
from scoring.indirect.listing import CLASSES, SIDER_EFFECTS, SIDER_NAMES, SIDER_USES, Listing, Loaded, plain

FIRST_CODE = re.compile(r'\bCID\d{9}"? *([\t,;|])', re.I)  # a STITCH compound id, and the separator after it
CODE = re.compile(r"CID\d{9}", re.I)
ATC = re.compile(r"[A-Z]\d\d[A-Z]{2}\d\d")
ATC_CLASS = 4  # characters: the pharmacological subgroup
METHODS = ("NLP_indication", "NLP_precondition", "text_mention")


def read_sider(file: IO[str], separator: str) -> Loaded:
    listings: dict[str, Listing] = {}
    kind = ""
    for number, cells in _rows(file, separator):
        found, value = _read(cells)
        if not found or found != (kind := kind or found):
            raise Refusal(
                f"Row {number} is not a row of {kind or 'any SIDER table'}. Load SIDER's files as they are "
                "downloaded: meddra_all_se, meddra_all_indications, meddra_freq, drug_names or drug_atc."
            )
        code = cells[0].upper()
        listing = listings.get(code) or listings.setdefault(code, Listing(code))
        # A stereoisomer's code differs from its compound's in more than the first digit.
        listing.isomers |= kind == SIDER_EFFECTS and cells[1][4:] != code[4:]
        if value and kind == SIDER_NAMES:
            listing.name = value
        elif value:
            terms = {SIDER_EFFECTS: listing.harms, SIDER_USES: listing.uses, CLASSES: listing.classes}
            terms[kind].append(value)
    for listing in listings.values():
        listing.harms, listing.uses = sorted(set(listing.harms)), sorted(set(listing.uses))
    return Loaded(kind, list(listings.values()))


def _read(cells: list[str]) -> tuple[str, str]:
    """The kind of table that a row is from, and its term. A row that tells us nothing has none."""
    match cells:
        case [_, code] if ATC.fullmatch(code):
            return CLASSES, f"ATC {code[:ATC_CLASS]}"
        case [_, name] if not CODE.fullmatch(name):
            return SIDER_NAMES, plain(name)
        case [_, _, method, term, *_] if method in METHODS:
            # A mere mention is as often a symptom of the illness, or a reason not to take the drug.
            return SIDER_USES, plain(term) if method == METHODS[0] else ""
        case [_, stereo, _, placebo, _, low, _, *meddra] if CODE.fullmatch(stereo) and low[:1].isdigit():
            return SIDER_EFFECTS, "" if placebo else plain("".join(meddra[2:3]))  # with its frequency
        case [_, stereo, _, "LLT" | "PT" | "", _, term, *_] if CODE.fullmatch(stereo):
            return SIDER_EFFECTS, plain(term)
        case [_, stereo, _] if CODE.fullmatch(stereo):
            return SIDER_EFFECTS, ""  # MedDRA has no term for it
    return "", ""


def _rows(file: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """From the compound's code on: some tables begin with the label's name. Titles and headers have none."""
    number, rows = 0, csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, row in enumerate(rows, 1):
            cells = list(dropwhile(lambda cell: not CODE.fullmatch(cell), map(str.strip, row)))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells
    except csv.Error:
        raise Refusal(f"Row {number + 1} has a double quote that is never closed, or is too long.") from None
