"""Files that Label Studio and doccano import: a task, or an example, for each coding."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from annotation.clauses import Clause, answers, labels_of
from annotation.exports.contents import questions_of, without_clauses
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


def _region(name: str, clause: Clause, text: str, questions: Sequence[Question]) -> Iterator[dict[str, Any]]:
    """The first question labels it, and the others are choices about it."""
    where = {"start": clause["start"], "end": clause["end"], "text": text[clause["start"] : clause["end"]]}

    def result(question: Question, kind: str) -> dict[str, Any]:
        value = where | {kind: labels_of(clause.get(question.name))}
        return {"id": name, "from_name": question.name, "to_name": TEXT, "type": kind, "value": value}

    yield result(questions[0], "labels") | ({"meta": clause["meta"]} if "meta" in clause else {})
    yield from (result(question, "choices") for question in questions[1:] if question.name in clause)


def _task(line: Line, questions: Sequence[Question]) -> dict[str, Any]:
    clauses = enumerate(line.get("clauses", ()))
    result = [
        each for number, clause in clauses for each in _region(f"c{number}", clause, line["text"], questions)
    ]
    # Label Studio spells every answer as a list, so this says which are meant to be one.
    meta = {"several": [question.name for question in questions if question.kind == "several"]}
    return {
        "data": without_clauses(line),
        "meta": meta,
        "annotations": [{"result": result}] if result else [],
    }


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
