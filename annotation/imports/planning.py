"""Checking a whole codings file against a study, before any of it is stored."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from annotation.clauses import Clause, answers, span
from annotation.errors import Refusal
from annotation.files.reviews import Record
from annotation.imports.matching import match
from annotation.imports.reading import Entry, Reading
from annotation.imports.reports import REPEATED
from annotation.imports.schemes import Speller
from annotation.imports.spool import Spool
from annotation.models import Study
from annotation.scheme import Scheme

LONGEST_CODER = 150
NO_CLAUSES = "No clauses, so only the review is kept"


class Planned(NamedTuple):
    entry: Entry
    review_key: str = ""
    skip: str = ""


def plan(study: Study | None, scheme: Scheme, reading: Reading, *, as_gold: bool) -> Spool[Planned]:
    """Each row with its review's key, and its labels as the scheme spells them. A new study is None."""
    return Spool(_planned(study, scheme, reading, as_gold))


def _planned(study: Study | None, scheme: Scheme, reading: Reading, as_gold: bool) -> Iterator[Planned]:
    def author(record: Record) -> str:
        return "" if as_gold else record.coder.casefold()

    speller = Speller(scheme)
    keys = iter(match(study, reading.records, author))
    first: dict[tuple[str, str], tuple[str, int]] = {}
    for entry in reading.entries:
        if isinstance(record := entry.read, str):
            yield Planned(entry, skip=record)
            continue
        key = next(keys)
        if not record.clauses:
            yield Planned(entry, key, NO_CLAUSES)
            continue
        try:
            record.clauses = speller.checked(record.clauses)
            if len(record.coder) > LONGEST_CODER:
                raise Refusal(f"A coder's name can have {LONGEST_CODER} characters at most.")
            content = hash(content_of(record.clauses))
            is_first = (author(record), key) not in first
            place, earlier = first.setdefault((author(record), key), (entry.place, content))
            if earlier != content:
                who = "The gold for this review" if as_gold else f"“{record.coder}”’s coding of this review"
                raise Refusal(f"{who} is also in {place.lower()}, with other labels or clauses. Keep one.")
        except Refusal as fault:
            raise Refusal(f"{entry.place}: {fault}") from None
        yield Planned(entry, key, "" if is_first else REPEATED)


def content_of(clauses: list[Clause]) -> bytes:
    return msgspec.json.encode([(span(clause), answers(clause)) for clause in clauses], order="sorted")
