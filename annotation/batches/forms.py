from typing import Any

from django import forms

from annotation.batches.actions import Draw
from annotation.batches.sharing import people
from annotation.gold.study_settings import MOST_CODERS
from annotation.models import Batch, Member, Study


class PeopleField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, member: Member) -> str:
        return member.name


class TeamForm(forms.Form):
    team = PeopleField(
        None,
        label="Share it out among",
        required=False,
        help_text=(
            "Reviews are kept for the people you tick, so that every pair of them has some in common, "
            "whenever they work. Tick nobody to let them take whatever is next."
        ),
    )

    def __init__(self, study: Study, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["team"].queryset = people(study)  # type: ignore[attr-defined]


class BatchForm(forms.Form):
    name = forms.CharField(max_length=200)
    unassisted_percent = forms.IntegerField(
        label="Share coded without suggestions (%)",
        min_value=0,
        max_value=100,
        initial=20,
        help_text="These start from plain sentences, which shows how far suggestions sway your coders.",
    )
    boundaries_locked = forms.BooleanField(
        label="Lock the boundaries",
        required=False,
        help_text=(
            "Coders label the clauses that they are given, and cannot split or merge them. "
            "Without suggestions, those are whole sentences."
        ),
    )


class DrawForm(TeamForm, BatchForm):
    size = forms.IntegerField(
        label="How many reviews?", min_value=1, required=False, help_text="Leave it empty to queue them all."
    )
    by = forms.ChoiceField(
        label="How should they be chosen?",
        choices={
            "": "At random",
            "drug": "Stratified by drug",
            "condition": "Stratified by condition",
            "rating": "Stratified by rating",
        },
        required=False,
        help_text="Stratifying gives each drug, condition or rating its fair share of the sample.",
    )
    equally = forms.BooleanField(
        label="Take the same number from each group",
        required=False,
        help_text="Rare groups get more than their share, so the sample no longer mirrors the whole.",
    )
    take_back = forms.BooleanField(required=False, initial=True)
    coders = forms.IntegerField(label="Coders for each review", min_value=1, max_value=MOST_CODERS)
    overlap_percent = forms.IntegerField(
        label="Share that gets all those coders (%)",
        min_value=1,
        max_value=100,
        initial=100,
        help_text=(
            "The rest get one coder. An adjudicator checks those, unless the study's settings accept one "
            "coding as gold."
        ),
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        initial=1,
        help_text="The same seed draws the same sample from the same reviews.",
    )

    FURTHER = ("overlap_percent", "unassisted_percent", "boundaries_locked", "seed")

    def further_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.FURTHER]

    def further_in_use(self) -> bool:
        return self.is_bound and any(name in self.changed_data for name in self.FURTHER)

    def clean(self) -> None:
        data = self.cleaned_data
        if 0 < len(data.get("team", ())) < data.get("coders", 0):
            self.add_error("team", f"Tick at least {data['coders']} people, or nobody.")

    def batch(self) -> Batch:
        return Batch(**{name: self.cleaned_data[name] for name in ("name", "coders", *self.FURTHER)})

    def draw(self) -> Draw:
        return Draw(**{name: self.cleaned_data[name] for name in ("size", "by", "equally", "take_back")})
