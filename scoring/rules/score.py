"""What every scorer answers for a clause."""

from typing import Any

import msgspec


class Score(msgspec.Struct, frozen=True, gc=False):
    polarity: str | None  # None if, and only if, the scorer failed
    value: float | None
    error: str | None = None
    trace: dict[str, Any] | None = None
    # From a learned scorer, by question: its answer, and how likely it finds each label.
    labels: dict[str, Any] | None = None
    chances: dict[str, dict[str, float]] | None = None


def polarity(value: float, neutral_band: float) -> str:
    if abs(value) <= neutral_band:
        return "neutral"
    return "positive" if value > 0 else "negative"


def failure(error: Exception) -> Score:
    return Score(None, None, f"{type(error).__name__}: {error}")
