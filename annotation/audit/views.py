from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotation.audit import trail
from annotation.exports.downloads import download
from annotation.models import Event, Member, Role, Study
from annotation.pages import study_view

PER_PAGE = 50


class FilterForm(forms.Form):
    member = forms.ChoiceField(label="Who", required=False)
    action = forms.ChoiceField(label="What", required=False)

    def __init__(self, study: Study, data: QueryDict) -> None:
        super().__init__(data)
        self.study, self.names = study, trail.names_in(study)
        actions = study.events.order_by("action").values_list("action", flat=True).distinct()
        self["member"].field.choices = {"": "Anyone", **self.names}  # type: ignore[attr-defined]
        self["action"].field.choices = {"": "Anything"} | {each: each.capitalize() for each in actions}  # type: ignore[attr-defined]

    def events(self) -> QuerySet[Event]:
        self.is_valid()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return self.study.events.filter(**chosen).order_by("-pk")


@study_view(Role.MANAGER)
def audit_log(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = FilterForm(member.study, request.GET)
    if request.method == "POST":
        return download(trail.as_csv(member, form.events()), f"{member.study.name} audit log", "csv")
    page = Paginator(form.events(), PER_PAGE).get_page(request.GET.get("page"))
    rows = [(event, form.names[event.member_id], trail.details_of(event, form.names)) for event in page]
    return render(request, "audit/log.html", {"form": form, "page": page, "rows": rows})
