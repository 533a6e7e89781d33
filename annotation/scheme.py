"""A coding scheme is data: a unit, and the questions that coders answer about each one."""

from typing import Any, Literal

import msgspec

from annotation.clauses import Clause, answers, labels_of
from annotation.errors import Refusal

Colour = Literal["grey", "red", "orange", "yellow", "green", "teal", "blue", "violet", "pink", "brown"]

SYMBOLS = "●▲■◆★▼✚◐◇△□☆"  # for new labels
POLARITIES = ("negative", "neutral", "positive")


class Label(msgspec.Struct, frozen=True):
    value: str  # what codings and exports hold: it never changes, so renaming is safe
    name: str
    key: str = ""  # one lower-case letter or digit, unique in the scheme
    colour: Colour = "grey"
    symbol: str = ""  # the cue for those who cannot tell the colours apart
    definition: str = ""
    exclusive: bool = False  # in a several-choice question, rules out the other labels
    retired: bool = False  # no longer offered, but still valid in old codings


class Question(msgspec.Struct, frozen=True):
    name: str  # its key in a clause
    title: str
    labels: tuple[Label, ...]
    kind: Literal["nominal", "ordinal", "several"] = "nominal"
    # Which of the machine's answers this question takes. Coders get its aspect, never its polarity.
    machine: Literal["aspect", "polarity"] | None = None
    guidance: str = ""
    late: bool = False  # added after coding began, so earlier codings have no answer to it
    retired: bool = False  # no longer asked, but still valid in old codings

    @property
    def values(self) -> list[str]:
        return [label.value for label in self.labels]

    def label(self, value: str) -> Label:
        return next(label for label in self.labels if label.value == value)

    def chosen(self, clause: Clause) -> list[Label]:
        """The labels that the clause has for this question."""
        given = labels_of(clause.get(self.name))
        return [label for label in self.labels if label.value in given]

    def checked(self, answer: Any) -> str | list[str]:
        """The answer in its stored form: several choices are in the scheme's order."""
        if answer is None:
            raise Refusal(f"has no {self.title.lower()}")
        if isinstance(answer, list) != (self.kind == "several"):
            wanted = "a list of labels" if self.kind == "several" else "one label"
            raise Refusal(f"needs {wanted} for {self.title.lower()}")
        given, values = labels_of(answer), self.values
        if unknown := [value for value in given if value not in values]:
            raise Refusal(f"has the {self.title.lower()} “{unknown[0]}”, which is not in the scheme")
        chosen = [label for label in self.labels if label.value in given]
        if len(chosen) > 1 and (alone := [label.name for label in chosen if label.exclusive]):
            raise Refusal(f"has “{alone[0]}”, which rules out the other labels")
        return [label.value for label in chosen] if self.kind == "several" else chosen[0].value


class Scheme(msgspec.Struct, frozen=True):
    questions: tuple[Question, ...]
    unit: Literal["clause", "sentence"] = "clause"
    guidance: str = ""  # how to divide a review into units

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Scheme":
        return msgspec.convert(data, cls)

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    @property
    def asked(self) -> list[Question]:
        """The questions that coders answer today."""
        return [question for question in self.questions if not question.retired]

    def question(self, name: str) -> Question:
        return next(question for question in self.questions if question.name == name)

    def answered_by(self, machine: str) -> Question | None:
        return next((question for question in self.questions if question.machine == machine), None)

    def checked(self, clauses: list[Clause], *, earlier: bool = False) -> list[Clause]:
        """The clauses with their answers in stored form. Refuses a missing or unknown answer.

        Clauses that may have been coded `earlier`, as in a file, can lack answers to questions added since.
        """
        needed = {question.name for question in self.asked if not (earlier and question.late)}
        names = {question.name for question in self.questions}
        result = []
        for number, clause in enumerate(clauses, 1):
            try:
                if unknown := answers(clause).keys() - names:
                    raise Refusal(f"answers “{min(unknown)}”, which is not a question in the scheme")
                due = [q for q in self.questions if q.name in needed or clause.get(q.name) is not None]
                others = {key: value for key, value in clause.items() if key not in names}
                result.append(others | {q.name: q.checked(clause.get(q.name)) for q in due})
            except Refusal as fault:
                raise Refusal(f"{self.unit.capitalize()} {number} {fault}.") from None
        return result
