from collections.abc import Sequence
from typing import Any

from django import forms

from annotation.gold.study_settings import MOST_CODERS
from scoring.learners.catalogue import ENCODER, LEARNERS
from scoring.learning.batches import LARGEST, WAYS, Choice
from scoring.models.learning import TrainedModel


class TrainForm(forms.Form):
    learner = forms.ChoiceField(
        choices={name: f"{name}: {learner.description}" for name, learner in LEARNERS.items()}
    )
    encoder = forms.CharField(
        required=False,
        initial=ENCODER,
        help_text=(
            "Its name on the Hugging Face hub, from which the worker downloads it. No review leaves this "
            "site. Without a graphics card, training and checking it can take an hour or more."
        ),
    )


class SuggesterForm(forms.Form):
    aspects = forms.IntegerField(required=False)
    boundaries = forms.IntegerField(required=False)


class ChoiceForm(forms.Form):
    name = forms.CharField(max_length=170)
    size = forms.IntegerField(label="How many reviews?", min_value=1, max_value=LARGEST, initial=50)
    coders = forms.IntegerField(label="Coders for each review", min_value=1, max_value=MOST_CODERS)
    model_id = forms.TypedChoiceField(label="Model", coerce=int)
    way = forms.ChoiceField(label="Which reviews?", choices=WAYS)
    against_id = forms.TypedChoiceField(label="Second scorer", coerce=int, empty_value=None, required=False)
    take_back = forms.BooleanField(required=False, initial=True)
    with_test = forms.BooleanField(required=False, initial=True)

    def __init__(self, models: Sequence[TrainedModel], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        choices = [(str(model.pk), str(model)) for model in models]
        self.fields["model_id"].choices = choices  # type: ignore[attr-defined]
        self.fields["against_id"].choices = [("", "The rules in force"), *choices]  # type: ignore[attr-defined]

    def choice(self) -> Choice:
        return Choice(**self.cleaned_data)
