from itertools import islice
from typing import Any

from django import forms

from annotation.files import limits
from annotation.files.arguments import FORMATS
from annotation.files.columns import ROLES, guess_columns
from annotation.files.encoding import ENCODINGS
from annotation.files.rows import Table
from annotation.imports.options import Options

SUFFIXES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.json,.jsonl,.ndjson,.xlsm,.xlsb,.tab,.gz,.zip"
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
        help_text=f"{FORMATS}. Up to {limits.FILE_BYTES // limits.MEGABYTE:,} MB, with a preview first.",
        widget=forms.FileInput({"accept": SUFFIXES}),
    )


class ReadingForm(forms.Form):
    """How the file is opened. It is sent in the address, so that it lasts through the choices that follow."""

    sheet = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    holds = forms.ChoiceField(
        label="It holds", required=False, choices=[("reviews", "Reviews"), ("codings", "Coded clauses")]
    )
    encoding = forms.ChoiceField(required=False, choices=[("", "Detect it"), *ENCODINGS.items()])
    paragraphs = forms.NullBooleanField(
        label="A review is",
        widget=forms.Select(choices=[(False, "One line"), (True, "All up to an empty line")]),
    )
    label_columns = forms.Field(
        label="Columns of labels", required=False, widget=forms.CheckboxSelectMultiple
    )

    def options(self) -> Options:
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return Options(kind=given.pop("holds", "") or "reviews", **given)

    @classmethod
    def showing(cls, table: Table, options: Options, *, coded: bool) -> "ReadingForm":
        """With the choices that this file leaves open, as they now stand."""
        form = cls(
            initial={
                "sheet": options.sheet,
                "holds": "codings" if coded else "reviews",
                "encoding": options.encoding,
                "paragraphs": table.paragraphs,
                "label_columns": [column for column, read in table.label_columns.items() if read],
            }
        )
        form.fields["label_columns"].widget.choices = [(column, column) for column in table.label_columns]
        is_plain = table.paragraphs is not None
        offered = {
            "holds": not is_plain,
            "encoding": table.encoding,
            "paragraphs": is_plain,
            "label_columns": coded and table.label_columns,
        }
        form.fields = {name: field for name, field in form.fields.items() if offered.get(name, True)}
        return form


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
        self.chosen, self.columns = chosen, guess_columns(self.table, chosen)

    def rows(self) -> list[tuple[forms.BoundField, str]]:
        """Each column's field, with an example of what it holds."""
        head = list(islice(self.table, 20))
        return [
            (self[name], next((cell for row in head if (cell := row.text(column).strip())), "")[:300])
            for name, column in self.names.items()
        ]
