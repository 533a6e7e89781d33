"""Shapes that several resources share."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec
from msgspec import Meta

from annotation.models import Gold, Role

Shape = TypeVar("Shape", bound=msgspec.Struct)

RoleName = Literal["coder", "adjudicator", "manager"]
Clauses = Annotated[
    list[dict[str, Any]],
    Meta(
        description=(
            "Spans that tile the text, whitespace aside. Each has a `start` and an `end` in code points, "
            "a key for each question, and perhaps a `meta`."
        ),
        examples=[[{"start": 0, "end": 9, "aspect": "effectiveness", "polarity": "positive"}]],
    ),
]


def role_name(role: int) -> RoleName:
    return cast(RoleName, Role(role).name.lower())


def role_called(name: RoleName) -> Role:
    return Role[name.upper()]


def filled(shape: type[Shape], source: object, **others: Any) -> Shape:
    """Each field is the attribute of that name, unless it is among the `others`."""
    return shape(
        **{name: getattr(source, name) for name in shape.__struct_fields__ if name not in others}, **others
    )


class BlindReview(msgspec.Struct):
    """All that a coder or an adjudicator is shown of a review."""

    text: str
    drug: str
    condition: str
    sections: list[dict[str, Any]]
    locked: Annotated[bool, Meta(description="Its clauses cannot be split or merged.")]


class GoldInfo(msgspec.Struct):
    id: int
    clauses: Clauses
    method: Gold.Method
    decided_by: str | None
    reason: str
    created_at: datetime


def described_gold(gold: Gold) -> GoldInfo:
    return filled(GoldInfo, gold, decided_by=gold.decided_by and gold.decided_by.name)
