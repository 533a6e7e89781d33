"""Mapping the labels that a team used elsewhere onto a scheme."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from annotation.clauses import RESERVED_KEYS, Clause, answers, labels_of
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.columns import Columns
from annotation.files.names import loose
from annotation.files.reviews import Record, read_rows
from annotation.files.rows import Table, as_text
from annotation.imports.options import Labels
from annotation.imports.schemes import MOST_LABELS
from annotation.scheme import Question, Scheme

Answer = tuple[str, str]  # a question and a label
# Where a tool gives a span one label, teams join two: "side_effects-neg", or else "SIDE_EFFECT_NEG".
JOINTS = (re.compile(r"\s*[-:/|+]\s*"), re.compile(r"[_ ](?=[^_ ]+$)"))
SHORTEST_ABBREVIATION = 3
NAMED = 12


def labels_in(table: Table, columns: Columns) -> Counter[Answer]:
    found: Counter[Answer] = Counter()
    for _, read in read_rows(table, columns):
        if isinstance(read, Record):
            found.update(answer for clause in read.clauses or [] for answer in _each(clause, read.text))
        if len(found) > 5 * MOST_LABELS:
            raise Refusal(
                f"The file has over {5 * MOST_LABELS:,} different labels, which is too many to map."
            )
    return found


def _each(clause: Clause, text: str = "") -> Iterator[Answer]:
    for question, answer in answers(clause).items():
        for label in labels_of(answer):
            if (label := as_text(label).strip()) and not (question == "text" and label in text):
                yield question, label


def parsed(labels: Labels) -> list[Answer]:
    """The question is empty where it is not said."""
    if isinstance(labels, dict):
        return list(labels.items())
    pairs = (each.rpartition(":") for each in labels.split(",") if each.strip())
    return [(question.strip(), label.strip()) for question, _, label in pairs]


def as_clause(given: list[Answer]) -> Clause:
    together = defaultdict(list)
    for question, label in dict.fromkeys(given):
        together[question or names.LABEL].append(label)
    return {question: labels[0] if len(labels) == 1 else labels for question, labels in together.items()}


class Mapper:
    """A label means what the user says, or else the one label of the scheme that it spells or abbreviates."""

    def __init__(self, scheme: Scheme, found: Counter[Answer], given: Mapping[str, Labels] = {}) -> None:
        self.scheme = scheme
        self.given = {loose(label): labels for label, labels in given.items()} | dict(given)
        self.named = {loose(name): q for q in scheme.questions for name in (q.title, q.name)}
        answered = [self.named.get(loose(question)) for question, _ in found]
        self.unanswered = [question for question in scheme.asked if question not in answered]
        self.parts = {answer: self._divided(*answer) for answer in found}
        self.counts: Counter[Answer] = Counter()
        for answer, count in found.items():
            self.counts.update(dict.fromkeys(self.parts[answer], count))
        self.meanings = {part: self._meaning(*part) for part in sorted(self.counts)}

    def open_to(self, question: str) -> list[Question]:
        """The questions that a label can answer, which the file gives under `question`."""
        own = self.named.get(loose(question))
        return [own, *self.unanswered] if own else self.unanswered

    def _divided(self, question: str, label: str) -> list[Answer]:
        if self._meaning(question, label) is None:
            for joint in JOINTS:
                parts = [(question, part) for part in joint.split(label) if part]
                if any(self._meaning(*part) is not None for part in parts):
                    return parts
        return [(question, label)]

    def _meaning(self, question: str, label: str) -> list[Answer] | None:
        for key in (f"{question}:{label}", label):
            if (labels := self.given.get(key, self.given.get(loose(key)))) is not None:
                return self.spelt(labels, self.open_to(question))
        own = self.named.get(loose(question))
        matches = _matches(label, [own] if own else self.unanswered)
        return matches if len(matches) == 1 else None

    def spelt(self, labels: Labels, likely: list[Question]) -> list[Answer]:
        """What the user typed, as the scheme spells it."""
        spelt = []
        for question, label in parsed(labels):
            within = [q for name, q in self.named.items() if name == loose(question)]
            matches = _matches(label, within if question else likely)
            matches = matches or _matches(label, [] if question else self.scheme.asked)
            if len(matches) != 1:
                known = ", ".join(f"{q.name}:{value}" for q in self.scheme.asked for value in q.values)
                raise Refusal(f"“{label}” does not name one label of the scheme, which has {known[:600]}.")
            spelt += matches
        return spelt

    @property
    def unknown(self) -> list[Answer]:
        return [part for part, meaning in self.meanings.items() if meaning is None]

    def check(self) -> None:
        if unknown := list(dict.fromkeys(label for _, label in self.unknown)):
            more = f" and {len(unknown) - NAMED} more" if len(unknown) > NAMED else ""
            listed = ", ".join(f"“{label[:60]}”" for label in unknown[:NAMED])
            raise Refusal(
                f"These labels are not in the scheme: {listed}{more}. "
                "Say what each means, or to leave it out (--map THEIRS=OURS)."
            )

    def relabel(self, clauses: list[Clause]) -> list[Clause]:
        """Without the clauses whose labels are all left out."""
        relabelled = []
        for clause in clauses:
            given = list(_each(clause))
            meant = [
                each for answer in given for part in self.parts[answer] for each in self.meanings[part] or ()
            ]
            if meant or not given:
                empty: dict[str, Any] = {
                    q.name: [] for q in self.scheme.asked if q.kind == "several" and not q.late
                }
                kept = {key: value for key, value in clause.items() if key in RESERVED_KEYS}
                relabelled.append(kept | empty | as_clause(meant))
        return relabelled

    @property
    def notes(self) -> list[str]:
        changes = [
            f"“{label}” " + (f"as {' and '.join(value for _, value in meaning)}" if meaning else "left out")
            for (_, label), meaning in self.meanings.items()
            if [loose(value) for _, value in meaning or ()] != [loose(label)]
        ]
        return [f"Labels mapped: {'; '.join(dict.fromkeys(changes))}."] if changes else []


def _matches(label: str, questions: list[Question]) -> list[Answer]:
    typed = loose(label).replace("-", "_")
    spellings = {
        (question.name, each.value): [loose(name).replace("-", "_") for name in (each.value, each.name)]
        for question in questions
        for each in question.labels
    }
    return (
        [answer for answer in spellings if answer[1] == label]
        or [answer for answer, spelt in spellings.items() if typed in spelt]
        or [
            answer
            for answer, spelt in spellings.items()
            if len(typed) >= SHORTEST_ABBREVIATION and any(name.startswith(typed) for name in spelt)
        ]
    )
