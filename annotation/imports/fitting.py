"""Reading a file as its options say, with its labels fitted to a scheme."""

from annotation import presets
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.columns import Columns, guess_columns
from annotation.files.names import loose
from annotation.files.rows import Table
from annotation.files.spans import Treatment
from annotation.imports.labels import Mapper, as_clause, labels_in, parsed
from annotation.imports.options import Options
from annotation.imports.reading import Reading, read_codings_file, read_review_file
from annotation.scheme import Scheme


def read_file(file_name: str, table: Table, options: Options, scheme: Scheme | None) -> Reading:
    """The scheme is None for a study that will take its own from the file."""
    columns = guess_columns(table, options.columns)
    if options.kind == "reviews":
        return read_review_file(file_name, table, columns)
    mapper = _mapper(table, columns, options, scheme)
    gap_labels = mapper.spelt(options.gap_labels, []) if mapper else parsed(options.gap_labels)
    if options.gaps == "label" and not gap_labels:
        raise Refusal("Say which labels the unlabelled stretches get (--gap-labels).")
    treatment = None
    if options.gaps or options.overlaps or gap_labels:
        gaps = options.gaps or ("label" if gap_labels else "skip")
        treatment = Treatment(gaps, options.overlaps or "skip", as_clause(gap_labels))
    reading = read_codings_file(file_name, table, columns, treatment, mapper.relabel if mapper else list)
    reading.notes += mapper.notes if mapper else []
    return reading


def _mapper(table: Table, columns: Columns, options: Options, scheme: Scheme | None) -> Mapper | None:
    if not (table.foreign or options.labels):
        return None
    found = labels_in(table, columns)
    mapper = Mapper(scheme or presets.DEFAULT, found, options.labels)
    usual = {names.LABEL, *(question.name for question in presets.DEFAULT.questions)}
    its_own = mapper.unknown or any(loose(question) not in usual for question, _ in found)
    if its_own and not scheme and not options.labels:
        return None
    mapper.check()
    return mapper
