"""Checking a whole codings file against a study, before any of it is stored."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from annotation import identity
from annotation.clauses import Clause, answers, span
from annotation.errors import Refusal
from annotation.files.reviews import Record
from annotation.imports.matching import match
from annotation.imports.reading import Entry, Reading, none_usable
from annotation.imports.schemes import Speller
from annotation.imports.spool import Spool
from annotation.models import Study
from annotation.scheme import Scheme

LONGEST_CODER = 150
REPEATED = "Repeats an earlier row"
ONLY_THE_REVIEW = "{}, so only the review is kept"
CONTRADICTS = "An earlier row has another coding of the review under the same name"


class Planned(NamedTuple):
    entry: Entry
    review_key: str = ""
    skip: str = ""


def plan_reviews(reading: Reading) -> Iterator[Planned]:
    earlier = set()
    for entry in reading.entries:
        if isinstance(record := entry.read, str):
            yield Planned(entry, skip=record)
        else:
            key = identity.review_key(record.id, record.text, record.drug, record.condition)
            yield Planned(entry, key, REPEATED if key in earlier else "")
            earlier.add(key)


def plan(study: Study | None, scheme: Scheme, reading: Reading, *, as_gold: bool) -> Spool[Planned]:
    """Each row with its review's key, and its labels as the scheme spells them. A new study is None."""
    return Spool(_planned(study, scheme, reading, as_gold))


def _planned(study: Study | None, scheme: Scheme, reading: Reading, as_gold: bool) -> Iterator[Planned]:
    def author(record: Record) -> str:
        return "" if as_gold else record.coder.casefold()

    speller = Speller(scheme)
    keys = iter(match(study, reading.records, author))
    first: dict[tuple[str, str], tuple[str, int]] = {}

    def reason_to_skip(record: Record, key: str) -> str:
        if not record.clauses:
            return ONLY_THE_REVIEW.format(record.uncoded or "No clauses")
        if len(record.coder) > LONGEST_CODER:
            raise Refusal(f"A coder's name can have {LONGEST_CODER} characters at most.")
        try:
            record.clauses = speller.checked(record.clauses)
        except Refusal as fault:
            if not reading.foreign:
                raise
            # Other tools let a coder leave a question out, and their exports are not for editing.
            return ONLY_THE_REVIEW.format(
                re.sub(r"^(\w+) \d+", lambda m: f"A {m[1].lower()}", str(fault)[:-1])
            )
        content = hash(content_of(record.clauses))
        if (author(record), key) not in first:
            first[author(record), key] = record.place, content
            return ""
        place, earlier = first[author(record), key]
        if earlier == content:
            return REPEATED
        if reading.foreign and not as_gold:
            return CONTRADICTS
        who = "The gold for this review" if as_gold else f"“{record.coder}”’s coding of this review"
        raise Refusal(f"{who} is also in {place.lower()}, with other labels or clauses. Keep one.")

    reasons: Counter[str] = Counter()
    for entry in reading.entries:
        if isinstance(record := entry.read, str):
            yield Planned(entry, skip=record)
            continue
        key = next(keys)
        try:
            skip = reason_to_skip(record, key)
        except Refusal as fault:
            raise Refusal(f"{entry.place}: {fault}") from None
        reasons[skip.removesuffix(ONLY_THE_REVIEW.format(""))] += 1
        yield Planned(entry, key, skip)
    if not first:
        raise none_usable(reasons)


def content_of(clauses: list[Clause]) -> bytes:
    return msgspec.json.encode([(span(clause), answers(clause)) for clause in clauses], order="sorted")
