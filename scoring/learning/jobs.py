"""The jobs of a study's models. Only workers load the learners, so each step imports its own."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from annotation.jobs.running import step_of
from annotation.models import Job, Study
from annotation.signals import reviews_erased
from scoring.learning import storing
from scoring.models.learning import Experiment


@step_of("train", "Training a model", pace="long")
def train(job: Job) -> bool:
    from scoring.learning import training

    assert job.study
    try:
        training.train(job, job.study)
    except storing.Gone:
        return True  # again, without the review that was erased
    job.done = 100
    return False


@step_of("suggest", "Making suggestions afresh")
def suggest(job: Job) -> bool:
    from scoring.learning.suggesting import suggest_next

    assert job.study
    try:
        return suggest_next(job, job.study)
    except storing.Gone:
        return True


@step_of("choose_batch", "Choosing a batch by model", pace="long")
def choose_batch(job: Job) -> bool:
    from scoring.learning.choosing import choose

    assert job.study
    try:
        choose(job, job.study)
    except storing.Gone:
        return True  # which ends in a refusal that says so
    return False


@step_of(Experiment.Kind.CURVE, "Drawing the learning curve", pace="long")
def draw_curve(job: Job) -> bool:
    from scoring.learning import experiments

    assert job.study
    experiments.draw_curve(job, job.study)
    return False


@step_of(Experiment.Kind.PAPERS, "Cross-validating scorers", pace="long")
def cross_validate(job: Job) -> bool:
    from scoring.learning import experiments

    assert job.study
    experiments.cross_validate(job, job.study)
    return False


@receiver(reviews_erased)
def delete_models_that_learned(study: Study, review_ids: Sequence[int], **_: Any) -> None:
    for model in study.trained_models.exclude(state=storing.State.DELETED):
        if not set(review_ids).isdisjoint(model.review_ids):
            storing.retire(model)
    storing.sweep(study)
