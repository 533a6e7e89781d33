"""What a drug can affect, and the words for how: `words.toml`, arranged for look-up."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from scoring.language.datafiles import items

LESS, MORE, BETTER, WORSE, PRESENT = "less", "more", "better", "worse", "present"
OPPOSITE = {LESS: MORE, MORE: LESS}
DISORDER, FUNCTION = "disorder", "function"  # the semantic groups
SIDE_EFFECTS = "side effects"
UNSPECIFIC = frozenset({SIDE_EFFECTS, "disease"})


class Entity(NamedTuple):
    name: str
    type: str
    group: str


class Meaning(NamedTuple):
    """What a term names. “Hypertension” is more blood pressure; “nausea” and “sleep” have no direction."""

    entity: Entity
    direction: str = ""


class _Listed(msgspec.Struct, forbid_unknown_fields=True):
    type: str
    words: str
    aim: str = ""
    less: str = ""
    more: str = ""


class _File(msgspec.Struct, forbid_unknown_fields=True):
    shifters: str
    measures: str
    changes: dict[str, str]
    disorders: dict[str, _Listed]
    quantities: dict[str, _Listed]
    meddra: dict[str, str]


_FILE = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=_File)
SHIFTERS = frozenset(items(_FILE.shifters))
MEASURES = frozenset(items(_FILE.measures))
MEDDRA = _FILE.meddra
CHANGES = {verb: change for change, verbs in _FILE.changes.items() for verb in items(verbs)}
_ENTITIES = [
    (Entity(name, listed.type, group), listed)
    for group, members in ((DISORDER, _FILE.disorders), (FUNCTION, _FILE.quantities))
    for name, listed in members.items()
]
NAMES = {name: entity for entity, listed in _ENTITIES for name in items(listed.words)}
AIMS = {entity.name: listed.aim for entity, listed in _ENTITIES if listed.aim}
DIRECTED = {
    name: Meaning(entity, direction)
    for entity, listed in _ENTITIES
    for direction, names in ((LESS, listed.less), (MORE, listed.more))
    for name in items(names)
}


def meaning_of(name: str, kind: str = "") -> Meaning:
    """Of a medical term, given its semantic type."""
    name = name.lower()
    if name in DIRECTED:
        return DIRECTED[name]
    rest, direction = directed(name)
    if rest in NAMES:
        return Meaning(NAMES[rest], direction)
    return Meaning(Entity(name, kind, DISORDER))


def directed(name: str) -> tuple[str, str]:
    """A term's noun phrase and direction: “libido increased” is (“libido”, more)."""
    for word, direction in (("increased", MORE), ("elevated", MORE), ("decreased", LESS), ("reduced", LESS)):
        if (rest := name.removeprefix(f"{word} ").removesuffix(f" {word}")) != name:
            return rest, direction
    return name, ""
