"""A fine-tuned encoder, whose odds are blended with those of `linear`, which knows the rules."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from annotation.errors import Refusal
from scoring.learners import linear
from scoring.learners.catalogue import ENCODER
from scoring.learners.method import Fit, Method, Predictor, Progress, quietly
from scoring.learners.neural.encoder import Encoder, Passage
from scoring.learners.neural.tuning import Tuned, batches, tune
from scoring.learners.task import Table, Task
from scoring.parsed import Parsed

LINEAR_SHARE = 0.3
PREFIX = "tuned."


class Reading(NamedTuple):
    passages: list[Passage]
    linear: linear.Reading


class Neural(Method):
    reading_share = 0.17

    def __init__(self, encoder: str = ENCODER) -> None:
        self._name, self._linear = encoder, linear.Linear()

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._name)

    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[Reading]:
        by_review = list(map(self._encoder.passages, reviews))
        passages = [passage for review in by_review for passage in review]
        for done, batch in enumerate(work := batches(passages)):
            progress(done / len(work))
            for place, read in zip(
                batch, self._encoder.read([passages[place] for place in batch]), strict=True
            ):
                passages[place] = read
        in_order = iter(passages)
        return [
            Reading(list(islice(in_order, len(review))), features)
            for review, features in zip(by_review, self._linear.read(reviews), strict=True)
        ]

    def fit(self, task: Task, readings: Sequence[Reading], gold: Table, progress: Progress = quietly) -> Fit:
        plain = self._linear.fit(task, [reading.linear for reading in readings], gold)
        tuned = tune(self._encoder, task, _passages(readings), torch.from_numpy(gold), progress)
        state = {PREFIX + name: values.cpu().numpy() for name, values in tuned.state_dict().items()}
        return Fit(plain.arrays | state, plain.facts | {"encoder": self._encoder.fingerprint()})

    def predictor(self, task: Task, fit: Fit) -> Predictor:
        if fit.facts["encoder"] != self._encoder.fingerprint():
            raise Refusal(
                f"The encoder “{self._name}” has changed since this model was trained. Train it again."
            )
        tuned = Tuned(self._encoder, task.width).eval()
        tuned.load_state_dict({name: torch.tensor(fit.arrays[PREFIX + name]) for name in tuned.state_dict()})
        plain = linear.odds(fit)

        def predict(readings: Sequence[Reading]) -> Table:
            both = [plain([reading.linear for reading in readings]), _odds(tuned, _passages(readings))]
            return task.chances(np.average(both, axis=0, weights=[LINEAR_SHARE, 1 - LINEAR_SHARE]))

        return predict


def _passages(readings: Sequence[Reading]) -> list[Passage]:
    return [passage for reading in readings for passage in reading.passages]


@torch.no_grad()
def _odds(tuned: Tuned, passages: Sequence[Passage]) -> Table:
    odds: dict[int, torch.Tensor] = {}
    for batch in batches(passages):
        rows = tuned([passages[place] for place in batch]).split(
            [len(passages[place].pooling) for place in batch]
        )
        odds.update(zip(batch, rows, strict=True))
    return torch.cat([odds[place] for place in range(len(passages))]).cpu().numpy()
