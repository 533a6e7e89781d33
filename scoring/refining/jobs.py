"""The job that keeps previews quick, by indexing and scoring development gold ahead of them."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from annotation.chunks import chunks
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Study
from annotation.signals import gold_changed, reviews_erased
from scoring.models.rule_sets import SHELVES

REVIEWS_PER_STEP = 600


@receiver(gold_changed)
def follow_gold(study: Study, **_: Any) -> None:
    if study.shelves.exists():  # or else nobody has previewed anything yet
        enqueue("preview", study)


@receiver(reviews_erased)
def forget_words(study: Study, review_ids: Iterable[int], **_: Any) -> None:
    follow_gold(study)
    study.shelves.filter(number__in={pk % SHELVES for pk in review_ids}).delete()


@step_of("preview", "Preparing previews of rule edits")
def fill_shelves(job: Job) -> bool:
    from scoring.refining.shelves import Shelves  # the rules take time to load, and most commands need none

    assert job.study
    shelves = Shelves(job.study)
    backlog = shelves.backlog()
    at_once = max(1, REVIEWS_PER_STEP // max(shelves.sizes.values(), default=1))
    shelves.answers(shelves.in_force, numbers := next(chunks(backlog, at_once), []))
    shelves.answers(shelves.draft, numbers)
    job.total = sum(shelves.sizes.values())
    job.done = job.total - sum(shelves.sizes[number] for number in backlog[at_once:])
    if len(backlog) <= at_once:
        shelves.tidy()
    return len(backlog) > at_once
