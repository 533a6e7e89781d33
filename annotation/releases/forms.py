from typing import Any

from django import forms

from annotation.models import Gold, Split, Study
from annotation.releases.options import Options


class PartsField(forms.CharField):
    def __init__(self, label: str) -> None:
        super().__init__(
            label=label, required=False, max_length=1000, help_text="Put commas between several."
        )

    def clean(self, value: Any) -> list[str]:
        return [part.strip() for part in super().clean(value).split(",") if part.strip()]


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Such as v1.0. It cannot be changed or used again.")
    description = forms.CharField(
        label="Where the reviews come from, and anything else for the data card",
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 2}),
    )
    text = forms.BooleanField(
        label="Include the reviews’ text",
        required=False,
        help_text="Most review sites forbid passing their text on. Ids and offsets are always included.",
    )
    raw_labels = forms.BooleanField(label="Include each coder’s labels, under pseudonyms", required=False)

    split = forms.ChoiceField(choices=[("", "Development and test"), *Split.choices], required=False)
    drugs = PartsField("Drug contains")
    conditions = PartsField("Condition contains")
    batches = forms.TypedMultipleChoiceField(
        label="Only these batches", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    methods = forms.MultipleChoiceField(
        label="Only gold decided in these ways",
        choices=Gold.Method.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    balance = forms.ChoiceField(label="Balance the labels of", required=False)
    per_label = forms.IntegerField(
        label="Clauses of each label",
        min_value=1,
        required=False,
        help_text="If blank, as many as the rarest has.",
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=1)

    override = forms.CharField(
        label="To release anyway, say why",
        required=False,
        max_length=500,
        help_text="The data card will give the count and your reason.",
    )

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, initial={"description": study.description})
        fields: dict[str, Any] = self.fields
        fields["batches"].choices = study.batches.order_by("pk").values_list("pk", "name")
        one_choice = [(each.name, each.title) for each in study.scheme.questions if each.kind != "several"]
        fields["balance"].choices = [("", "No sample"), *one_choice]

    def clean(self) -> None:
        if self.cleaned_data.get("per_label") and not self.cleaned_data.get("balance"):
            self.add_error("balance", "Choose the question to balance, or clear the number of clauses.")

    def options(self) -> Options:
        return Options.from_json({field: self.cleaned_data[field] for field in Options.__struct_fields__})
