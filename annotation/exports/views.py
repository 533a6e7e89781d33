from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.coding.routing import open_to
from annotation.exports.downloads import download
from annotation.exports.formats import FORMATS, export
from annotation.exports.peers import label_studio_interface
from annotation.exports.snapshots import What, awaiting_adjudication, measure, take
from annotation.models import Assignment, Member, Role, Stage
from annotation.pages import study_view

ABOUT = {
    What.GOLD: ("gold review", "The final labels, and how each review was decided."),
    What.CODINGS: ("coding", "Each coder’s latest version of each review, under their name."),
    What.REVIEWS: ("review", "The cleaned text and every other column, with no labels."),
}


class DownloadForm(forms.Form):
    """`rows` and `until` are what the page showed, so that the file holds just that."""

    what = forms.ChoiceField(choices=What.choices)
    format = forms.ChoiceField(choices={name: format.title for name, format in FORMATS.items()})
    rows = forms.IntegerField()
    until = forms.IntegerField()


@study_view(Role.MANAGER)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    coded = Assignment.objects.filter(purpose=Assignment.Purpose.WORK, latest__isnull=False)
    being_coded = study.reviews.filter(stage=Stage.CODING)
    half_coded = being_coded.filter(Exists(coded.filter(review=OuterRef("pk"))))
    held = member.assignments.filter(state__in=[Assignment.State.CLAIMED, Assignment.State.RESERVED])
    mine = half_coded.filter(pk__in=held.values("review"))
    context = {
        "files": [
            {"what": what, "noun": noun, "about": about, **measure(study, what)}
            for what, (noun, about) in ABOUT.items()
        ],
        "formats": FORMATS.items(),
        "interface": label_studio_interface(study).decode(),
        "awaiting": awaiting_adjudication(study),
        "stale": study.reviews.filter(gold_stale=True).count(),
        "still_to_code": open_to(member, half_coded).count() + mine.count(),
    }
    return render(request, "exports/page.html", context)


@require_POST  # a download of labels keeps its reader from coding those reviews
@study_view(Role.MANAGER)
def file(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = DownloadForm(request.POST)
    if not form.is_valid():
        raise Http404
    asked = form.cleaned_data
    snapshot = take(member.study, What(asked["what"]), asked["until"])
    if len(snapshot.ids) != asked["rows"]:
        messages.warning(
            request, "Some work was revised while the page was open. It is up to date now: download again."
        )
        return redirect("export", member.study_id)
    return download(
        export(member, snapshot, asked["format"]), f"{member.study.name} {snapshot.what}", asked["format"]
    )
