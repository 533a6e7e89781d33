"""Finding the review that a line of a codings file is about."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from annotation import identity
from annotation.chunks import chunks
from annotation.files.reviews import Record
from annotation.models import Study


class Candidate(NamedTuple):
    key: str
    id: str
    drug: str
    condition: str
    stored: bool  # or else an earlier line of the file brings it


def match(
    study: Study | None, records: Callable[[], Iterable[Record]], author: Callable[[Record], str]
) -> list[str]:
    """The key of each record's review: one with its text and, where both have one, its id.

    A record that matches none keeps its own key. What one author's lines tell apart stays apart.
    """
    meant = {(author(record), _key(record)) for record in records()}
    matches: dict[tuple[str, str], str] = {}
    by_text: dict[str, dict[str, Candidate]] = defaultdict(dict)
    keys = []
    for chunk in chunks(records()):
        if study:
            _load(study, chunk, by_text)
        for record in chunk:
            who, own = author(record), _key(record)
            same_text = by_text[_digest(record.text)]
            if (who, own) not in matches:
                free = (each for each in same_text.values() if (who, each.key) not in meant)
                found = own if own in same_text else _best(record, free) or own
                same_text.setdefault(found, Candidate(own, record.id, record.drug, record.condition, False))
                matches[who, own] = found
                meant.add((who, found))
            keys.append(matches[who, own])
    return keys


def _load(study: Study, records: list[Record], by_text: dict[str, dict[str, Candidate]]) -> None:
    text_keys = {identity.text_key(record.text) for record in records if _digest(record.text) not in by_text}
    rows = study.reviews.filter(text_key__in=text_keys)
    fields = rows.values_list("batch", "pk", "text", "key", "source_id", "drug", "condition")
    # Of the reviews that share a text, one is queued for coding: it comes first.
    for _, _, text, key, id, drug, condition in sorted(fields, key=lambda row: (row[0] is None, row[1])):
        by_text[_digest(text)].setdefault(key, Candidate(key, id, drug, condition, True))


def _best(record: Record, candidates: Iterable[Candidate]) -> str | None:
    def alike(each: Candidate) -> bool:
        return _agree(each.drug, record.drug) and _agree(each.condition, record.condition)

    possible = [
        each
        for each in candidates
        if (not each.id or not record.id or each.id == record.id)
        and (each.stored or alike(each) or each.id == record.id != "")
    ]
    best = max(possible, key=lambda each: (each.id == record.id != "", alike(each)), default=None)
    return best.key if best else None


def _agree(one: str, other: str) -> bool:
    return not one or not other or one.casefold() == other.casefold()


def _key(record: Record) -> str:
    return identity.review_key(record.id, record.text, record.drug, record.condition)


def _digest(text: str) -> str:
    return identity.review_key("", text, "", "")
