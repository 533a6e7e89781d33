"""Files that Label Studio and doccano import: a task, or an example, for each coding."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from annotation.clauses import Clause, answers
from annotation.exports.contents import chosen, questions_of, without_clauses
from annotation.exports.snapshots import Snapshot
from annotation.files.clause_rows import Line
from annotation.files.codings import json_lines
from annotation.models import Study
from annotation.scheme import Question

TEXT = "review-text"  # Label Studio's name for what is labelled; no question can have it
PUNCTUATION = re.compile(r"[%;=\[\],]")


def label_studio(snapshot: Snapshot) -> Iterator[bytes]:
    questions = questions_of(snapshot.study)
    yield b"["
    for number, task in enumerate(json_lines(_task(line, questions) for line in snapshot.lines())):
        yield b"," + task if number else task
    yield b"]\n"


def label_studio_interface(study: Study) -> bytes:
    """What to paste into a project's labelling interface, so that it shows those tasks."""
    view = Element("View")
    first, *others = questions_of(study)
    _control(view, "Label", first)
    SubElement(view, "Text", name=TEXT, value="$text")
    for question in others:
        _control(view, "Choice", question, perRegion="true", showInline="true")
    indent(view)
    return tostring(view, encoding="utf-8") + b"\n"


def _control(view: Element, tag: str, question: Question, **options: str) -> None:
    choice = "multiple" if question.kind == "several" else "single"
    control = SubElement(view, f"{tag}s", {"name": question.name, "toName": TEXT, "choice": choice} | options)
    for value in question.values:
        SubElement(control, tag, value=value)


def _task(line: Line, questions: Sequence[Question]) -> dict[str, Any]:
    """The first question labels a region, and the others are choices about it."""
    result = []
    for number, clause in enumerate(line.get("clauses", ())):
        start, end = clause["start"], clause["end"]
        where = {"start": start, "end": end, "text": line["text"][start:end]}
        for question in questions:
            kind = "labels" if question is questions[0] else "choices"
            if kind == "labels" or question.name in clause:
                value = where | {kind: chosen(clause.get(question.name, []))}
                result.append(
                    {
                        "id": f"c{number}",
                        "from_name": question.name,
                        "to_name": TEXT,
                        "type": kind,
                        "value": value,
                    }
                )
    return {"data": without_clauses(line), "annotations": [{"result": result}] if result else []}


def doccano(snapshot: Snapshot) -> Iterator[bytes]:
    return json_lines(map(_example, snapshot.lines()))


def _example(line: Line) -> Line:
    spans = [[clause["start"], clause["end"], _label(clause)] for clause in line.pop("clauses", ())]
    line["review_id"] = line.pop("id")  # doccano numbers its examples under "id"
    return line | {"label": spans}


def _label(clause: Clause) -> str:
    """doccano gives a span one label, so it spells out every answer."""

    def spelt(answer: str | list[str]) -> str:
        if isinstance(answer, list):
            return f"[{', '.join(map(spelt, answer))}]"
        return PUNCTUATION.sub(lambda mark: quote(mark[0]), answer)

    return "; ".join(
        f"{spelt(question)}={spelt(answer)}" for question, answer in sorted(answers(clause).items())
    )
