"""A learning curve as a chart, and in words."""

import math
from collections.abc import Sequence
from typing import Any

Point = dict[str, Any]  # reviews, value, low, high

LEFT, RIGHT, TOP, BOTTOM = 48, 404, 12, 196  # the plot, within the template's viewBox
FEW_REVIEWS = 40
CLEAR_GAIN, SOME_GAIN = 0.02, 0.005


def reading(points: Sequence[Point], measure: str) -> tuple[str, str]:
    """A verdict and its grounds: what the last doubling of the gold brought is a guide to the next."""
    last = points[-1]
    half = min(points[:-1], key=lambda point: abs(point["reviews"] - last["reviews"] / 2))
    gain = last["value"] - half["value"]
    grounds = (
        f"Going from {half['reviews']:,} to {last['reviews']:,} reviews took {measure} "
        f"from {half['value']:.1%} to {last['value']:.1%}."
    )
    if last["reviews"] < FEW_REVIEWS:
        return "Too early to tell", f"{grounds} With so few, that may be chance. Keep coding."
    if gain >= CLEAR_GAIN:
        return "More coding should help", f"{grounds} Doubling the gold again usually brings a little less."
    if gain >= SOME_GAIN:
        return "More coding would help a little", f"{grounds} Even twice the gold is likely to add little."
    if _edge(last, "high") - _edge(last, "low") > 2 * CLEAR_GAIN:
        return "Too early to tell", f"{grounds} That looks flat, but the band is wide enough to hide a gain."
    return (
        "The curve is flat",
        f"{grounds} A clearer codebook or another learner may do more than more coding.",
    )


def chart(points: Sequence[Point]) -> dict[str, Any]:
    """Coordinates, in whole units."""
    lows, highs = ([_edge(point, edge) for point in points] for edge in ("low", "high"))
    floor = min(9, math.floor(min(lows) * 10))
    ceiling = max(floor + 1, math.ceil(max(highs) * 10))

    def y(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value * 10 - floor) / (ceiling - floor))

    xs = [round(LEFT + (RIGHT - LEFT) * point["reviews"] / points[-1]["reviews"]) for point in points]

    def path(values: Sequence[float]) -> list[str]:
        return [f"{x},{y(value)}" for x, value in zip(xs, values, strict=True)]

    return {
        "line": " ".join(path([point["value"] for point in points])),
        "band": " ".join([*path(highs), *reversed(path(lows))]),
        "dots": [point | {"x": x, "y": y(point["value"])} for x, point in zip(xs, points, strict=True)],
        "levels": [{"value": tenth / 10, "y": y(tenth / 10)} for tenth in range(floor, ceiling + 1)],
    }


def _edge(point: Point, edge: str) -> float:
    return point["value"] if point[edge] is None else point[edge]
