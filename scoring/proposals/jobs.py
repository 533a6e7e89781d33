"""The job that induces a study's lexicon, and what sets it off."""

from typing import Any

from django.dispatch import receiver

from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Study
from annotation.signals import reviews_erased
from scoring.models.proposals import InducedLexicon, Mined
from scoring.proposals.mining import mining_wanted


@step_of("lexicon", "Mining words and phrases", pace="long")
def mine_lexicon(job: Job) -> bool:
    from scoring.proposals.inducing import induce  # only workers need the language engine

    assert job.study
    induce(job, job.study)
    return False


@receiver(mining_wanted)
def queue_induction(study: Study, **_: Any) -> None:
    enqueue("lexicon", study)


@receiver(reviews_erased)
def mine_again(study: Study, **_: Any) -> None:
    """A job that is under way starts again too."""
    Mined.objects.filter(study=study).delete()
    if InducedLexicon.objects.filter(study=study).update(entries="[]", standings="[]"):
        queue_induction(study)
