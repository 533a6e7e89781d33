"""A rule set as a file that people can read: JSON, with an edit on each line."""

import json
from pathlib import Path
from typing import Literal

import msgspec

from annotation.errors import Refusal
from scoring.rules.edits import Edit
from scoring.rules.recipes import Base, Recipe

LARGEST = 30 * 1024 * 1024


class RuleSetFile(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal["drugreviews rule set 1"]
    name: str = ""
    note: str = ""
    base: Base
    edits: tuple[Edit, ...] = ()

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.base).adding(self.edits)


def to_file(recipe: Recipe, name: str, note: str) -> bytes:
    def line(value: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)

    head = {"format": "drugreviews rule set 1", "name": name, "note": note, "base": recipe.base}
    fields = b"".join(b"  %b: %b,\n" % (line(key), line(value)) for key, value in head.items())
    edits = b",".join(b"\n    " + line(edit) for edit in recipe.edits)
    return b'{\n%b  "edits": [%b\n  ]\n}\n' % (fields, edits)


def from_file(data: bytes) -> RuleSetFile:
    if len(data) > LARGEST:
        raise Refusal(f"A rule-set file can be at most {LARGEST >> 20} MB.")
    try:
        return msgspec.json.decode(data.decode(json.detect_encoding(data)), type=RuleSetFile)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"This is not a rule-set file as drugreviews exports them: {error}") from None


def read_rule_set(path: Path) -> RuleSetFile:
    with path.open("rb") as file:
        return from_file(file.read(LARGEST + 1))
