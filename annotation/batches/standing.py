"""Where each batch stands."""

from collections import Counter, defaultdict
from dataclasses import asdict

from django.db.models import Count, QuerySet

from annotation.models import Batch, Review, Study
from annotation.studies.progress import Progress


def with_progress(study: Study, only: QuerySet[Batch] | None = None) -> list[tuple[Batch, Progress]]:
    """The study's batches, in the order in which coders get them."""
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    batches = study.batches.all() if only is None else only
    reviews = Review.objects.filter(batch__in=batches)
    for batch_id, stage, count in reviews.values_list("batch_id", "stage").annotate(count=Count("*")):
        counts[batch_id][stage] = count
    batches = batches.select_related("created_by").order_by("pk")
    return [(batch, Progress(**counts[batch.pk])) for batch in batches]


def in_all(study: Study, batches: list[tuple[Batch, Progress]]) -> Progress:
    """The whole study's progress, from that of all its batches, whose reviews are not counted again."""
    loose = study.reviews.filter(batch=None).values_list("stage").annotate(count=Count("*"))
    return Progress(**sum((Counter(asdict(each)) for _, each in batches), Counter(dict(loose))))


def progress_of(batch: Batch) -> Progress:
    return Progress(**dict(batch.reviews.values_list("stage").annotate(count=Count("*"))))
