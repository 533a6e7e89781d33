"""Storing a file's reviews."""

import re
from collections.abc import Sequence

from annotation.batches.queueing import queue
from annotation.batches.sharing import keep_overlap
from annotation.imports import reports
from annotation.imports.planning import Planned, plan_reviews
from annotation.imports.reading import Reading
from annotation.imports.reports import ALREADY_HERE
from annotation.imports.storing import Store
from annotation.models import Import, Member, Review, Stage, Study

# What people and programs write where there is no review. "None" may be an answer, as to "Side effects?".
PLACEHOLDER = re.compile(
    r"(?:[-–—.?_*/()\[\]<>\s]|\b(?:n[./]?a|nan|null|nil|no comments?|not applicable|deleted|removed)\b)+",
    re.I,
)


def import_reviews(actor: Member, reading: Reading, *, queue_for_coding: bool = True) -> Import:
    """Adds the reviews that the study lacks."""
    report = reports.new(actor, reading, Import.Kind.REVIEWS, queue=queue_for_coding)
    return ReviewsStore.store_all(report, plan_reviews(reading))


class ReviewsStore(Store):
    # Preparing this many takes long enough for a coder who is waiting for SQLite's write lock to get it.
    AT_ONCE = 2_500

    def add(self) -> tuple[int, list[Planned]]:
        new = self.add_missing(list(self.reviews.values()))
        skips = [
            each._replace(
                skip=each.skip or ALREADY_HERE, review_key=self.reviews[at].key if at in self.reviews else ""
            )
            for at, each in enumerate(self.chunk)
            if each.skip or self.reviews[at].key not in new
        ]
        if self.report.progress["queue"]:
            worded = [review for review in self.reviews.values() if not PLACEHOLDER.fullmatch(review.text)]
            self.count("placeholders", len(new - {review.key for review in worded}))
            if review_ids := _to_queue(self.study, worded):
                self.report.progress["batch"] = queue(self.actor, self.batch(), review_ids).pk
                self.count("queued", len(review_ids))
        return len(new), skips

    @classmethod
    def finish(cls, report: Import) -> Import:
        queued, placeholders = (report.progress.get(what, 0) for what in ("queued", "placeholders"))
        if queued:
            keep_overlap(report.by)
        repeats = report.added - queued - placeholders if report.progress["queue"] else 0
        return reports.finish(
            report,
            {
                "Queued for coding": queued,
                "Not queued, since the text is only a placeholder such as “N/A”": placeholders,
                "Not queued, since another review has the same words": repeats,
            },
        )


def _to_queue(study: Study, reviews: Sequence[Review]) -> list[int]:
    """Of these reviews alone, since others may have been left out on purpose, the first with each text."""
    keys = {review.key for review in reviews}
    alike = study.reviews.filter(text_key__in={review.text_key for review in reviews})
    rows = sorted(alike.values_list("pk", "key", "text_key", "stage"), reverse=True)
    queued = {text_key for _, _, text_key, stage in rows if stage != Stage.POOL}
    return sorted(
        {text_key: pk for pk, key, text_key, _ in rows if key in keys and text_key not in queued}.values()
    )
