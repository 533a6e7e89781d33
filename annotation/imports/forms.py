from itertools import islice
from typing import Any

from django import forms

from annotation.files.columns import ROLES, guess_columns
from annotation.files.rows import Table
from annotation.models import Import

SUFFIXES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.json,.jsonl,.ndjson"
KEEP = "keep"
USES = [
    (KEEP, "Keep with the review"),
    ("text", "Review text"),
    ("drug", "Drug"),
    ("condition", "Condition"),
    ("rating", "Rating"),
    ("id", "Id"),
]


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A file of reviews or codings",
        help_text="CSV, TSV, Excel, ODS, JSON or JSON Lines. You will see a preview first.",
        widget=forms.FileInput({"accept": SUFFIXES}),
    )


class ColumnsForm(forms.Form):
    """A use for each of a table's columns, starting from the guess."""

    rating_scale = forms.IntegerField(
        label="Highest rating possible", required=False, min_value=1, max_value=999
    )
    coding = forms.ChoiceField(
        label="Which of them will be coded?",
        choices=[("all", "Code all of them"), ("sample", "I will draw a sample")],
        initial="all",
        widget=forms.RadioSelect,
    )

    def __init__(self, table: Table, data: Any = None) -> None:
        super().__init__(data)
        self.table = table
        self.names = {f"column_{position}": column for position, column in enumerate(table.columns, 1)}
        for name, column in self.names.items():
            self.fields[name] = forms.ChoiceField(label=column, choices=USES)
        if not self.is_bound:
            self.columns = guess_columns(table)
            uses = dict.fromkeys(self.columns.text, "text") | {
                getattr(self.columns, role): role for role in ROLES
            }
            self.initial = {name: uses.get(column, KEEP) for name, column in self.names.items()}
            self.initial["rating_scale"] = self.columns.rating_scale

    def clean(self) -> None:
        def used_as(use: str) -> list[str]:
            return [column for name, column in self.names.items() if self.cleaned_data.get(name) == use]

        if not used_as("text"):
            raise forms.ValidationError("Choose the column that holds the review text.")
        chosen: dict[str, Any] = {
            "text": used_as("text"),
            "rating_scale": self.cleaned_data.get("rating_scale"),
        }
        for role in ROLES:
            chosen[role], *others = used_as(role) or [""]
            if others:
                raise forms.ValidationError(f"“{chosen[role]}” and “{others[0]}” cannot both be the {role}.")
        self.columns = guess_columns(self.table, chosen)

    def rows(self) -> list[tuple[forms.BoundField, str]]:
        """Each column's field, with an example of what it holds."""
        head = list(islice(self.table, 20))
        return [
            (self[name], next((cell for row in head if (cell := row.text(column).strip())), "")[:300])
            for name, column in self.names.items()
        ]


class CodingsForm(forms.Form):
    kind = forms.ChoiceField(
        label="Import them as",
        choices=[
            (
                Import.Kind.CODINGS,
                "Coders’ work: it counts toward agreement, and becomes gold where they agree",
            ),
            (Import.Kind.GOLD, "Gold: it is taken as it is, in place of any gold that these reviews have"),
            (Import.Kind.REVIEWS, "Reviews only: the labels are left out, and the reviews queued for coding"),
        ],
        initial=Import.Kind.CODINGS,
        widget=forms.RadioSelect,
    )
