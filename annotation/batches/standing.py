"""Where each batch stands."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from annotation.models import Batch, Review, Study
from annotation.studies.progress import Progress


class Queue(NamedTuple):
    batches: list[tuple[Batch, Progress]]  # in the order in which coders get them
    whole: Progress  # with the reviews that are in no batch
    free_seats: int


def queue_of(study: Study, only: QuerySet[Batch] | None = None) -> Queue:
    """Of all the study's batches, or of some. Each review is read once, since a large study has many."""
    batches = study.batches.all() if only is None else only
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    free_seats = 0
    for reviews in (Review.objects.filter(batch__in=batches), study.reviews.filter(batch=None)):
        rows = reviews.values_list("batch_id", "stage").annotate(count=Count("*"), seats=Sum("open_seats"))
        for batch_id, stage, count, seats in rows:
            counts[batch_id][stage] = count
            free_seats += seats
    listed = [
        (each, Progress(**counts[each.pk])) for each in batches.select_related("created_by").order_by("pk")
    ]
    return Queue(listed, Progress(**sum(counts.values(), Counter())), free_seats)
