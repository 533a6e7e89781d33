from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from annotation.models import Member, Role, Study
from annotation.pages import refusals_on, study_view
from annotation.presets import ASPECT
from scoring.drawing import decided_by, drawing, polarity_label, signed
from scoring.refining.versions import in_force
from scoring.scorers import SCORERS
from scoring.trying.scoring import try_text


def scorer_choices(study: Study) -> dict[str, str]:
    current = in_force(study)
    own = {"draft": f"{current.name}, with any changes in the draft"}
    if current.number:
        own[current.name] = f"{current.name}, as published"
    return own | {name: f"{name}: {description}" for name, description in SCORERS.items()}


class TryForm(forms.Form):
    text = forms.CharField(
        label="Sentence",
        max_length=2000,
        widget=forms.Textarea(
            {
                "rows": 2,
                "autofocus": True,
                "class": "review-text",
                "placeholder": "It eased the pain but I cannot sleep.",
            }
        ),
    )
    drug = forms.CharField(label="Drug (optional)", required=False, max_length=200)
    condition = forms.CharField(label="Condition (optional)", required=False, max_length=200)

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        super().__init__(data)
        self.fields["scorer"] = forms.ChoiceField(choices=scorer_choices(study))


@study_view(Role.MANAGER)
def try_sentence(request: HttpRequest, member: Member) -> HttpResponse:
    typed = request.POST.get("text", "").strip()
    form, clauses = TryForm(request.POST if typed else None, member.study), []
    if form.is_valid():
        with refusals_on(form):
            scored = try_text(member, **form.cleaned_data)
            clauses = [_described(member, form.cleaned_data["text"], clause) for clause in scored]
    template = "trying/result.html" if request.method == "POST" else "trying/page.html"
    return render(request, template, {"form": form, "clauses": clauses})


def _described(member: Member, text: str, clause: dict[str, Any]) -> dict[str, Any]:
    return {
        "text": text[clause["start"] : clause["end"]],
        "aspect": ASPECT.label(clause["aspect"]),
        "polarity": polarity_label(member.study.scheme, clause["polarity"]),
        "value": "" if clause["value"] is None else signed(clause["value"]),
        "error": clause["error"],
        "decided_by": decided_by(text, clause["trace"]),
        "trace": drawing(text, clause["trace"]) if clause["trace"] else None,
    }
