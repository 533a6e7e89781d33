"""The scheme that a codings file implies, and fitting a file's labels to a study's scheme."""

import re
import string
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any, get_args

from annotation import presets
from annotation.clauses import RESERVED_KEYS, Clause, answers, labels_of
from annotation.errors import Refusal
from annotation.files.names import loose
from annotation.files.reviews import Record
from annotation.scheme import SYMBOLS, Colour, Label, Question, Scheme

MOST_QUESTIONS = 50
MOST_LABELS = 200


def scheme_of(records: Iterable[Record]) -> Scheme:
    """A question for each key in the clauses: the default scheme's, where the labels are its labels."""
    labels: dict[str, dict[str, str]] = {}  # the first spelling of each, by question
    several = set()
    for record in records:
        for clause in record.clauses or []:
            for name, answer in answers(clause).items():
                if isinstance(answer, list):
                    several.add(name)
                seen = labels.setdefault(name, {})
                for value in labels_of(answer):
                    seen.setdefault(loose(value), value)
                if len(seen) > MOST_LABELS or len(labels) > MOST_QUESTIONS:
                    raise Refusal(
                        f"{record.place}: “{name}” passes the limit of {MOST_QUESTIONS} questions with "
                        f"{MOST_LABELS} labels each. If it is not a question, put it in the clause's “meta”."
                    )
    if not labels:
        raise Refusal("The file's clauses have no labels, so there is no scheme to take from it.")

    known = [
        question
        for question in presets.DEFAULT.questions
        for name in labels
        if loose(name) == question.name
        and name not in several
        and labels[name].keys() <= set(map(loose, question.values))
    ]
    taken = {label.key for question in known for label in question.labels}
    keys = (key for key in "123456789" + string.ascii_lowercase if key not in taken)
    others = [
        _question(name, values.values(), name in several, keys)
        for name, values in labels.items()
        if loose(name) not in {question.name for question in known}
    ]
    return Scheme((*known, *others), guidance=presets.DEFAULT.guidance)


class Speller:
    """Spells a file's questions and labels as the scheme does: "Side effects" is `side_effects`."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.seen: dict[str, Clause] = {}  # a file repeats a few sets of answers, so each is checked once
        self.questions = {loose(question.name): question for question in scheme.questions}
        self.values = {
            question.name: {loose(label.name): label.value for label in question.labels}
            | {loose(value): value for value in question.values}
            | {value: value for value in question.values}
            for question in scheme.questions
        }

    def checked(self, clauses: list[Clause]) -> list[Clause]:
        given = [repr(answers(clause)) for clause in clauses]
        if not self.seen.keys() >= set(given):
            respelt = [dict(self._respelt(*item) for item in clause.items()) for clause in clauses]
            self.seen.update(
                zip(given, map(answers, self.scheme.checked(respelt, earlier=True)), strict=True)
            )
        return [
            {key: value for key, value in clause.items() if key in RESERVED_KEYS} | self.seen[spelling]
            for clause, spelling in zip(clauses, given, strict=True)
        ]

    def _respelt(self, key: str, answer: Any) -> tuple[str, Any]:
        if not (question := self.questions.get(loose(key))):
            return key, answer
        values = self.values[question.name]
        chosen = [values.get(value) or values.get(loose(value), value) for value in labels_of(answer)]
        return question.name, chosen if question.kind == "several" or len(chosen) != 1 else chosen[0]


def _question(name: str, values: Iterable[str], several: bool, keys: Iterator[str]) -> Question:
    colours = cycle(colour for colour in get_args(Colour) if colour != "grey")
    labels = tuple(
        Label(value, _title(value), next(keys, ""), colour, symbol)
        for value, colour, symbol in zip(sorted(values, key=_in_order), colours, cycle(SYMBOLS))
    )
    return Question(name, _title(name), labels, "several" if several else "nominal")


def _in_order(value: str) -> tuple[float, str]:
    return float(value) if re.fullmatch(r"-?\d+(\.\d+)?", value) else float("inf"), value


def _title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")
