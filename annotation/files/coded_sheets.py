"""Spreadsheets coded by hand: each clause's words, with a row or a column for each coder, and no offsets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from annotation.clauses import Clause
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.cleaning import clean
from annotation.files.label_columns import (
    REMARKS,
    Heading,
    read_headings,
    shares_labels,
    sounds_coded,
    words_of,
)
from annotation.files.names import find, loose, plain
from annotation.files.rows import Row, Table
from annotation.files.spans import located

SAMPLE_ROWS = 2000
NUMBERING = re.compile(rf"(?:{'|'.join(names.CLAUSE)}|unit|row|line|)(?:id|no|nr|number|index|)|column\d+")
OF_THE_REVIEW = {*names.TEXT, *names.ID, *names.DRUG, *names.CONDITION, *names.RATING, "ratingscale"}
BETWEEN_LABELS = re.compile(r"\s*[,;|]\s*")
NO_LABEL = {"", "-", "–", "n/a", "#n/a"}


@dataclass
class _Review:
    place: str
    cells: dict[str, Any]
    text: str
    # Each coder's words and answers.
    clauses: dict[str, list[tuple[str, Clause]]] = field(default_factory=lambda: defaultdict(list))


def from_coded_sheet(table: Table, *, wanted: bool, gold: bool, label_columns: Sequence[str]) -> Table | None:
    """None if it is not one. Unless codings are `wanted`, it must have the clear signs of one."""
    clause = find(table.columns, *names.CLAUSE)
    if find(table.columns, "clauses") or not (wanted or (clause and any(map(sounds_coded, table.columns)))):
        return None
    sample = list(islice(table, SAMPLE_ROWS))
    prose = [column for column in table.columns if any(" " in row.text(column).strip() for row in sample)]
    text = find(prose, *names.TEXT, "fulltext", "fullreview")
    if not (words := clause or text or find(table.columns, *names.TEXT)):
        return None
    # A column called "text" may hold clauses. One called "review" holds whole reviews.
    sheet = _Sheet(table, words, text if clause else None if plain(words) == "text" else words)
    if not sheet.choose_columns(sample, label_columns, gold):
        return None
    columns = [*sheet.kept, "text", "coder", "clauses"]
    read = {column: column in sheet.headings for column in sheet.free}
    notes = table.notes + sheet.notes
    renamed = sheet.kept | {"text": sheet.text or words}
    return replace(
        table,
        columns=columns,
        read=sheet.rows,
        notes=notes,
        label_columns=read,
        renamed=renamed,
        foreign=True,
    )


class _Sheet:
    def __init__(self, table: Table, words: str, text: str | None) -> None:
        self.table, self.words, self.text = table, words, text
        free = [column for column in table.columns if column not in (words, text)]
        self.coder = find(free, *names.CODER)
        self.id = find(free, "reviewid", "reviewno", "reviewnumber", *names.TEXT, *names.ID)
        self.free = [column for column in free if column != self.coder]
        self.notes: list[str] = []

    def choose_columns(self, sample: list[Row], chosen: Sequence[str], gold: bool) -> bool:
        reviews = [key for key, _ in self._keyed(sample)]

        def varies(column: str) -> bool:
            given = {
                pair for pair in zip(reviews, (row.text(column) for row in sample), strict=True) if pair[1]
            }
            return len(given) > len({review for review, _ in given})

        if self.text not in (None, self.words) and self.id and self._numbers_clauses(sample):
            self.id = None
            reviews = [key for key, _ in self._keyed(sample)]
        labels = {
            column: {label.casefold() for row in sample for label in _labels(row, column)}
            for column in self.free
            if column != self.id
            and plain(column) not in OF_THE_REVIEW
            and not NUMBERING.fullmatch(plain(column))
        }
        possible = [
            column
            for column, values in labels.items()
            if values and max(map(len, values)) < 60 and not REMARKS.intersection(words_of(column))
        ]
        if not (self.coder or plain(self.words) in names.CLAUSE):  # it may be plain reviews, with an age, say
            possible = [c for c in possible if sounds_coded(c) or shares_labels(c, labels)]
        coded = [column for column in possible if sounds_coded(column) or varies(column)]
        found = {column: labels[column] for column in coded}
        coded = [c for c in possible if c in found or shares_labels(c, found | {c: labels[c]})] or possible
        if chosen:
            coded = [self._spelt(name) for name in chosen]
        given = {column: labels.get(column, set()) for column in coded}
        self.headings = (
            {column: Heading("", column) for column in coded} if self.coder else read_headings(given)
        )
        decisions = {column: each for column, each in self.headings.items() if each.is_decision}
        if decisions and len(decisions) < len(self.headings) and not chosen:
            self.headings = {c: each for c, each in self.headings.items() if each.is_decision == gold}
        self.several = {
            heading.question
            for column, heading in self.headings.items()
            if any(len(_labels(row, column)) > 1 for row in self.table)
        }
        kept = [
            c for c in self.free if c not in coded and not varies(c) and not NUMBERING.fullmatch(plain(c))
        ]
        self.kept = {column: column for column in kept if column != self.id} | (
            {"id": self.id} if self.id else {}
        )
        self._describe()
        return bool(self.headings)

    def _numbers_clauses(self, sample: list[Row]) -> bool:
        """Whether the ids are the clauses' own, each being new though the review's text is not."""
        rows = {(row.text(self.id), row.text(self.text), row.text(self.words)) for row in sample}
        return len({id for id, *_ in rows}) == len(rows) > len({text for _, text, _ in rows})

    def _spelt(self, name: str) -> str:
        if not (column := name if name in self.free else find(self.free, plain(name))):
            raise Refusal(f"The file has no column of labels “{name}”.")
        return column

    def _describe(self) -> None:
        read = [
            f"“{column}”" + (f" ({heading.coder}’s {heading.question})" if heading.coder else "")
            for column, heading in self.headings.items()
        ]
        self.notes.append(f"Clauses from “{self.words}”; labels from {', '.join(read)}.")
        if unread := [c for c in self.free if c not in self.headings and c not in self.kept.values()]:
            self.notes.append(f"Columns that were not read: {', '.join(f'“{name}”' for name in unread)}.")
        if not self.text:
            how = f"its clauses, joined by “{self.id}”" if self.id else "one clause, since none has an id"
            self.notes.append(f"No column holds the whole text, so each review is {how}.")

    def _keyed(self, rows: Table | list[Row]) -> Iterator[tuple[tuple[str, str], Row]]:
        """Each row with its review's id and text, which people often write on its first row alone."""
        key = ("", "")
        for row in rows:
            id, text = row.text(self.id).strip(), row.text(self.text).strip()
            if not self.id and not self.text:
                key = "", row.text(self.words).strip()
            elif text or id not in ("", key[0]):
                key = id, text
            yield key, row

    def rows(self) -> Iterator[Row]:
        reviews: dict[tuple[str, str], _Review] = {}
        texts = {id: text for (id, text), _ in self._keyed(self.table) if id and text} if self.text else {}
        coder, spellings = "", {"": ""}
        for (id, text), row in self._keyed(self.table):
            words = clean(row.text(self.words))
            if words == self.words or not (words or row.text(self.text).strip()):
                yield Row(row.place, row.cells | {"text": "", "clauses": []})  # to be reported as skipped
                continue
            key = id, text or texts.get(id, "")
            review = reviews.get(key) or reviews.setdefault(key, _Review(row.place, {}, clean(key[1])))
            for name, column in self.kept.items():
                review.cells[name] = review.cells.get(name) or row.text(column)
            if not words:
                continue
            coder = spellings.setdefault(loose(typed := row.text(self.coder).strip()), typed) or coder
            given: dict[str, Clause] = defaultdict(dict)
            for column, (who, question) in self.headings.items():
                answers = given[who or coder]
                if labels := _labels(row, column):
                    answers[question] = labels if question in self.several else labels[0]
            shared = given.pop("") if len(given) > 1 and "" in given else {}
            for who, answers in given.items():
                review.clauses[who].append((words, shared | answers if answers else {}))
        for review in reviews.values():
            yield from _codings(review)


def _labels(row: Row, column: str) -> list[str]:
    labels = BETWEEN_LABELS.split(row.text(column).strip())
    return [label for label in labels if label.casefold() not in NO_LABEL]


def _codings(review: _Review) -> Iterator[Row]:
    text = review.text or max(
        (" ".join(words for words, _ in own) for own in review.clauses.values()), key=len
    )
    coded = {coder: own for coder, own in review.clauses.items() if any(answers for _, answers in own)}
    for coder, own in (coded or {"": []}).items():
        clauses: list[Clause] = []
        fault, end = "", 0
        for words, answers in own:
            if not (found := located(text, words, end)):
                fault = "A clause's words are not in the review's text"
            elif not answers:
                fault = "The coder left a clause without labels"
            else:
                start, end = found
                if (clause := {"start": start, "end": end, **answers}) not in clauses:  # a row pasted twice
                    clauses.append(clause)
        yield Row(
            review.place,
            review.cells | {"text": text, "coder": coder, "clauses": [] if fault else clauses},
            fault,
        )
