"""Exports of Label Studio, doccano and Prodigy, as rows of a codings file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any
from urllib.parse import unquote

import msgspec

from annotation.clauses import Clause, answers
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.names import find
from annotation.files.rows import Row, Table, as_text
from annotation.files.spans import located

# What the tools keep for themselves.
BOOKKEEPING = {
    *("Comments", "relations", "tokens", "answer", "options", "config", "annotator", "annotation_id"),
    *("created_at", "updated_at", "lead_time"),
}
SPANS = ("label", "labels", "entities", "spans", "cats", "accept")
SPELT_OUT = re.compile(r"[^=;]+=[^=;]*(?:; [^=;]+=[^=;]*)*")  # as in our exports: "a=x; b=[y, z]"
MISSHAPEN = (AttributeError, IndexError, KeyError, TypeError, ValueError)

Reader = Callable[[Row], Iterable[Row]]


def from_peer(table: Table) -> Table | None:
    """None if no such tool made it."""
    columns = set(table.columns)
    if "data" in columns and columns & {"annotations", "predictions"}:
        return _converted(table, "Label Studio", _task)
    if not find(columns, *names.TEXT) or "clauses" in columns:
        return None
    if {"annotator", "annotation_id"} <= columns:
        return _converted(table, "Label Studio", _short_task)
    if "_input_hash" in columns or {"spans", "answer"} <= columns:
        return _converted(table, "Prodigy", _prodigy)
    if listed := columns.intersection(SPANS):
        cells = [row.cells[column] for row in islice(table, 1000) for column in listed if column in row.cells]
        lists = [cell for cell in cells if type(cell) is list]
        if lists and ("Comments" in columns or all(type(item) is not str for cell in lists for item in cell)):
            return _converted(table, "doccano" if "spans" not in columns else "Prodigy", _example)
    return None


def _converted(table: Table, tool: str, read: Reader) -> Table:
    def each_row() -> Iterator[Row]:
        for row in table:
            try:
                yield from read(row)
            except MISSHAPEN:
                raise Refusal(f"{row.place} is not laid out as {tool} exports are.") from None

    # Tools spell every answer as a list. Only a question that ever has another number takes several.
    columns: dict[str, Any] = {}
    several: set[str] = set()
    for row in each_row():
        columns |= row.cells
        for clause in row.cells["clauses"]:
            several.update(name for name, labels in answers(clause).items() if len(labels) != 1)

    def rows() -> Iterator[Row]:
        for row in each_row():
            for clause in row.cells["clauses"]:
                for name, labels in answers(clause).items():
                    clause[name] = list(labels) if type(labels) is tuple or name in several else labels[0]
            yield row

    notes = [*table.notes, f"Read as an export of {tool}."]
    return replace(table, columns=list(columns), read=rows, notes=notes, foreign=True)


class _Spans:
    """One coder's labels. Those on the same words make one clause. A tuple is known to be several choices."""

    def __init__(self, cells: dict[str, Any]) -> None:
        self.cells = {name: cell for name, cell in cells.items() if cell is not None}
        texts = [name for name, cell in cells.items() if type(cell) is str]
        self.text = (
            cells[find(texts, *names.TEXT) or max(texts, key=lambda name: len(cells[name]))] if texts else ""
        )
        self.clauses: dict[tuple[int, int], Clause] = {}
        self.whole: Clause = {}
        self.fault = ""

    def add(self, where: dict[str, Any], question: str, labels: list[Any], several: bool = False) -> Clause:
        start, end = (where.get(edge, where.get(f"{edge}_offset")) for edge in ("start", "end"))
        clause = self.whole
        if start is not None:
            start, end = self._placed(int(start), int(end), where.get("text"))  # type: ignore[arg-type]
            clause = self.clauses.setdefault((start, end), {"start": start, "end": end})
        question = names.LABEL if question in ("start", "end", "meta") else question
        together = dict.fromkeys([*clause.get(question, ()), *map(as_text, labels)])
        clause[question] = tuple(together) if several else list(together)
        return clause

    def _placed(self, start: int, end: int, words: object) -> tuple[int, int]:
        """A browser counts an emoji as two characters, and a Windows line end as one. Its words are sure."""
        if not isinstance(words, str) or not words.strip() or self.text[start:end] == words:
            return start, end
        words = words.replace("\\n", "\n")
        if self.text[start:end].split() == words.split():
            return start, end
        wide = sum(character > "\uffff" for character in self.text[:start])
        if not (found := located(self.text, words, max(0, start - wide))):
            self.fault = "A span's words are not in the text"
        return found or (start, end)

    def add_all(self, question: str, items: list[Any]) -> None:
        for item in items:
            if isinstance(item, list):
                item = dict(zip(("start", "end", "label"), item, strict=True))
            elif not isinstance(item, dict):
                item = {"label": item}
            labels = item.get("labels") or [item.get("label")]
            if isinstance(labels[0], str) and SPELT_OUT.fullmatch(labels[0]):
                for name, answer in (pair.split("=") for pair in labels[0].split("; ")):
                    chosen = filter(None, answer.strip("[]").split(", "))
                    self.add(item, unquote(name), list(map(unquote, chosen)), answer.startswith("["))
            else:
                self.add(item, question, labels)

    def row(self, place: str, coder: object = "", fault: str = "") -> Row:
        clauses = list(self.clauses.values())
        note = "Labels on the whole text were left out, since it has spans" if clauses and self.whole else ""
        if self.whole and not clauses:
            clauses = [{"start": 0, "end": len(self.text)} | self.whole]
        fault = fault or self.fault
        cells = self.cells | {"coder": as_text(coder), "clauses": [] if fault else clauses}
        return Row(place, cells, fault or note)


