from datetime import datetime
from typing import Annotated

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404, HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from annotation.models import Member, Role, Split
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent
from drugreviews.api.shapes import filled
from scoring.evaluation.basis import model_chosen
from scoring.models.rule_sets import RuleSetVersion
from scoring.refining import versions, word_lists
from scoring.refining.previews import Figures
from scoring.refining.shelves import Shelves
from scoring.refining.showing import what_if
from scoring.rules import recipe_files
from scoring.rules import word_lists as list_files
from scoring.rules.edits import Edit, ListUse
from scoring.rules.recipes import Base

Seen = Annotated[str, Meta(description="The `key` of the draft that you saw, lest it has changed since.")]


class RuleSetInfo(msgspec.Struct):
    number: int
    name: str
    base: str
    note: str
    author_id: int
    created_at: datetime


class DraftInfo(msgspec.Struct):
    in_force: Annotated[str, Meta(description="The name of the version that it would replace.")]
    changed: bool
    key: str
    base: Base
    edits: tuple[Edit, ...]


class DraftChange(Sent):
    add: Annotated[list[Edit], Meta(description="Each replaces any earlier edit of the same thing.")] = []
    remove: list[Edit] = []
    base: Base | None = None


class Trial(Sent):
    edits: list[Edit] = []


class QuestionEffect(msgspec.Struct):
    question: str
    clauses: int
    before: Figures
    after: Figures
    fixed: int
    broken: int


class WhatIf(msgspec.Struct):
    job_id: Annotated[int | None, Meta(description="If set, ask again when this job is done.")]
    effects: Annotated[list[QuestionEffect], Meta(description="For each question whose answers change.")]
    model_chosen: Annotated[int, Meta(description="Reviews in these figures that evaluations leave out.")]


class Publication(Sent):
    note: Annotated[str, Meta(max_length=versions.LONGEST_NOTE)] = ""
    seen: Seen | None = None


class ListOptions(Sent):
    use: ListUse = "gaps"


class ListLoaded(msgspec.Struct):
    kind: str
    words: int
    remarks: list[str]


@operation(Role.MANAGER)
def list_rule_sets(request: Request, member: Member, query: Paged) -> Page[RuleSetInfo]:
    """The published versions. The last is in force."""
    published = member.study.rule_set_versions.all()
    return page_of(request, query, published, lambda page: map(_described, page.defer("edits")))


@operation(Role.MANAGER, status=201, heavy=True)
def publish_rule_set(member: Member, body: Publication) -> RuleSetInfo:
    """Publish the draft as the next version.

    A job then brings the disagreements up to date.
    """
    return _described(versions.publish(member, body.note, seen=body.seen))


@operation(Role.MANAGER, heavy=True, media_types=["application/json"])
def export_rule_set(member: Member, number: int) -> HttpResponse:
    """Download a version, for `analyze --scorer` or another study."""
    return HttpResponse(versions.export_rule_set(member, _known(member, number)), "application/json")


@operation(Role.MANAGER, status=201, heavy=True)
def roll_back(member: Member, number: int) -> RuleSetInfo:
    """Publish an earlier version again. Number 0 is the shipped rules."""
    return _described(versions.roll_back(member, _known(member, number)))


@operation(Role.MANAGER)
def get_draft(member: Member) -> DraftInfo:
    """The draft, with all its edits. Until you change it, it equals the version in force."""
    return _draft(member)


@operation(Role.MANAGER)
@transaction.atomic
def change_draft(member: Member, body: DraftChange) -> DraftInfo:
    """Add or remove edits."""
    if body.base:
        versions.start_from(member, body.base)
    if body.add or body.remove:
        versions.add_to_draft(member, body.add, replacing=body.remove)
    return _draft(member)


@operation(Role.MANAGER)
def discard_draft(member: Member) -> None:
    """Put the draft back to the version in force."""
    versions.discard_draft(member)


@operation(Role.MANAGER)
def preview_draft(member: Member, body: Trial) -> WhatIf:
    """What publishing the draft, with any further edits, would do on development gold.

    Nothing is saved.
    """
    shelves = Shelves(member.study)
    found = what_if(member, shelves, shelves.in_force, shelves.draft.adding(body.edits), size=0)
    if "job" in found:
        return WhatIf(found["job"].pk, [], 0)
    effects = [(section["title"], section["effect"]) for section in found["sections"]]
    return WhatIf(
        None,
        [
            filled(QuestionEffect, effect, question=title, fixed=len(effect.fixed), broken=len(effect.broken))
            for title, effect in effects
        ],
        model_chosen(member.study, Split.DEVELOPMENT),
    )


@operation(Role.MANAGER, heavy=True)
def import_rule_set(member: Member, file: UploadedFile) -> DraftInfo:
    """Make an exported rule set the draft."""
    versions.import_rule_set(member, file.read(recipe_files.LARGEST + 1))
    return _draft(member)


@operation(Role.MANAGER, heavy=True)
def load_word_list(member: Member, file: UploadedFile, query: ListOptions) -> ListLoaded:
    """Load MPQA, SentiWordNet or two columns of words and priors into the draft."""
    listed = word_lists.load_word_list(member, str(file.name), file.read(list_files.LARGEST + 1), query.use)
    return ListLoaded(listed.kind, len(listed.priors), list(listed.remarks))


def _known(member: Member, number: int) -> int:
    if number > versions.in_force(member.study).number:
        raise Http404
    return number


def _described(version: RuleSetVersion) -> RuleSetInfo:
    return filled(RuleSetInfo, version)


def _draft(member: Member) -> DraftInfo:
    current, draft = versions.in_force(member.study), versions.draft_of(member.study).recipe
    return filled(DraftInfo, draft, in_force=current.name, changed=draft != current.recipe)
