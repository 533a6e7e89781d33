"""JSON arrays and JSON Lines, read a record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

import msgspec

from annotation.errors import Refusal
from annotation.files import limits, names
from annotation.files.rows import Row, Table, as_text
from annotation.files.sources import Source

BLOCK = 1_000_000
BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
DECODER = json.JSONDecoder(strict=False)  # a line break typed inside a text is not ambiguous


def open_json(source: Source, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        with source.text(encoding) as file:
            for place, record in _unwrapped(_values(file)):
                if isinstance(record, str):
                    record = {"text": record}
                if not isinstance(record, dict):
                    raise Refusal(f'{place} is not a record with named fields, such as {{"text": "…"}}.')
                if record:
                    yield Row(place, {key.strip(): _cell(value, place) for key, value in record.items()})

    table = Table([], rows)
    columns: dict[str, Any] = {}
    table.size = 0
    for row in table:  # any record may bring a new key
        table.size += 1
        columns |= row.cells
        if len(columns) > limits.COLUMNS:
            raise Refusal(f"{row.place} brings the number of fields past the limit of {limits.COLUMNS:,}.")
    if not columns:
        raise Refusal("The file holds no records.")
    table.columns = list(columns)
    return table


def _values(file: IO[str]) -> Iterator[tuple[str, Any]]:
    """The items of the file's array, or else the values that follow one another in it."""
    buffer, at, line, count, in_array = "", 0, 1, 0, False
    while True:
        start = BETWEEN_RECORDS.match(buffer, at).end()  # type: ignore[union-attr]
        line += buffer.count("\n", at, start)
        at = start
        if buffer[at : at + 1] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        place = f"Record {count + 1}" if in_array else f"Line {line}"
        try:
            value, end = DECODER.raw_decode(buffer, at)
            if SURROGATE.search(buffer, at, end):
                msgspec.json.encode(value)
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") or error.pos > len(buffer) - len("-Infinity")
            if cut_short and (more := file.read(max(BLOCK, len(buffer) - at))):
                buffer, at = buffer[at:] + more, 0
                if len(buffer) > limits.JSON_VALUE_CHARACTERS:
                    raise Refusal(f"{place} is too large. Save the file as JSON Lines.") from None
                continue
            if at < len(buffer):
                where = line + buffer.count("\n", at, error.pos)
                cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                raise Refusal(f"{place} is not valid JSON: {cause} in line {where}.") from None
            if in_array:
                raise Refusal(f"The file is cut short after record {count}: its list never closes.") from None
            return
        except UnicodeEncodeError:
            raise Refusal(f"{place} holds half of an emoji (a lone surrogate escape).") from None
        except (RecursionError, ValueError):
            raise Refusal(f"{place} is nested too deeply, or holds a number too long to read.") from None
        yield place, value
        line += buffer.count("\n", at, end)
        at, count = end, count + 1


def _unwrapped(values: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Many programs wrap their records in one object, as in {"count": 2, "reviews": [...]}."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(whole := first[0][1], dict):
        lists = [
            value for value in whole.values() if isinstance(value, list) and value and type(value[0]) is dict
        ]
        is_record = isinstance(whole.get(names.find(whole, *names.TEXT)), str) or "annotations" in whole
        if not is_record and (records := lists[0] if len(lists) == 1 else _from_data_frame(whole)):
            return ((f"Record {number}", record) for number, record in enumerate(records, 1))
    return chain(first, values)


def _from_data_frame(whole: dict[str, Any]) -> list[Any]:
    """pandas and R save a table by column, or by row label, unless they are told otherwise."""
    parts = list(whole.values())
    if type(whole.get("columns")) is list and type(rows := whole.get("data")) is list:
        columns = list(map(as_text, whole["columns"]))
        fits = all(type(row) is list and len(row) == len(columns) for row in rows)
        return [dict(zip(columns, row, strict=True)) for row in rows] if fits else []
    if all(type(part) is list and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
    if not all(type(part) is dict for part in parts):
        return []
    if names.KNOWN.isdisjoint(map(names.plain, whole)):
        return [part if names.find(part, *names.ID) else {"id": key} | part for key, part in whole.items()]
    labels = {label: None for part in parts for label in part}
    return [{name: part.get(label) for name, part in whole.items()} for label in labels]


def _cell(value: Any, place: str) -> Any:
    if not isinstance(value, list | dict):
        return as_text(value)
    level = [value]
    for _ in range(limits.JSON_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (list, dict)
        ]
        if not level:
            return value
    raise Refusal(f"{place} is nested more than {limits.JSON_NESTING} levels deep.")
