"""A question's answers as numbers, and the levels of measurement that suit them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.scheme import Question
from annotation.stats.resampling import Integers

LEVELS = ("nominal", "ordinal", "interval", "ratio")
NUMBER = re.compile(r"[+-]?(?:\d{1,30}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?")


@dataclass(frozen=True)
class Scale:
    question: Question
    choices: list[frozenset[str]]  # what each number stands for: one label, or a set that someone chose

    @classmethod
    def encode(cls, question: Question, answers: Iterable[Any]) -> tuple["Scale", Integers]:
        """The scale, and each answer's number on it: -1 for None, or for a label that the question lacks."""
        keys: list[Any] = question.values
        choices = [frozenset([value]) for value in keys]
        if question.kind == "several":
            answers = [None if answer is None else frozenset(answer) for answer in answers]
            keys = choices = sorted({frozenset(), *filter(None, answers)}, key=sorted)
        number = {key: position for position, key in enumerate(keys)}
        return cls(question, choices), np.fromiter(map(number.get, answers, repeat(-1)), np.int64)

    @cached_property
    def holds(self) -> NDArray[np.bool_]:
        """Choices × the question's labels."""
        values = self.question.values
        held = [[value in choice for value in values] for choice in self.choices]
        return np.array(held, bool).reshape(len(self.choices), len(values))

    @cached_property
    def is_numeric(self) -> bool:
        return all(NUMBER.fullmatch(value) for value in self.question.values)

    @property
    def numbers(self) -> list[float]:
        """Ordered labels that are not numbers are taken to be equal steps apart."""
        return [float(value if self.is_numeric else step) for step, value in enumerate(self.question.values)]

    @property
    def levels(self) -> tuple[str, ...]:
        if self.question.kind == "several":
            return ("nominal", "masi")
        if self.question.kind == "nominal":
            return LEVELS[:1]
        return LEVELS if self.is_numeric and min(self.numbers, default=0) >= 0 else LEVELS[:3]

    @property
    def own_level(self) -> str:
        return "masi" if self.question.kind == "several" else self.question.kind
