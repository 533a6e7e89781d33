"""The demo's made-up reviews, and the slips that its made-up coders make."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from annotation.clauses import Clause
from annotation.presets import ASPECT, POLARITY

MARKED_CLAUSE = re.compile(r"\[(\w)([-0+])\] ([^[]+)")
ASPECTS = {label.key: label.value for label in ASPECT.labels}
POLARITIES = dict(zip("-0+", POLARITY.values, strict=True))
CONFUSED_WITH = {
    "effectiveness": "overall",
    "side_effects": "condition",
    "condition": "side_effects",
    "dosage": "overall",
    "cost": "overall",
    "overall": "effectiveness",
    "negative": "neutral",
    "neutral": "negative",
    "positive": "neutral",
}
LABEL_SLIPS, MERGE_SLIPS = 0.05, 0.04


def reviews() -> Iterator[tuple[dict[str, object], list[Clause]]]:
    """Each review's fields, with its right clauses."""
    for line in Path(__file__).with_name("reviews.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        drug, condition, rating, marked = line.split(" | ")
        text, clauses = "", []
        for aspect, polarity, words in MARKED_CLAUSE.findall(marked):
            place = {"start": len(text), "end": len(text) + len(words.rstrip())}
            clauses.append(place | {"aspect": ASPECTS[aspect], "polarity": POLARITIES[polarity]})
            text += words
        yield {"drug": drug, "condition": condition, "rating": int(rating), "text": text}, clauses


def with_slips(clauses: list[Clause], chance: random.Random) -> list[Clause]:
    coding: list[Clause] = []
    for clause in clauses:
        if coding and chance.random() < MERGE_SLIPS:
            coding[-1]["end"] = clause["end"]
            continue
        slips = [question for question in ("aspect", "polarity") if chance.random() < LABEL_SLIPS]
        coding.append(clause | {question: CONFUSED_WITH[clause[question]] for question in slips})
    return coding
