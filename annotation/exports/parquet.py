"""A row for each line of a codings file, with its clauses as a list."""

from typing import IO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from annotation.chunks import chunks
from annotation.exports.contents import AUTHOR_KEYS, questions_of
from annotation.exports.snapshots import REVIEW_KEYS, Snapshot, What
from annotation.files.clause_rows import Line
from annotation.files.codings import ENCODER

ROWS_IN_A_GROUP = 5_000
SPAN = [("start", pa.int32()), ("end", pa.int32())]
NOT_TEXT = {
    "rating": pa.float64(),
    "rating_scale": pa.float64(),
    "coding_id": pa.int64(),
    "sections": pa.list_(pa.struct([("name", pa.string()), *SPAN])),
}


def write(snapshot: Snapshot, file: IO[bytes]) -> None:
    keys = [*REVIEW_KEYS, *AUTHOR_KEYS[snapshot.what], "text", "sections", "extra"]
    columns = [(key, NOT_TEXT.get(key, pa.string())) for key in keys]
    if snapshot.what != What.REVIEWS:
        answers = [
            (question.name, pa.list_(pa.string()) if question.kind == "several" else pa.string())
            for question in questions_of(snapshot.study)
        ]
        columns.append(("clauses", pa.list_(pa.struct([*SPAN, *answers, ("meta", pa.string())]))))
    schema = pa.schema(columns)
    with ParquetWriter(file, schema) as writer:
        for lines in chunks(map(_typed, snapshot.lines()), ROWS_IN_A_GROUP):
            writer.write_table(pa.Table.from_pylist(lines, schema))


def _typed(line: Line) -> Line:
    """Parquet has no type for objects whose keys vary, so those are JSON."""
    line["extra"] = ENCODER.encode(line["extra"])
    for clause in line.get("clauses", ()):
        if "meta" in clause:
            clause["meta"] = ENCODER.encode(clause["meta"])
    return line
