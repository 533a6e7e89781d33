"""The choices in the preview of a file of codings."""

from typing import Any, NamedTuple

from django import forms

from annotation.files import names
from annotation.files.spans import SHORT_GAP
from annotation.imports.labels import Answer, Mapper
from annotation.imports.planning import LONGEST_CODER
from annotation.models import Import
from annotation.scheme import Question

LEAVE_OUT = " "  # no label's value is blank
KINDS = [
    (Import.Kind.CODINGS, "Coders’ work: it counts toward agreement, and becomes gold where they agree"),
    (Import.Kind.GOLD, "Gold: it is taken as it is, in place of any gold that these reviews have"),
    (Import.Kind.REVIEWS, "Reviews only: the labels are left out, and the reviews queued for coding"),
]


class LabelRow(NamedTuple):
    question: str
    label: str
    times: int
    unknown: bool
    fields: list[forms.BoundField]


class CodingsForm(forms.Form):
    kind = forms.ChoiceField(
        label="Import them as", choices=KINDS, initial=Import.Kind.CODINGS, widget=forms.RadioSelect
    )
    coder = forms.CharField(
        label="Coder, where the file names none", required=False, max_length=LONGEST_CODER
    )
    gaps = forms.ChoiceField(
        label=f"Where a sentence, or over {SHORT_GAP} words in a row, has no label",
        help_text="Shorter gaps, such as “and” or “but”, join the clause beside them.",
        required=False,
        initial="skip",
        choices=[
            ("skip", "Skip that coding, and keep the review"),
            ("join", "Join the words to a clause beside them, so that they take its labels"),
            ("label", "Make them a clause of their own, with these labels"),
        ],
        widget=forms.RadioSelect,
    )
    overlaps = forms.ChoiceField(
        label="Where spans overlap",
        help_text="Labels on exactly the same words are one clause, not an overlap.",
        required=False,
        initial="skip",
        choices=[
            ("skip", "Skip that coding, and keep the review"),
            ("split", "Give the shared words to the span that starts later"),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, mapper: Mapper, data: Any = None) -> None:
        super().__init__(data)
        self.mapper = mapper
        self.gap_names = {
            question.name: self._select(f"gap_{number}", question, f"{question.title} of unlabelled words")
            for number, question in enumerate(mapper.scheme.asked)
        }
        self.label_names: dict[Answer, dict[str, str]] = {}
        for number, (answer, meaning) in enumerate(mapper.meanings.items()):
            self.label_names[answer] = {
                question.name: self._select(
                    f"label_{number}_{position}",
                    question,
                    f"{question.title} of “{answer[1]}”",
                    dict(meaning or []).get(question.name, ""),
                    may_leave_out=position == 0,
                )
                for position, question in enumerate(mapper.open_to(answer[0]) or mapper.scheme.asked[:1])
            }

    def _select(
        self, name: str, question: Question, label: str, initial: str = "", may_leave_out: bool = False
    ) -> str:
        choices = [
            ("", f"No {question.title.lower()}"),
            *((each.value, each.name) for each in question.labels),
        ]
        self.fields[name] = forms.ChoiceField(
            choices=choices + [(LEAVE_OUT, "Leave this label out")] * may_leave_out,
            required=False,
            initial=initial,
            widget=forms.Select({"aria-label": label}),
        )
        return name

    def _value(self, name: str) -> Any:
        return self.cleaned_data[name] if self.is_bound else self.fields[name].initial or ""

    def _chosen(self, fields: dict[str, str]) -> dict[str, str]:
        return {question: value for question, name in fields.items() if (value := self._value(name))}

    def choices(self) -> dict[str, Any]:
        """Fields of `Options`: those sent, or else those that the form starts with."""
        labels = {
            f"{question}:{label}": {} if LEAVE_OUT in chosen.values() else chosen
            for (question, label), fields in self.label_names.items()
            if (chosen := self._chosen(fields))
        }
        given = {name: self._value(name) for name in ("kind", "coder", "gaps", "overlaps")}
        gap_labels = self._chosen(self.gap_names) if given["gaps"] == "label" else ""
        return given | {"kind": str(given["kind"]), "labels": labels, "gap_labels": gap_labels}

    def gap_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.gap_names.values()]

    def rows(self) -> list[LabelRow]:
        """Those that need a decision come first."""
        rows = [
            LabelRow(
                "" if question == names.LABEL else question,
                label,
                self.mapper.counts[question, label],
                self.mapper.meanings[question, label] is None,
                [self[name] for name in fields.values()],
            )
            for (question, label), fields in self.label_names.items()
        ]
        return sorted(rows, key=lambda row: not row.unknown)
