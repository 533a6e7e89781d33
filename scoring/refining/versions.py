"""A study's rule set: the version in force, the draft of the next, and every change to either."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import F

from annotation.errors import Conflict, Refusal
from annotation.jobs.running import enqueue
from annotation.models import Member, Role, Study
from scoring.models.rule_sets import Draft, RuleSetVersion
from scoring.signals import rules_published

if TYPE_CHECKING:
    from scoring.rules.edits import Edit
    from scoring.rules.recipes import Recipe

LONGEST_NOTE = 2000


def in_force(study: Study) -> RuleSetVersion:
    return study.rule_set_versions.order_by("-number").first() or version(study, 0)


def version(study: Study, number: int) -> RuleSetVersion:
    if number == 0:
        return RuleSetVersion(study=study, number=0)
    if found := study.rule_set_versions.filter(number=number).first():
        return found
    raise Refusal(f"“{study.name}” has no rule set v{number}.")


def draft_of(study: Study) -> Draft:
    """Until something is changed, it equals the version in force."""
    if draft := Draft.objects.filter(study=study).first():
        return draft
    current = in_force(study)
    return Draft(study=study, base=current.base, edits=current.edits)


@contextmanager
def _changing(actor: Member) -> Iterator[Draft]:
    actor.require(Role.MANAGER)
    study = actor.study
    with transaction.atomic():
        Study.objects.filter(pk=study.pk).update(name=F("name"))  # one change at a time
        draft = draft_of(study)
        yield draft
        current = in_force(study).recipe
        if draft.base == current.base and not draft.recipe.changes_from(current):
            Draft.objects.filter(study=study).delete()
        else:
            draft.save()
        enqueue("preview", study)


def add_to_draft(actor: Member, edits: Iterable["Edit"], *, replacing: Iterable["Edit"] = ()) -> None:
    """An edit takes the place of an earlier one of the same thing."""
    edits = list(edits)
    with _changing(actor) as draft:
        draft.recipe = draft.recipe.without(replacing).adding(edits)
        actor.log("edited the draft rules", edits=len(edits))


def remove_from_draft(actor: Member, edits: Iterable["Edit"]) -> None:
    add_to_draft(actor, [], replacing=edits)


def start_from(actor: Member, base: str) -> None:
    """Puts the draft's edits on another shipped rule set."""
    with _changing(actor) as draft:
        if base not in ("rules", "paper"):
            raise Refusal("A rule set starts from “rules” or from “paper”.")
        draft.base = base
        actor.log("changed the draft rules' starting point", base=base)


def discard_draft(actor: Member, *, seen: str | None = None) -> None:
    with _changing(actor) as draft:
        _check_seen(draft, seen)
        draft.recipe = in_force(actor.study).recipe
        actor.log("discarded the draft rules")


def import_rule_set(actor: Member, data: bytes) -> None:
    """The file becomes the draft, to be previewed and published like any other."""
    from scoring.rules.recipe_files import from_file

    with _changing(actor) as draft:
        if draft.recipe != in_force(actor.study).recipe:
            raise Conflict("Importing would overwrite the draft. Publish or discard the draft first.")
        draft.recipe = from_file(data).recipe
        actor.log("imported a rule set", edits=len(draft.recipe.edits))


def export_rule_set(actor: Member, number: int) -> bytes:
    from scoring.rules.recipe_files import to_file

    actor.require(Role.MANAGER)
    chosen = version(actor.study, number)
    actor.log("exported a rule set", version=number)
    return to_file(chosen.recipe, chosen.name, chosen.note)


def publish(actor: Member, note: str, *, seen: str | None = None) -> RuleSetVersion:
    with _changing(actor) as draft:
        if draft.recipe == in_force(actor.study).recipe:
            raise Refusal("The draft has no changes to publish.")
        _check_seen(draft, seen)
        return _new_version(actor, draft.recipe, note)


def roll_back(actor: Member, number: int) -> RuleSetVersion:
    """Publishes an earlier version again. The draft keeps its own changes, on top of that."""
    with _changing(actor) as draft:
        old, current = version(actor.study, number), in_force(actor.study)
        if old.recipe == current.recipe:
            raise Refusal(f"The rules in force are already those of {old.name}.")
        changes = draft.recipe.changes_from(current.recipe)
        base = old.base if draft.base == current.base else draft.base
        kept = old.recipe.without(was for was, _ in changes if was)
        draft.recipe = kept.adding(now for _, now in changes if now)
        draft.base = base
        return _new_version(actor, old.recipe, f"Rolled back to {old.name}.")


def _check_seen(draft: Draft, seen: str | None) -> None:
    """`seen` is the key of the draft that the actor was shown."""
    if seen not in (None, draft.recipe.key):
        raise Conflict("The draft has changed since you opened it. Look at it again first.")


def _new_version(actor: Member, recipe: "Recipe", note: str) -> RuleSetVersion:
    if len(note) > LONGEST_NOTE:
        raise Refusal(f"A version's note can have at most {LONGEST_NOTE:,} characters.")
    study = actor.study
    new = RuleSetVersion(study=study, number=in_force(study).number + 1, author=actor, note=note.strip())
    new.recipe = recipe
    new.save()
    actor.log("published a rule set", version=new.number)
    rules_published.send(RuleSetVersion, study=study)
    return new
