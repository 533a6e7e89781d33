"""The filters of the review list. None is by label or rating, which would give those away."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet

from annotation.models import Assignment, Member, Review, Stage, Study
from annotation.reviews.index import matching

SKIPPED_BY_ANYONE = "any_skip"


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Words, drug, condition or id"}),
    )
    stage = forms.ChoiceField(
        required=False, choices=[("", "Any"), *Stage.choices, (SKIPPED_BY_ANYONE, "Skipped by anyone")]
    )
    batch = forms.ChoiceField(required=False)
    coder = forms.ChoiceField(label="Coded by", required=False)

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self.study = study
        self.batch_names = dict(study.batches.order_by("pk").values_list("pk", "name"))
        authors = study.members.exclude(kind=Member.Kind.OPERATOR).order_by("name").values_list("pk", "name")
        self.fields["batch"].choices = [("", "Any"), *self.batch_names.items()]  # type: ignore[attr-defined]
        self.fields["coder"].choices = [("", "Anyone"), *authors]  # type: ignore[attr-defined]

    def review_ids(self, after: int = 0) -> Sequence[int]:
        """In the order of import. Only ids, so that the last page costs little more than the first."""
        if not self.is_valid():
            return []
        ids = self._filtered().filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
        if not self.cleaned_data["q"]:
            return ids  # type: ignore[return-value]
        found = matching(self.study, self.cleaned_data["q"])
        if self.changed_data != ["q"]:
            found.intersection_update(ids)
        return sorted(pk for pk in found if pk > after)

    def _filtered(self) -> QuerySet[Review]:
        wanted = self.cleaned_data
        # A batch or coder is one of this study's, and has a narrower index than the study does.
        reviews = Review.objects.all() if wanted["batch"] or wanted["coder"] else self.study.reviews.all()
        work = Assignment.objects.filter(purpose=Assignment.Purpose.WORK)
        if wanted["stage"] == SKIPPED_BY_ANYONE:
            skips = work.filter(coder__in=self.study.members.all(), state=Assignment.State.SKIPPED)
            reviews = reviews.filter(pk__in=skips.values("review"))
        elif wanted["stage"]:
            reviews = reviews.filter(stage=wanted["stage"])
        if wanted["batch"]:
            reviews = reviews.filter(batch=wanted["batch"])
        if wanted["coder"]:
            theirs = work.filter(coder=wanted["coder"], state=Assignment.State.SUBMITTED)
            reviews = reviews.filter(pk__in=theirs.values("review"))
        return reviews
