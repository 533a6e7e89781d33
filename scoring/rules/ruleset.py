"""A rule set is data: which rules run, with which lexicons and neutral band."""

from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from annotation.errors import Refusal
from scoring.rules import lexicon
from scoring.rules.catalog import RULES
from scoring.rules.edits import AspectCue, Disorder, Pattern, Treats
from scoring.rules.lexicon import Lexicon


class RuleSet(msgspec.Struct, frozen=True):
    """Edit one with `msgspec.structs.replace`. A lexicon added at the end overrides those before it."""

    name: str
    rules: frozenset[str]
    lexicons: tuple[Lexicon, ...]
    general_name: str = ""
    general: Mapping[str, float] = {}  # priors for the words that no lexicon above has
    neutral_band: float = 0.0  # a value of this size or less is neutral
    fallbacks: tuple[tuple[str, Mapping[str, float]], ...] = ()  # named priors for the words still left
    patterns: tuple[Pattern, ...] = ()
    tagging: tuple[AspectCue | Disorder | Treats, ...] = ()  # what the aspect tagger is told

    def __post_init__(self) -> None:
        if unknown := self.rules - RULES.keys():
            raise Refusal(f"There is no rule called {', '.join(sorted(unknown))}.")

    def lexicon_name(self) -> str:
        names = [self.general_name, *(each.name for each in self.lexicons)]
        return " + ".join(filter(None, dict.fromkeys(names)))

    def version(self) -> str:
        """Changes with this data and with the code of the rules."""
        return sha256(msgspec.json.encode(self, order="deterministic") + _code()).hexdigest()[:12]


@cache
def _code() -> bytes:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return sha256("".join(source.read_text(encoding="utf-8") for source in sources).encode()).digest()


class _Shipped(msgspec.Struct, forbid_unknown_fields=True):
    rules: frozenset[str]
    lexicons: tuple[str, ...]
    neutral_band: float


@cache
def shipped(name: str) -> RuleSet:
    plan = msgspec.toml.decode((lexicon.DATA / "rule_sets.toml").read_bytes(), type=dict[str, _Shipped])[name]
    lexicons = tuple(map(lexicon.shipped, plan.lexicons))
    return RuleSet(name, plan.rules, lexicons, "vader", lexicon.vader(), plan.neutral_band)