def _task(row: Row) -> Iterator[Row]:
    data, meta = row.cells["data"], row.cells.get("meta") or {}
    for number, annotation in enumerate(row.cells.get("annotations") or [{}]):
        spans = _Spans(data)
        for result in annotation.get("result") or ():
            value, question = result.get("value", {}), result.get("from_name")
            labels = value.get(
                "labels", value.get("choices", [value["rating"]] if "rating" in value else None)
            )
            if labels is not None:  # relations and free text have none
                clause = spans.add(value, question, labels, question in meta.get("several", ()))
                if result.get("meta"):
                    clause["meta"] = result["meta"]
        coder = (number == 0 and data.get("coder")) or _user(annotation.get("completed_by"))
        yield spans.row(row.place, coder, "The coder skipped it" if annotation.get("was_cancelled") else "")


def _short_task(row: Row) -> Iterator[Row]:
    """Label Studio's JSON-MIN and CSV, in which each row is an annotation and `id` numbers the task."""
    regions = {}
    for name, cell in row.cells.items():
        with suppress(msgspec.DecodeError):
            cell = msgspec.json.decode(cell) if type(cell) is str and cell.startswith("[{") else cell
        if type(cell) is list and cell and type(cell[0]) is dict and "labels" in cell[0]:
            regions[name] = cell
    spans = _Spans(_own(row, "id", *regions))
    for question, items in regions.items():
        spans.add_all(question, items)
    yield spans.row(row.place, _user(row.cells.get("annotator")))


def _example(row: Row) -> Iterator[Row]:
    """doccano puts a number of its own in `id`, which would part a review from the same one in the study."""
    yield _listed(row, "id" if "Comments" in row.cells else "").row(row.place, row.text("coder"))


def _prodigy(row: Row) -> Iterator[Row]:
    coder = row.text("coder") or row.text("_annotator_id") or row.text("_session_id")
    accepted = row.text("answer") in ("accept", "")
    yield _listed(row).row(row.place, coder, "" if accepted else "The coder rejected or ignored it")


def _listed(row: Row, *unwanted: str) -> _Spans:
    cells = _own(row, *SPANS, *unwanted)
    meta = cells.pop("meta") if type(cells.get("meta")) is dict else {}
    spans = _Spans(meta | cells)
    for name in SPANS:
        if cell := row.cells.get(name):
            spans.add_all(names.LABEL, cell if type(cell) is list else [cell])
    return spans


def _own(row: Row, *unwanted: str) -> dict[str, Any]:
    return {
        name: cell
        for name, cell in row.cells.items()
        if name not in BOOKKEEPING and name not in unwanted and not name.startswith("_")
    }


def _user(user: object) -> str:
    name = as_text(user.get("email") or user.get("id") if isinstance(user, dict) else user)
    return f"Label Studio user {name}" if name.isdigit() else name
