"""Published versions: their history, comparison, rolling back, export and import."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.exports.downloads import file_name
from annotation.models import Member, Role
from annotation.pages import refusals_on, study_view
from scoring.refining import versions
from scoring.refining.shelves import Shelves
from scoring.refining.showing import number, what_if
from scoring.refining.views import LISTED, PER_PAGE
from scoring.refining.wording import changes
from scoring.rules.recipe_files import LARGEST


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Rule-set file",
        help_text="Exported from any study. It becomes the draft, for you to check first.",
    )


@study_view(Role.MANAGER)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusals_on(form):
            versions.import_rule_set(member, form.cleaned_data["file"].read(LARGEST + 1))
            messages.success(request, "The file is now the draft. Nothing changes until you publish it.")
            return redirect("rule_set", member.study_id)
    published = member.study.rule_set_versions.select_related("author").defer("edits").order_by("-number")
    page = Paginator(published, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "refining/versions.html", {"page": page, "form": form})


@study_view(Role.MANAGER)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    latest = versions.in_force(member.study).number
    first, second = number(request, "old"), number(request, "new")
    new = versions.version(member.study, latest if second is None else second)
    old = versions.version(member.study, max(0, new.number - 1) if first is None else first)
    if request.method == "POST":
        page = number(request, "page") or 0
        context = what_if(member, Shelves(member.study), old.recipe, new.recipe, LISTED, page)
        return render(request, "refining/what_if.html", context)
    lines = Paginator(changes(old.recipe, new.recipe), PER_PAGE).get_page(request.GET.get("page"))
    context = {"old": old, "new": new, "page": lines, "numbers": range(latest, -1, -1)}
    return render(request, "refining/compare.html", context)


@require_POST
@study_view(Role.MANAGER)
def roll_back(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    new = versions.roll_back(member, number)
    messages.success(request, f"Published {new.name}. {new.note}")
    return redirect("rule_versions", member.study_id)


@study_view(Role.MANAGER)
def export(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    name = file_name(f"{member.study.name} rules v{number}", "json")
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(versions.export_rule_set(member, number), "application/json", headers=headers)
