"""Readers for word lists: MPQA, SentiWordNet and tables of two columns. Priors are scaled to −1 to +1."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from annotation.errors import Refusal
from annotation.files.encoding import detect_encoding
from annotation.files.sources import ZIP, Source, unpacked
from scoring.rules import notation

LARGEST = 30 * 1024 * 1024  # unpacked; SentiWordNet is 13 MB
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
HEAD = 8  # lines, within which a title and headings must end
TOTALS = ("total", "totals", "grand total", "sum")
MPQA_PARTS = {"adj": "/a", "adverb": "/r", "noun": "/n", "verb": "/v"}
SIGNS = {"positive": 1.0, "pos": 1.0, "negative": -1.0, "neg": -1.0, "neutral": 0.0, "both": 0.0}
SYNSET = re.compile(r"^([anrv])\t\d+\t([01](?:\.\d+)?)\t([01](?:\.\d+)?)\t([^\t\n]+)", re.MULTILINE)
SENSE = re.compile(r"(\S+)#([1-9]\d{0,2})(?!\S)")


class Synset(NamedTuple):
    """Words that share a meaning."""

    part: str  # of speech: a, n, r or v
    good: float
    bad: float
    senses: tuple[tuple[str, int], ...]  # each word, and this meaning's rank among its meanings


class Listed(NamedTuple):
    kind: str
    priors: dict[str, float]
    synsets: list[Synset]
    remarks: list[str]  # what the user should know of how it was read


def read_word_list(data: bytes) -> Listed:
    """Whichever kind the file is, packed or not."""
    text = _text(data)
    if re.search(r"^type=\w+subj .*word1=", text, re.MULTILINE):
        listed = Listed("MPQA", _mpqa(text), [], [])
    elif synsets := list(_synsets(text)):
        listed = Listed("SentiWordNet", _sentiwordnet(synsets), synsets, [])
    else:
        listed = _two_columns(text)
    if not listed.priors:
        raise Refusal("This file holds no words with values.")
    return listed


def _text(data: bytes) -> str:
    source, _ = unpacked(Source("list", partial(BytesIO, data)), "")
    with source.open() as file:
        if len(file.read(LARGEST + 1)) > LARGEST:
            raise Refusal(f"A word list can be at most {LARGEST >> 20} MB.")
    if source.starts_with(ZIP, OLD_WORKBOOK):
        raise Refusal("This is a workbook. Save the list as CSV or plain text.")
    try:
        with source.text(detect_encoding(source)) as file:
            return re.sub(r"\r\n?", "\n", file.read())
    except UnicodeError:
        raise Refusal("This file mixes encodings. Save it again as UTF-8.") from None


def _mpqa(text: str) -> dict[str, float]:
    """Strong clues are ±1 and weak ones ±0.5."""
    priors = {}
    for line in text.lower().split("\n"):
        fields = dict(re.findall(r"(?<!\S)(\w+)=(\S+)", line))
        sign = SIGNS.get(fields.get("priorpolarity", "").removeprefix("weak"))
        if sign is not None and notation.is_plain(word := fields.get("word1", "")):
            part = "" if "-" in word else MPQA_PARTS.get(fields.get("pos1", ""), "")
            priors[_plain(word) + part] = sign * (1 if fields.get("type") == "strongsubj" else 0.5)
    return priors


def _synsets(text: str) -> Iterator[Synset]:
    for part, good, bad, words in SYNSET.findall(text):
        senses = tuple((word.lower().replace("_", " "), int(rank)) for word, rank in SENSE.findall(words))
        yield Synset(part, float(good), float(bad), senses)


def _sentiwordnet(synsets: list[Synset]) -> dict[str, float]:
    """For each single word, the mean over its meanings, of which the nth counts 1/n."""
    meanings = defaultdict(list)
    for part, good, bad, senses in synsets:
        for word, rank in senses:
            if word.isalpha():
                meanings[f"{word}/{part}"].append((good - bad, 1 / rank))
    means = {word: round(fmean(*zip(*each, strict=True)), 2) for word, each in meanings.items()}
    return {word: prior for word, prior in means.items() if prior}


def _two_columns(text: str) -> Listed:
    rows, remarks = list(_rows(text)), list[str]()
    first = next(
        (at for at, (_, word, cell) in enumerate(rows[:HEAD]) if word and _value(cell) is not None), 1
    )
    if first > 1:
        remarks.append(f"The lines above line {rows[first][0]} were taken for a title and headings.")
    del rows[:first]
    if _ends_with_a_total(rows):
        remarks.append(f"Line {rows.pop()[0]} is a total, and was left out.")
    twice = ""
    priors: dict[str, float] = {}
    for number, word, cell in rows:
        if (value := _value(cell)) is None or not word:
            raise Refusal(f"Line {number} needs a word, then a number or positive, negative or neutral.")
        if priors.setdefault(word.lower(), value) != value:
            twice = word
    if twice:
        remarks.append(f"Where a word has two values, as “{twice}” has, the first was kept.")
    usable = {
        _plain(word): value
        for word, value in priors.items()
        if notation.is_plain(" ".join(word.split())) and notation.is_plain(_plain(word))
    }
    if len(usable) < len(priors):
        remarks.append(f"{len(priors) - len(usable):,} entries that are not plain words were left out.")
    scale = max([1.0, *map(abs, usable.values())])
    if scale > 1 and min(usable.values()) > 0:
        raise Refusal(
            "Every value here is above zero. Bad words need values below zero, so rescale the list."
        )
    if scale > 1:
        remarks.append(f"Values were divided by {scale:g}, to lie between −1 and +1.")
    return Listed(
        "two columns", {word: round(value / scale, 3) for word, value in usable.items()}, [], remarks
    )


def _ends_with_a_total(rows: list[tuple[int, str, str]]) -> bool:
    """“Total” may be one of the words, so its value must be the others' sum or their number, or missing."""
    if len(rows) < 2 or rows[-1][1].lower().rstrip(":") not in TOTALS:
        return False
    *others, total = (_value(cell) for _, _, cell in rows)
    return total in (None, len(others)) or abs((total or 0) - sum(filter(None, others))) < 0.01


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, and its word and value, in whichever order they come."""
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" \t,;") and not line.startswith(("#", "sep="))
    ]
    some = [line for _, line in lines[: 3 * HEAD]]  # most decide, since a title may have other marks or none
    mark = next((mark for mark in "\t;," if sum(mark in line for line in some) > len(some) / 2), None)
    for number, line in lines:
        try:
            cells = next(csv.reader([line], delimiter=mark)) if mark else line.rsplit(maxsplit=1)
        except csv.Error:
            raise Refusal(f"Line {number} is too long to be a word and its value.") from None
        word, value, *rest = [cell.strip() for cell in cells if cell.strip()] + [""] * 3
        if _value(value) is None and _value(word) is not None and word.lower() not in SIGNS:
            word, value = value, word
        if mark == "," and value.lstrip("+-").isdigit() and rest[0].isdigit():
            raise Refusal(f"Line {number} may have a decimal comma. Use a point, and only two columns.")
        yield number, word, value


def _value(cell: str) -> float | None:
    try:
        value = (
            SIGNS[cell.lower()] if cell.lower() in SIGNS else float(cell.replace(",", ".").replace("−", "-"))
        )
    except ValueError:
        return None
    return value if isfinite(value) else None


def _plain(word: str) -> str:
    return notation.as_parsed(word).replace("-?", "-")
