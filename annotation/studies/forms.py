from django import forms

from annotation.models import Policy, Study
from annotation.presets import PRESETS
from annotation.scheme import Scheme
from annotation.studies.actions import LONGEST_NAME

TEAMS = {
    "team": "A team: two people code each review, and a third settles their disputes",
    "pair": "Two of us: we both code each review, and settle disputes together",
    "alone": "Only me: my codings are the gold",
}


class AboutStudyForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    description = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Optional. Everyone in the study sees it.",
    )


class NewStudyForm(AboutStudyForm):
    team = forms.ChoiceField(
        label="Who will code?",
        choices=TEAMS,
        initial="team",
        widget=forms.RadioSelect,
        help_text="You can change this later, under Settings.",
    )
    preset = forms.ChoiceField(
        label="What will they label?",
        choices={name: name for name in PRESETS},
        initial=next(iter(PRESETS)),
        widget=forms.RadioSelect,
        help_text="You can edit the questions and labels later, under Codebook.",
    )

    def study(self) -> Study:
        team = self.cleaned_data["team"]
        return Study(
            name=self.cleaned_data["name"],
            description=self.cleaned_data["description"],
            coders_per_review=1 if team == "alone" else 2,
            policy=Policy.SINGLE if team == "alone" else Policy.UNANIMOUS,
            consensus=team != "team",
        )

    def scheme(self) -> Scheme:
        return PRESETS[self.cleaned_data["preset"]]


class DeleteStudyForm(forms.Form):
    name = forms.CharField(label="Type the study’s name", widget=forms.TextInput({"autocomplete": "off"}))
