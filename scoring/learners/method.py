"""What each way of learning provides. Reading is apart from fitting, so that folds can share the reading."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from numpy.typing import NDArray

from annotation.scheme import Question
from scoring.learners.task import Table, Task
from scoring.parsed import Parsed

Progress = Callable[[float], object]  # given the share done, from 0 to 1; it may raise to stop the work


def quietly(share: float) -> None:
    """For a caller that shows no progress."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


class Fit(msgspec.Struct, frozen=True):
    """All that was learned, as numbers and JSON."""

    arrays: dict[str, NDArray[Any]] = {}  # "thresholds", if there, replaces 0.5 for several-choice labels
    facts: dict[str, Any] = {}


Predictor = Callable[[Sequence[Any]], Table]  # from reviews as read, to each clause's chances


class Method(ABC):
    reading_share = 0.3  # of the time that training takes

    def task(self, reviews: Sequence[Parsed], questions: Sequence[Question] | None) -> Task:
        return Task.of(reviews, questions)

    def verdict(self, polarities: Sequence[str | None]) -> str | None:
        """A whole review's polarity, from its clauses', for a method whose paper gives one."""
        return None

    @abstractmethod
    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[Any]:
        """What the method sees in each review. It must not look at labels or at the rating."""

    @abstractmethod
    def fit(self, task: Task, readings: Sequence[Any], gold: Table, progress: Progress = quietly) -> Fit:
        """`gold` has a row for each clause. A fold may lack some labels altogether."""

    @abstractmethod
    def predictor(self, task: Task, fit: Fit) -> Predictor: ...
