"""Sets a scorer's codings beside gold's, clause by clause, however it split the reviews."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import numpy as np

from annotation.alignment import align
from annotation.clauses import Clause
from annotation.scheme import Question
from annotation.stats.resampling import Integers
from scoring.evaluation.measures import Given, Marks

BOUNDARY = "boundary"


class Pair(NamedTuple):
    review: int
    gold: Clause
    answer: Clause
    same_span: bool


def paired_up(review: int, gold: Sequence[Clause], coding: Sequence[Clause]) -> Iterator[Pair]:
    """Each gold clause, with the scorer's clause that covers most of it (the first, in a tie)."""
    for segment in align([gold, coding]):
        wanted, offered = segment.versions
        for clause in wanted:
            answer = offered[0] if len(offered) == 1 else _covering(clause, offered)
            yield Pair(review, clause, answer, len(wanted) == len(offered) == 1)


def _covering(clause: Clause, offered: Sequence[Clause]) -> Clause:
    return max(
        offered, key=lambda each: min(each["end"], clause["end"]) - max(each["start"], clause["start"])
    )


def boundary_rows(review: int, wanted: set[int], given: set[int]) -> list[tuple[int, Given, Given]]:
    """For `Marks.of`: a row for each offset at which gold or the scorer starts a clause."""
    return [
        (review, BOUNDARY if start in wanted else (), BOUNDARY if start in given else ())
        for start in wanted | given
    ]


@dataclass
class Sheet:
    """One scorer's answers on many reviews."""

    pairs: list[Pair] = field(default_factory=list)
    starts: list[tuple[int, Given, Given]] = field(default_factory=list)
    reviews: int = 0

    def add(self, review: int, gold: Sequence[Clause], coding: Sequence[Clause], *, boundaries: bool) -> None:
        self.reviews += 1
        self.pairs += paired_up(review, gold, coding)
        if boundaries:  # the start of a review is nobody's decision
            wanted, given = ({clause["start"] for clause in each[1:]} for each in (gold, coding))
            self.starts += boundary_rows(review, wanted, given)

    def asked(self, question: Question) -> list[Pair]:
        """Gold that was coded before a question was added has no answer to it."""
        return [pair for pair in self.pairs if pair.gold.get(question.name) is not None]

    def boundary_marks(self) -> Marks:
        return Marks.of([BOUNDARY], self.starts)


def marks_of(pairs: Sequence[Pair], question: Question) -> Marks:
    """A label that the scheme lacks is no answer."""
    name, values = question.name, frozenset(question.values)

    def known(answer: Given) -> Given:
        if isinstance(answer, str):
            return answer if answer in values else None
        return answer and [label for label in answer if label in values]

    return Marks.of(
        question.values, ((pair.review, pair.gold[name], known(pair.answer.get(name))) for pair in pairs)
    )


class _Packed(msgspec.Struct):
    labels: tuple[str, ...]
    answers: tuple[tuple[str, ...] | None, ...]
    columns: bytes


def pack(sheets: Mapping[str, tuple[Marks, Sequence[int]]]) -> bytes:
    """Takes each question's marks, with the offsets at which their clauses start."""
    packed = {}
    for name, (marks, starts) in sheets.items():
        columns = np.array([marks.review, marks.gold, marks.given, starts], "<i4")
        packed[name] = _Packed(marks.labels, marks.answers, zlib.compress(columns.tobytes(), 1))
    return msgspec.msgpack.encode(packed)


def unpack(data: bytes, question: str) -> tuple[Marks, Integers]:
    packed = msgspec.msgpack.decode(data, type=dict[str, _Packed])[question]
    review, gold, given, starts = (
        np.frombuffer(zlib.decompress(packed.columns), "<i4").reshape(4, -1).astype(np.int64)
    )
    return Marks(packed.labels, packed.answers, review, gold, given), starts
