"""A snapshot in the shapes that file formats are made from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotation.exports.snapshots import REVIEW_KEYS, Snapshot, What
from annotation.files import names
from annotation.files.clause_rows import ANSWER, OF_THE_CLAUSE, OF_THE_REVIEW, Line
from annotation.files.names import plain
from annotation.models import Study
from annotation.scheme import Question

Table = tuple[Sequence[str], Iterable[Sequence[Any]]]  # headings and rows

AUTHOR_KEYS = {What.GOLD: ["coder", "decision"], What.CODINGS: ["coder", "coding_id"], What.REVIEWS: []}


def questions_of(study: Study) -> list[Question]:
    """Older codings may answer a question that the scheme no longer asks."""
    questions: dict[str, Question] = {}
    for version in study.scheme_versions.order_by("-number"):
        for question in version.scheme.questions:
            questions.setdefault(question.name, question)
    return list(questions.values())


def table_of(snapshot: Snapshot) -> Table:
    """A row for each clause, or for each review where there are no labels."""
    extras = {names.EXTRA + name: None for extra in snapshot.review_values("extra") for name in extra}
    keys = [*REVIEW_KEYS, *AUTHOR_KEYS[snapshot.what], "text", "sections", *extras]
    if snapshot.what == What.REVIEWS:
        return keys, (cells_of(line, keys) for line in snapshot.lines())
    return clause_table(snapshot.lines(), keys, [question.name for question in questions_of(snapshot.study)])


def clause_table(lines: Iterable[Line], keys: Sequence[str], questions: Sequence[str]) -> Table:
    """Each clause, with those `keys` of its line. If they include the text, its words are beside it."""
    first = [key for key in keys if key not in ("text", "sections") and not key.startswith(names.EXTRA)]
    last = [key for key in keys if key not in first]
    words = ["clause"] if "text" in keys else []
    taken = OF_THE_REVIEW.union(OF_THE_CLAUSE)
    headings = [
        ANSWER + name if plain(name) in taken or name.startswith((ANSWER, names.EXTRA)) else name
        for name in questions
    ]

    def rows() -> Iterator[list[Any]]:
        for line in lines:
            before, after = cells_of(line, first), cells_of(line, last)
            for clause in line["clauses"]:
                start, end = clause["start"], clause["end"]
                quoted = [line["text"][start:end]] if words else []
                yield [*before, start, end, *quoted, *map(clause.get, [*questions, "meta"]), *after]

    return [*first, "start", "end", *words, *headings, "meta", *last], rows()


def cells_of(line: Line, keys: Iterable[str]) -> list[Any]:
    return [
        line["extra"].get(key.removeprefix(names.EXTRA)) if key.startswith(names.EXTRA) else line.get(key)
        for key in keys
    ]


def without_clauses(line: Line) -> Line:
    return {key: value for key, value in line.items() if key != "clauses"}
