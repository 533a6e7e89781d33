"""The induced lexicon's page, and its export."""

from collections.abc import Iterator

import msgspec
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotation.errors import Refusal
from annotation.exports.downloads import download
from annotation.files.delimited import csv_lines
from annotation.models import Member, Role, Study
from annotation.pages import study_view
from scoring.induction.entries import COLUMNS, Entry, Standing
from scoring.models.proposals import InducedLexicon
from scoring.proposals.views import frame

PAGE_SIZE = 50


def stored(study: Study) -> tuple[list[Entry], list[Standing]]:
    row = InducedLexicon.objects.filter(study=study).first() or InducedLexicon()
    entries = msgspec.json.decode(row.entries, type=list[Entry])
    return entries, msgspec.json.decode(row.standings, type=list[Standing])


def export_lexicon(actor: Member) -> Iterator[bytes]:
    actor.require(Role.MANAGER)
    entries, _ = stored(actor.study)
    if not entries:
        raise Refusal("There is no induced lexicon yet. Mine the study's reviews first.")
    actor.log("exported the induced lexicon", terms=len(entries))
    return csv_lines(COLUMNS, map(Entry.row, entries))


@study_view(Role.MANAGER)
def lexicon(request: HttpRequest, member: Member) -> HttpResponse:
    context = frame(member.study, "induced")
    entries, standings = stored(member.study)
    sought = request.GET.get("q", "").strip()
    found = [
        each for each in entries if sought.lower() in f"{each.term}\n{each.wording}\n{each.concept}".lower()
    ]
    context |= {
        "entries": entries,
        "standings": standings,
        "rescored": sum(bool(each.rescored) for each in entries),
        "medical": sum(bool(each.concept) for each in entries),
        "synonyms": sum(bool(each.synonym_of) for each in entries),
        "sought": sought,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "proposals/lexicon.html", context)


@study_view(Role.MANAGER)
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    return download(export_lexicon(member), f"{member.study.name} lexicon", "csv")
