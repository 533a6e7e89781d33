"""Gold from a file of codings, parsed and ready to learn from."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from annotation.clauses import answers, span
from annotation.files.reviews import Record
from scoring.language.prepare import Prepared, prepare
from scoring.parsed import Parsed


def parsed_gold(codings: Iterable[Record], alone: bool = False) -> list[Parsed]:
    """The reviews that have labels and can be parsed.

    With `alone`, each clause becomes a review of its own, for a model that will get no context.
    """
    labelled = (coding for coding in codings if any(map(answers, coding.clauses or [])))
    numbered = [
        (number, part)
        for number, coding in enumerate(labelled)
        for part in (_each_clause(coding) if alone else [coding])
    ]
    return [
        Parsed(number, found.tree, part.clauses or [], part.drug, part.condition, sections=part.sections)
        for (number, part), found in zip(numbered, prepare(part for _, part in numbered), strict=True)
        if isinstance(found, Prepared)
    ]


def _each_clause(coding: Record) -> Iterator[Record]:
    for clause in coding.clauses or []:
        text = coding.text[slice(*span(clause))]
        yield replace(coding, text=text, sections=[], clauses=[clause | {"start": 0, "end": len(text)}])
