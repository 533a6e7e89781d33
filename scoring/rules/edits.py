"""What users can change in a rule set. Edits are data: checked when made, and never run as code.

A rule set holds one edit for each `slot`, so a new edit of the same thing takes the old one's place.
"""

from collections.abc import Hashable
from typing import Literal, get_args

import msgspec
from msgspec.structs import force_setattr

from annotation.errors import Refusal
from scoring.rules import notation
from scoring.rules.catalog import RULES
from scoring.rules.classes import CLASSES

Outcome = Literal["negative", "neutral", "positive"]
Aspect = Literal["effectiveness", "side_effects", "condition", "dosage", "cost", "overall"]
ListUse = Literal["gaps", "general", "first"]

SETTLING = 12  # votes
LONGEST_NOTE, LONGEST_NAME, MOST_WHENS, MOST_VOTES, MOST_LISTED = 500, 100, 200, 20, 200_000


class _Edit(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="kind",
):
    note: str = ""  # its source or evidence, shown in traces. It outlives reviews, so it quotes none.

    def __post_init__(self) -> None:
        force_setattr(self, "note", " ".join(self.note.split()))
        _require(len(self.note) <= LONGEST_NOTE, f"A note can have at most {LONGEST_NOTE} characters.")


class Worded(_Edit, frozen=True, kw_only=True):
    """An edit that acts where its term occurs. See `lexicon.Group` for how terms are written."""

    when: tuple[str, ...] = ()  # only where one of these begins a word of the drug or the condition

    term = ""  # each kind declares it, so that it comes first

    def __post_init__(self) -> None:
        super().__post_init__()
        force_setattr(self, "term", notation.checked(self.term))
        when = sorted({" ".join(name.lower().split()) for name in self.when} - {""})
        force_setattr(self, "when", tuple(when))
        _require(
            len(when) <= MOST_WHENS and all(len(name) <= LONGEST_NAME for name in when),
            f"Name at most {MOST_WHENS} drugs or conditions, of up to {LONGEST_NAME} characters each.",
        )

    @property
    def slot(self) -> Hashable:
        return "entry" if isinstance(self, Term | Disorder) else type(self).__name__, self.term, self.when


class Term(Worded, frozen=True, tag="term"):
    """The prior or the classes of a word, a term of several words or an idiom. None leaves it as it is."""

    term: str
    prior: float | None = None
    classes: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.prior is not None or self.classes is not None, "Give a prior or a class.")
        if self.prior is not None:
            _require(-1 <= self.prior <= 1, "A prior must be between −1 and +1.")
            force_setattr(self, "prior", round(self.prior, 3) + 0.0)
        if self.classes is not None:
            force_setattr(self, "classes", tuple(sorted(set(self.classes))))
            for name in self.classes:
                _require(name in CLASSES, f"There is no word class called “{name}”.")


class Disorder(Worded, frozen=True, tag="disorder"):
    """A symptom or illness, to the scorer and to the aspect tagger."""

    term: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _require("@" not in self.term, "A disorder cannot name a word class.")


class Pattern(Worded, frozen=True, tag="pattern"):
    """A clause that holds these words has this outcome, whatever else it says. The longest match wins."""

    term: str
    outcome: Outcome

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.outcome in get_args(Outcome), f"There is no outcome called “{self.outcome}”.")


class AspectCue(Worded, frozen=True, tag="cue"):
    """A clause that holds these words gets votes for an aspect: 3 is good evidence, and 12 settles it."""

    term: str
    aspect: Aspect
    votes: int = SETTLING

    def __post_init__(self) -> None:
        super().__post_init__()
        _require("@" not in self.term, "An aspect cue cannot name a word class.")
        _require(self.aspect in get_args(Aspect), f"There is no aspect called “{self.aspect}”.")
        _require(1 <= self.votes <= MOST_VOTES, f"A cue has from 1 to {MOST_VOTES} votes.")


class Treats(Worded, frozen=True, tag="treats"):
    """What a drug is taken for, so that the aspect tagger does not take it for a side effect."""

    term: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _require("@" not in self.term, "An illness cannot name a word class.")


class Switch(_Edit, frozen=True, tag="switch"):
    rule: str
    on: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.rule in RULES, f"There is no rule called “{self.rule}”.")

    @property
    def slot(self) -> Hashable:
        return "Switch", self.rule


class NeutralBand(_Edit, frozen=True, tag="band"):
    """A score of this size or less is neutral."""

    width: float

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(0 <= self.width < 1, "The neutral band must be at least 0 and less than 1.")
        force_setattr(self, "width", round(self.width, 3) + 0.0)

    @property
    def slot(self) -> Hashable:
        return ("NeutralBand",)


class WordList(_Edit, frozen=True, tag="list"):
    """Priors from a file: for the `gaps` that no lexicon fills, as the `general` lexicon in VADER's place,
    or `first`, over every shipped lexicon."""

    name: str
    priors: dict[str, float]
    use: ListUse = "gaps"

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(0 < len(self.name) <= LONGEST_NAME, f"A list needs a name of up to {LONGEST_NAME} letters.")
        _require(self.use in get_args(ListUse), f"A list cannot be used as “{self.use}”.")
        _require(0 < len(self.priors) <= MOST_LISTED, f"A list can have from 1 to {MOST_LISTED:,} words.")
        for word, prior in self.priors.items():
            if not (-1 <= prior <= 1 and notation.is_plain(word)):
                raise Refusal(f"“{word[:50]}” in {self.name} needs plain words, and a prior from −1 to +1.")

    @property
    def slot(self) -> Hashable:
        return "WordList", self.name


Edit = Term | Disorder | Pattern | AspectCue | Treats | Switch | NeutralBand | WordList


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise Refusal(reason)
