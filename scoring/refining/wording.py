"""Edits in plain words."""

from hashlib import sha256
from typing import NamedTuple

from annotation.presets import ASPECT
from scoring.drawing import signed
from scoring.rules import edits
from scoring.rules.catalog import RULES
from scoring.rules.edits import Edit, Worded
from scoring.rules.notation import GAP
from scoring.rules.recipes import Recipe

LIST_USES = {
    "gaps": "only for words that no other list has",
    "general": "in place of VADER's everyday words",
    "first": "ahead of every built-in list",
}
BASES = {"rules": "the full rule set", "paper": "Na & Kyaing's rules alone"}


def describe(edit: Edit) -> str:
    if isinstance(edit, Worded):
        scope = f", only for {' or '.join(edit.when)}" if edit.when else ""
        return f"“{as_typed(edit.term)}” {_meaning(edit)}{scope}"
    if isinstance(edit, edits.Switch):
        return f"The rule “{RULES[edit.rule].title}” is {'on' if edit.on else 'off'}"
    if isinstance(edit, edits.NeutralBand):
        return f"Scores within {edit.width:g} of zero are neutral"
    return f"{edit.name} ({len(edit.priors):,} words) is used {LIST_USES[edit.use]}"


def _meaning(edit: Worded) -> str:
    match edit:
        case edits.Term(prior=prior, classes=classes):
            parts = [] if prior is None else [f"is worth {signed(prior)}"]
            if classes is not None:
                names = ", ".join(classes).replace("_", " ")
                parts.append(f"counts as {names}" if classes else "has no class")
            return " and ".join(parts)
        case edits.Pattern(outcome=outcome):
            return f"makes its clause {outcome}"
        case edits.AspectCue(aspect=aspect):
            return f"points to {ASPECT.label(aspect).name.lower()}"
        case edits.Treats():
            return "is what the drug treats"
    return "is a disorder"


def as_typed(term: str) -> str:
    return term.replace(GAP, "...").replace(" -? ", "-")


def handle(edit: Edit) -> str:
    """Names its slot in a form."""
    return sha256(repr(edit.slot).encode()).hexdigest()[:16]


class Line(NamedTuple):
    """A row in a list of edits or changes."""

    text: str
    how: str = ""  # "New", "Changed" or "Removed"
    was: str = ""
    note: str = ""
    handle: str = ""
    editable: bool = False

    @classmethod
    def of(cls, edit: Edit, how: str = "", was: str = "") -> "Line":
        return cls(
            describe(edit), how, was, edit.note, handle(edit), isinstance(edit, Worded) and how != "Removed"
        )


def changes(old: Recipe, new: Recipe) -> list[Line]:
    """Newest first."""
    lines = []
    if old.base != new.base:
        lines.append(
            Line(f"Starts from “{new.base}”, {BASES[new.base]}", "Changed", f"“{old.base}”", handle="base")
        )
    for was, now in new.changes_from(old):
        if now:
            lines.append(Line.of(now, "Changed" if was else "New", describe(was) if was else ""))
        elif was:
            lines.append(Line.of(was, "Removed"))
    return lines[::-1]
