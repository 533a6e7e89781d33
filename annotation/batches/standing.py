"""Where each batch stands."""

from collections import defaultdict

from django.db.models import Count

from annotation.models import Batch, Review, Study
from annotation.studies.progress import Progress


def with_progress(study: Study) -> list[tuple[Batch, Progress]]:
    """The study's batches, in the order in which coders get them."""
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    reviews = Review.objects.filter(batch__in=study.batches.all())
    for batch_id, stage, count in reviews.values_list("batch_id", "stage").annotate(count=Count("*")):
        counts[batch_id][stage] = count
    batches = study.batches.select_related("created_by").order_by("pk")
    return [(batch, Progress(**counts[batch.pk])) for batch in batches]
