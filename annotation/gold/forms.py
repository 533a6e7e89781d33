from collections.abc import Mapping
from typing import Any

from django import forms

from annotation.gold import topics
from annotation.gold.queue import Filters
from annotation.gold.study_settings import MOST_CODERS
from annotation.models import Member, Policy, Study
from annotation.studies.forms import AboutStudyForm


class QueueForm(forms.Form):
    """The queue's filters. They travel in the address, from the list through each review."""

    kind = forms.ChoiceField(label="Dispute", required=False)
    label = forms.ChoiceField(required=False)
    coder = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    names = forms.BooleanField(label="Show and filter by coders' names", required=False)
    ties = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, query: Mapping[str, Any], study: Study) -> None:
        super().__init__(query)
        self._offer("kind", {"": "Any kind"} | topics.kinds(study.scheme))
        self._offer("label", {"": "Any label", **topics.labels(study.scheme)})
        if self["names"].data:
            coders = study.members.exclude(kind=Member.Kind.OPERATOR).order_by("name")
            self._offer("coder", [("", "Any coder"), *coders.values_list("pk", "name")])
        else:
            del self.fields["coder"]
        self.is_valid()

    def _offer(self, name: str, choices: Any) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    @property
    def filters(self) -> Filters:
        return Filters(**{name: value for name, value in self.cleaned_data.items() if name != "names"})


class SettingsForm(AboutStudyForm):
    coders_per_review = forms.IntegerField(
        label="Coders for each review",
        min_value=1,
        max_value=MOST_CODERS,
        help_text=(
            "For new reviews, those still being coded, and those that needed only one coder. "
            "A batch that was given its own number keeps it."
        ),
    )
    policy = forms.ChoiceField(
        label="When is a review gold?",
        choices=Policy,
        widget=forms.RadioSelect,
        help_text=(
            "Whatever the policy does not settle goes to an adjudicator, whose decisions always stand. "
            "A majority is more than half, so with two coders it takes both."
        ),
    )
    consensus = forms.BooleanField(
        label="Consensus study: people may adjudicate reviews that they coded",
        required=False,
        help_text="A team of two needs this. Agreement is still measured on what each coded alone.",
    )
