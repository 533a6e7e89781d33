"""Training a model, scoring with it, and keeping it in a form that cannot run code when it is loaded."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Any

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from annotation.clauses import Span
from annotation.errors import Refusal
from annotation.scheme import Question
from scoring.language.tree import Tree
from scoring.learners import catalogue
from scoring.learners.method import Fit, Method, Predictor, Progress, portion, quietly
from scoring.learners.task import Table, Task
from scoring.parsed import Parsed, unlabelled
from scoring.rules.score import Score

CARD = "card.json"


class Card(msgspec.Struct, frozen=True):
    learner: str
    options: dict[str, Any]
    task: Task
    facts: dict[str, Any]


class Model:
    """A trained scorer. If it learned no polarity question, its scores have only `labels` and `chances`."""

    lexicon = ""

    def __init__(
        self, name: str, options: dict[str, Any], task: Task, fit: Fit, method: Method | None = None
    ) -> None:
        self.name, self.options, self.task, self.fit = name, options, task, fit
        self.method = method or catalogue.method(name, options)

    @cached_property
    def version(self) -> str:
        return sha256(self.to_bytes()).hexdigest()[:12]

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        return self.score_all([Parsed(0, tree, unlabelled(spans), drug, condition)])[0]

    def score_all(self, reviews: Sequence[Parsed]) -> list[list[Score]]:
        """Quicker than one review at a time, and it sees their sections."""
        return self.score_read(reviews, self.method.read(reviews))

    def score_read(self, reviews: Sequence[Parsed], readings: Sequence[Any]) -> list[list[Score]]:
        rows = self._predict(readings) if any(review.clauses for review in reviews) else ()
        scores = map(self._score, rows)
        return [list(islice(scores, len(review.clauses))) for review in reviews]

    @cached_property
    def _predict(self) -> Predictor:
        return self.method.predictor(self.task, self.fit)

    @cached_property
    def _thresholds(self) -> Table:
        return self.fit.arrays.get("thresholds", np.full(self.task.width, 0.5))

    def _score(self, row: Table) -> Score:
        labels: dict[str, Any] = {}
        chances = {}
        for asked, columns in self.task.columns():
            labels[asked.name] = asked.answer(row[columns], self._thresholds[columns])
            chances[asked.name] = dict(zip(asked.labels, row[columns].tolist(), strict=True))
        if not isinstance(polarity := labels.get(self.task.polarity), str):
            return Score(None, None, labels=labels, chances=chances)
        of = chances[self.task.polarity]
        value = round(of.get("positive", 0) - of.get("negative", 0), 3)
        return Score(polarity, value, labels=labels, chances=chances)

    def to_bytes(self) -> bytes:
        """One safetensors file, with the JSON among its arrays."""
        card = msgspec.json.encode(Card(self.name, self.options, self.task, self.fit.facts))
        arrays = {name: np.ascontiguousarray(array) for name, array in self.fit.arrays.items()}
        return safetensors.numpy.save(arrays | {CARD: np.frombuffer(card, np.uint8)})

    def __reduce__(self) -> tuple[Any, ...]:
        """For a helper process that is spawned and not forked."""
        return Model.from_bytes, (self.to_bytes(),)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            arrays = safetensors.numpy.load(bytes(data))
            card = msgspec.json.decode(arrays.pop(CARD).tobytes(), type=Card)
        except (SafetensorError, KeyError, msgspec.DecodeError):
            raise Refusal("This is not a trained model, or it is damaged. Train it again.") from None
        return cls(card.learner, card.options, card.task, Fit(arrays, card.facts))


class Training:
    """A learner with its gold, read once, from which any number of models can be fitted."""

    def __init__(
        self,
        name: str,
        reviews: Sequence[Parsed],
        questions: Sequence[Question] | None = None,
        progress: Progress = quietly,
        **options: Any,
    ) -> None:
        self.name, self.options, self.reviews = name, options, reviews
        self.method = catalogue.method(name, options)
        self.task = self.method.task(reviews, questions)
        self._readings = self.method.read(reviews, progress)

    def model(self, places: Sequence[int] | None = None, progress: Progress = quietly) -> Model:
        """Fitted on the reviews at these places in the list, or on all."""
        reviews, readings = self._at(range(len(self.reviews)) if places is None else places)
        fit = self.method.fit(self.task, readings, self.task.gold(reviews), progress)
        progress(1)
        return Model(self.name, self.options, self.task, fit, self.method)

    def scores(self, model: Model, places: Sequence[int]) -> list[list[Score]]:
        return model.score_read(*self._at(places))

    def _at(self, places: Sequence[int]) -> tuple[list[Parsed], list[Any]]:
        return [self.reviews[place] for place in places], [self._readings[place] for place in places]


def train(
    name: str,
    reviews: Sequence[Parsed],
    questions: Sequence[Question] | None = None,
    progress: Progress = quietly,
    **options: Any,
) -> Model:
    """Learns the scheme's `questions`, or else all that the clauses answer. Raises TooLittleGold."""
    share = catalogue.method(name, options).reading_share
    training = Training(name, reviews, questions, portion(progress, 0, share), **options)
    return training.model(progress=portion(progress, share, 1))
