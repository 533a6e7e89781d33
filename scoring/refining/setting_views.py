"""What acts on every clause: the starting point, the neutral band, the rules and the word lists."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.errors import Refusal
from annotation.models import Member, Role
from annotation.pages import refusals_on, study_view
from scoring.refining import versions
from scoring.refining.forms import WordListForm
from scoring.refining.word_lists import load_word_list
from scoring.refining.wording import BASES, Line
from scoring.rules.catalog import RULES, WORD_PATTERNS
from scoring.rules.edits import Edit, NeutralBand, Switch
from scoring.rules.word_lists import LARGEST


class SettingForm(forms.Form):
    """One setting at a time, so that a stale page undoes nobody's changes."""

    rule = forms.CharField(required=False)
    on = forms.BooleanField(required=False)
    band = forms.FloatField(required=False)


@study_view(Role.MANAGER)
def rule_settings(request: HttpRequest, member: Member) -> HttpResponse:
    draft = versions.draft_of(member.study).recipe
    rule_set = draft.scorer().rule_set
    rules = [rule for rule in RULES.values() if rule is not WORD_PATTERNS or rule_set.patterns]
    groups = {
        "Na & Kyaing's rules": [rule for rule in rules if rule.paper],
        "Further rules": [rule for rule in rules if not rule.paper],
    }
    context = {"draft": draft, "rule_set": rule_set, "groups": groups, "bases": BASES}
    return render(request, "refining/settings.html", context)


@require_POST
@study_view(Role.MANAGER)
def change_setting(request: HttpRequest, member: Member) -> HttpResponse:
    if "base" in request.POST:
        versions.start_from(member, request.POST["base"])
        return redirect("rule_settings", member.study_id)
    form = SettingForm(request.POST)
    if not form.is_valid() or not (form.cleaned_data["rule"] or form.cleaned_data["band"] is not None):
        raise Refusal("The neutral band must be a number.")
    rule, on, band = form.cleaned_data.values()
    edit: Edit = Switch(rule, on) if rule else NeutralBand(band)
    # A setting that is put back leaves no edit behind.
    without = versions.draft_of(member.study).recipe.without([edit])
    needed = without.adding([edit]).rule_set() != without.rule_set()
    versions.add_to_draft(member, [edit] if needed else [], replacing=[edit])
    return HttpResponse(status=204, headers={"HX-Trigger": "draft-changed"})


@study_view(Role.MANAGER)
def word_lists(request: HttpRequest, member: Member) -> HttpResponse:
    form = WordListForm(request.POST, request.FILES) if request.method == "POST" else WordListForm()
    if form.is_valid():
        file, use = form.cleaned_data.values()
        with refusals_on(form):
            listed = load_word_list(member, file.name, file.read(LARGEST + 1), use)
            read = f"Read {len(listed.priors):,} words ({listed.kind}) into the draft."
            messages.success(request, " ".join([read, *listed.remarks]))
            return redirect("rule_set", member.study_id)
    lines = [Line.of(each) for each in versions.draft_of(member.study).recipe.lists]
    return render(request, "refining/lists.html", {"form": form, "lines": lines})
