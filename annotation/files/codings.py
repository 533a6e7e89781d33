"""The codings format: one review by one author, as a line of JSON or as a row for each clause."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from annotation.clauses import Clause, tidy
from annotation.errors import Refusal
from annotation.files.clause_rows import Line, parse_offset
from annotation.files.columns import Columns, guess_columns
from annotation.files.reviews import Record, open_reviews, read_rows
from annotation.files.rows import Row, Table, as_text
from annotation.files.spans import Treatment, Unusable, tiled

ENCODER = msgspec.json.Encoder()


def read_codings(path: Path) -> Iterator[Record]:
    """Every review that is not blank. Its clauses tile its text, or are None if the line has none."""
    table = open_reviews(path, coded=True)
    for _, read in read_coded_rows(table, guess_columns(table), path.name):
        if isinstance(read, Record):
            yield read


def read_coded_rows(
    table: Table,
    columns: Columns,
    file_name: str = "",
    *,
    treatment: Treatment | None = None,
    relabel: Callable[[list[Clause]], list[Clause]] = list,
) -> Iterator[tuple[Row, Record | str]]:
    """Our own format must tile its texts, unless a `treatment` is given. Spans from elsewhere are made to."""
    treatment = treatment or (Treatment() if table.foreign else None)
    for row, read in read_rows(table, columns):
        if isinstance(read, Record):
            read.coder = read.coder or table.author or Path(file_name).stem
            try:
                clauses = relabel([_stored(clause, read.text) for clause in read.clauses or []])
                if read.clauses and treatment:
                    clauses, notes = tiled(read.text, clauses, treatment)
                    read.notes += notes
                read.clauses = tidy(read.text, clauses) if read.clauses else None
            except Unusable as fault:
                read.clauses, read.uncoded = None, str(fault)
            except Refusal as fault:
                raise Refusal(f"{row.place}: {fault}") from None
        yield row, read


def _stored(clause: Clause, text: str) -> Clause:
    """Offsets are numbers and labels are text, however the file spells them. Null is no answer."""
    stored: Clause = {}
    for key, value in clause.items():
        if key in ("start", "end"):
            stored[key] = value if type(value) is int else parse_offset(as_text(value))
        elif key == "meta":
            if value is not None:
                stored[key] = msgspec.json.decode(ENCODER.encode(value))  # no database takes NaN
        elif isinstance(value, dict):
            raise Refusal(
                f"A clause's “{key}” must be a label or a list of labels. Other data goes in “meta”."
            )
        elif isinstance(value, list):
            stored[key] = [as_text(label).strip() for label in value]
        elif label := as_text(value).strip():
            stored[key] = label
    if "text" in stored and stored["text"] == text[stored.get("start") : stored.get("end")].strip():
        del stored["text"]  # a copy of the clause's words is no answer
    if b"\\u0000" in ENCODER.encode(stored):
        raise Refusal("A clause holds a NUL character.")
    return stored


def to_json(record: Record) -> Line:
    """A record as a line of a codings file."""
    rating = int(record.rating) if record.rating is not None and record.rating % 1 == 0 else record.rating
    optional = {
        "coder": record.coder,
        "text": record.text,
        "sections": record.sections,
        "clauses": record.clauses,
    }
    return {
        "id": record.id,
        "drug": record.drug,
        "condition": record.condition,
        "rating": rating,
        "rating_scale": record.rating_scale,
        **{key: value for key, value in optional.items() if value},
    }


def json_lines(lines: Iterable[Line]) -> Iterator[bytes]:
    for line in lines:
        encoded = ENCODER.encode(line)
        if not encoded.isascii():  # many readers take these three for the end of a line
            for character in "\x85\u2028\u2029":
                encoded = encoded.replace(character.encode(), b"\\u%04x" % ord(character))
        yield encoded + b"\n"
