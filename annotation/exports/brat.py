"""brat standoff: a zip with a folder for each author, and a text and its annotations for each review."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import IO

from annotation.exports.contents import questions_of
from annotation.exports.snapshots import Snapshot
from annotation.files.clause_rows import Line
from annotation.scheme import Question

# An annotation is one line of its file, so a clause is given in parts that hold no line break or tab.
PART = re.compile(r"\S+(?: +\S+)*")


class Names(dict[tuple[str, ...], str]):
    """brat's names are plain ASCII. Those that would then be alike are numbered."""

    def __missing__(self, words: tuple[str, ...]) -> str:
        plain = re.sub(r"[^\w-]+", "_", "-".join(words), flags=re.ASCII)
        taken = {name.lower() for name in self.values()}
        numbered = (f"{plain}_{number}" if number > 1 else plain for number in count(1))
        return self.setdefault(words, next(name for name in numbered if name.lower() not in taken))


def write(snapshot: Snapshot, file: IO[bytes]) -> None:
    questions, folders, attributes = questions_of(snapshot.study), Names(), Names()
    values = {question.name: Names() for question in questions}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr("annotation.conf", _text(_configuration(questions, attributes, values)))
        for line in snapshot.lines():
            stem = f"{folders[line.get('coder', 'reviews'),]}/{line['review_key']}"
            zipped.writestr(f"{stem}.txt", line["text"])
            zipped.writestr(f"{stem}.ann", _text(_annotations(line, attributes, values)))


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _configuration(
    questions: Sequence[Question], attributes: Names, values: dict[str, Names]
) -> Iterator[str]:
    yield from ["[entities]", "Clause", "[relations]", "[events]", "[attributes]"]
    for question in questions:
        if question.kind == "several":
            yield from (f"{attributes[question.name, value]}\tArg:Clause" for value in question.values)
        else:
            allowed = "|".join(values[question.name][value,] for value in question.values)
            yield f"{attributes[question.name,]}\tArg:Clause, Value:{allowed}"


def _annotations(line: Line, attributes: Names, values: dict[str, Names]) -> Iterator[str]:
    numbers = count(1)
    for number, clause in enumerate(line.get("clauses", ()), 1):
        parts = list(PART.finditer(line["text"], clause["start"], clause["end"]))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\tClause {offsets}\t{' '.join(part[0] for part in parts)}"
        for question, names in values.items():
            if isinstance(answer := clause.get(question, []), list):
                yield from (f"A{next(numbers)}\t{attributes[question, value]} T{number}" for value in answer)
            else:
                yield f"A{next(numbers)}\t{attributes[question,]} T{number} {names[answer,]}"
