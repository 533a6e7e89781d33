"""A disagreement's labels and deciders, in the words of the pages."""

from annotation import presets
from annotation.counting import counted
from annotation.scheme import Label, Scheme
from scoring.drawing import polarity_label
from scoring.models.disagreements import Disagreement
from scoring.rules.catalog import RULES

Kind = Disagreement.Kind


def label(scheme: Scheme, kind: str, value: str) -> Label:
    """As the study names it, or else as the machine does."""
    if kind == Kind.BOUNDARY:
        return Label(value, counted(int(value), scheme.unit) if value.isdecimal() else value)
    if kind == Kind.POLARITY:
        return polarity_label(scheme, value)
    questions = filter(None, (each.answered_by("aspect") for each in (scheme, presets.DEFAULT)))
    known = (each for question in questions for each in question.labels if each.value == value)
    return next(known, Label(value, value))


def rule_title(name: str) -> str:
    return RULES[name].title if name in RULES else name


def decider(word: str = "", rule: str = "") -> str:
    return " · ".join(filter(None, [word and f"“{word}”", rule_title(rule)])) or "No sentiment found"
