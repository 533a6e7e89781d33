"""The jobs that read drug labels and mine reviews, and what sets them off."""

from typing import Any

from django.dispatch import receiver

from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Study
from annotation.signals import reviews_added, reviews_erased
from scoring.facts.actions import forget, locked
from scoring.models.facts import FactMining
from scoring.proposals.mining import mining_wanted


@step_of("drug_labels", "Reading drug labels", pace="long")
def read_drug_labels(job: Job) -> bool:
    from scoring.facts.reading import read_labels  # only workers need the language engine

    assert job.study
    read_labels(job, job.study)
    return False


@step_of("facts", "Mining drug facts", pace="long")
def mine_facts(job: Job) -> bool:
    from scoring.facts.mining import mine_study

    assert job.study
    read_drug_labels(job)
    mine_study(job, job.study)
    return False


@receiver(mining_wanted)
def queue_mining(study: Study, **_: Any) -> None:
    enqueue("facts", study)


@receiver(reviews_added)
def look_up_new_drugs(study: Study, **_: Any) -> None:
    if FactMining.objects.filter(study=study).exists():
        enqueue("drug_labels", study)


@receiver(reviews_erased)
def mine_again(study: Study, review_ids: list[int], **_: Any) -> None:
    """Facts name the drugs and conditions of reviews. A job that is under way starts again too."""
    if FactMining.objects.filter(study=study).exists():
        mined = locked(study).mined_at or study.jobs.filter(kind="facts").exists()
        forget(study)
        others = study.reviews.exclude(pk__in=review_ids)
        study.drugs.exclude(name__in=others.values("drug")).delete()
        enqueue("facts" if mined else "drug_labels", study)
