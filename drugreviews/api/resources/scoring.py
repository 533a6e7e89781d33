from typing import Annotated, Any

import msgspec
from msgspec import Meta

from annotation.errors import Refusal
from annotation.models import Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.reading import shape_of
from scoring.trying.scoring import try_text
from scoring.trying.views import TryForm

SCORER = "`draft`, a version such as `v3`, or a shipped scorer. By default, the version in force."
FreeText = shape_of(TryForm, "FreeText", scorer=(Annotated[str, Meta(max_length=60, description=SCORER)], ""))


class ScoredClause(msgspec.Struct):
    start: int
    end: int
    aspect: str
    polarity: Annotated[str | None, Meta(description="Null if the scorer failed: `error` says why.")]
    value: Annotated[float | None, Meta(description="From −1 to +1.")]
    error: str | None
    trace: dict[str, Any] | None


class Scored(msgspec.Struct):
    clauses: list[ScoredClause]


@operation(Role.MANAGER, body=FreeText)
def score_text(member: Member, body: Any) -> Scored:
    """Split a text into clauses, and score each.

    A worker does it, and nothing is kept. The first text after a start waits for the parser to load.
    """
    if not body.text.strip():  # it is not stripped, since offsets index it as it was sent
        raise Refusal("The text is blank.")
    return msgspec.convert({"clauses": try_text(member, **body.given())}, Scored)
