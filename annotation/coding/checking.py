"""Checking the clauses that come from the editor."""

from msgspec.structs import replace

from annotation.clauses import Clause, tidy
from annotation.errors import Refusal
from annotation.models import Review
from annotation.scheme import Scheme

LONGEST_NOTE = 2000


def checked_clauses(review: Review, scheme: Scheme, raw: object) -> list[Clause]:
    """Clauses that tile the text and answer every question. Of their meta, a note and a flag are kept."""
    clauses = scheme.checked(tidy(review.text, raw))
    return [_with_checked_meta(clause, number) for number, clause in enumerate(clauses, 1)]


def checked_draft(review: Review, scheme: Scheme, raw: object) -> list[Clause]:
    """The same, but any question may still be open."""
    optional = tuple(replace(question, retired=True) for question in scheme.questions)
    return checked_clauses(review, replace(scheme, questions=optional), raw)


def _with_checked_meta(clause: Clause, number: int) -> Clause:
    given = clause.pop("meta", {})
    note = given.get("note", "")
    if not isinstance(note, str) or len(note) > LONGEST_NOTE or "\0" in note:
        raise Refusal(f"The note on clause {number} must be text of at most {LONGEST_NOTE:,} characters.")
    meta = {"note": note.strip(), "unsure": given.get("unsure") is True}
    meta = {name: value for name, value in meta.items() if value}
    return clause | {"meta": meta} if meta else clause
