"""A rule set is data: which rules run, with which lexicons and neutral band."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from annotation.errors import Refusal
from scoring.rules import lexicon
from scoring.rules.catalog import RULES
from scoring.rules.lexicon import Lexicon
from scoring.rules.vocabulary import Vocabulary

Situations = frozenset[tuple[str, ...]]


class RuleSet(msgspec.Struct, frozen=True):
    """Edit one with `msgspec.structs.replace`. A lexicon added at the end overrides those before it."""

    name: str
    rules: frozenset[str]
    lexicons: tuple[Lexicon, ...]
    general_name: str = ""
    general: Mapping[str, float] = {}  # priors for the words that no lexicon above has
    neutral_band: float = 0.0  # a value of this size or less is neutral

    def __post_init__(self) -> None:
        if unknown := self.rules - RULES.keys():
            raise Refusal(f"There is no rule called {', '.join(sorted(unknown))}.")

    def lexicon_name(self) -> str:
        return " + ".join(filter(None, [self.general_name, *(each.name for each in self.lexicons)]))

    def version(self) -> str:
        """Changes with this data and with the code of the rules."""
        digest = sha256(msgspec.json.encode(self, order="deterministic"))
        for source in sorted(Path(__file__).parent.rglob("*.py")):
            digest.update(source.read_text(encoding="utf-8").encode())
        return digest.hexdigest()[:12]

    def situations(self, drug: str, condition: str) -> Situations:
        """The `when` lists that a review meets."""
        about = f"{drug}\n{condition}".lower()
        whens = {group.when for each in self.lexicons for group in each.groups}
        return frozenset(when for when in whens if any(cue.lower() in about for cue in when))

    def vocabulary(self, situations: Situations) -> Vocabulary:
        groups = (
            (each.name, group)
            for each in self.lexicons
            for group in each.groups
            if not group.when or group.when in situations
        )
        return Vocabulary(self.general_name, self.general, groups)


class _Shipped(msgspec.Struct, forbid_unknown_fields=True):
    rules: frozenset[str]
    lexicons: tuple[str, ...]
    neutral_band: float


def shipped(name: str) -> RuleSet:
    plan = msgspec.toml.decode((lexicon.DATA / "rule_sets.toml").read_bytes(), type=dict[str, _Shipped])[name]
    lexicons = tuple(map(lexicon.shipped, plan.lexicons))
    return RuleSet(name, plan.rules, lexicons, "vader", lexicon.vader(), plan.neutral_band)
