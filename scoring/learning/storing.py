"""Keeping models in the database, reading them back, and removing them."""

import time
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Max, QuerySet

from annotation.chunks import chunks
from annotation.gold.settling import lock
from annotation.jobs.running import enqueue
from annotation.models import Study
from scoring.evaluation.entrants import withdraw
from scoring.models.learning import ModelPiece, Suggester, TrainedModel

if TYPE_CHECKING:
    from scoring.learners.boundaries import Splitter
    from scoring.learners.model import Model

State = TrainedModel.State

BOUNDARIES = "boundaries"  # the learner of where clauses start, which is no scorer
PIECE = 4_000_000  # bytes
PAUSE = 0.1  # seconds between pieces: a writer that waits for SQLite looks this often


class Gone(Exception):
    """The model, or a review that it learned from, was deleted while a job was at work on it."""


def ready_models(study: Study) -> QuerySet[TrainedModel]:
    """Newest first."""
    return study.trained_models.filter(state=State.READY).defer("review_ids").order_by("-pk")


def newest(study: Study) -> dict[str, TrainedModel]:
    return {model.learner: model for model in reversed(ready_models(study))}


def store(model: TrainedModel, data: bytes) -> None:
    """Saves the model as its learner's next version, not yet ready."""
    model.size, model.fingerprint = len(data), sha256(data).hexdigest()[:12]
    with transaction.atomic():
        # From here on, an erasure finds this row. One that came earlier has taken a review away.
        if sum(len(lock(chunk)) for chunk in chunks(model.review_ids)) < len(model.review_ids):
            raise Gone
        versions = model.study.trained_models.filter(learner=model.learner)
        model.number = versions.aggregate(last=Max("number", default=0))["last"] + 1
        model.save()
    for start in range(0, len(data), PIECE):
        time.sleep(PAUSE)
        with transaction.atomic():
            advance(model, State.STORING)
            model.pieces.create(data=data[start : start + PIECE])


def advance(model: TrainedModel, state: str) -> None:
    """Holds the row of a model that is being stored, to the end of the transaction."""
    if not TrainedModel.objects.filter(pk=model.pk, state=State.STORING).update(state=state):
        raise Gone


def pieces(model: TrainedModel) -> Iterator[bytes]:
    for pk in list(model.pieces.order_by("pk").values_list("pk", flat=True)):
        if (piece := ModelPiece.objects.filter(pk=pk).first()) is None:
            raise Gone
        yield bytes(piece.data)


def scorer_of(model: TrainedModel) -> "Model":
    return _loaded(model, model.fingerprint)


def splitter_of(model: TrainedModel) -> "Splitter":
    return _loaded(model, model.fingerprint)


@lru_cache(maxsize=2)  # a job's short steps use a scorer and a splitter
def _loaded(model: TrainedModel, fingerprint: str) -> Any:
    from scoring.learners.boundaries import Splitter  # only workers need the learners
    from scoring.learners.model import Model

    if len(data := b"".join(pieces(model))) != model.size:
        raise Gone
    return (Splitter if model.learner == BOUNDARIES else Model).from_bytes(data)


unload = _loaded.cache_clear


def reviews_per_step(model: TrainedModel | None) -> int:
    return 4 if model and model.encoder else 48


@transaction.atomic
def retire(model: TrainedModel) -> None:
    """Takes it out of use everywhere. Call `sweep` afterwards."""
    study = model.study
    study.trained_models.filter(pk=model.pk).update(state=State.DELETED, review_ids=[])
    model.doubts.all().delete()
    if entrant := study.entrants.filter(name=model.learner, version=model.version).first():
        withdraw(entrant)
    for part in ("aspects", "boundaries"):
        if Suggester.objects.filter(**{part: model}).update(**{part: None}):
            enqueue("suggest", study)


def sweep(study: Study) -> None:
    """Deletes what retired models held. Outside a transaction, others can write between the pieces."""
    left = ModelPiece.objects.filter(model__study=study, model__state=State.DELETED)
    for pk in list(left.values_list("pk", flat=True)):
        ModelPiece.objects.filter(pk=pk).delete()
        if transaction.get_autocommit():
            time.sleep(PAUSE)
