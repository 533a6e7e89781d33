"""Storing a file's reviews."""

import re
from collections import defaultdict
from collections.abc import Sequence

from annotation.batches.queueing import add_to
from annotation.batches.sharing import keep_overlap
from annotation.imports import reports
from annotation.imports.planning import Planned, plan_reviews
from annotation.imports.reading import Reading
from annotation.imports.reports import ALREADY_HERE
from annotation.imports.storing import Store
from annotation.models import Import, Member, Review, Stage, Study
from annotation.reviews import index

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
    PIECE = 125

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
            self._queue(_to_queue(self.study, worded))
        return len(new), skips

    def _queue(self, ids: dict[str, int]) -> None:
        """By piece, so that which reviews go unassisted does not depend on how many are stored at once."""
        if not ids:
            return
        self.count("queued", len(ids))
        pieces = defaultdict(list)
        for at, review in self.reviews.items():
            if review.key in ids:
                pieces[at // self.PIECE].append(ids.pop(review.key))
        add_to(batch := self.batch(), pieces.values())
        self.report.progress["batch"] = batch.pk

    @classmethod
    def finish(cls, report: Import) -> Import:
        queued, placeholders = (report.progress.get(what, 0) for what in ("queued", "placeholders"))
        if queued:
            keep_overlap(report.by)
        index.keep_up(report.study)
        repeats = report.added - queued - placeholders if report.progress["queue"] else 0
        return reports.finish(
            report,
            {
                "Queued for coding": queued,
                "Not queued, since the text is only a placeholder such as “N/A”": placeholders,
                "Not queued, since another review has the same words": repeats,
            },
        )


def _to_queue(study: Study, reviews: Sequence[Review]) -> dict[str, int]:
    """Of these reviews alone, since others may be left out on purpose, the first with each text, by key."""
    keys = {review.key for review in reviews}
    alike = study.reviews.filter(text_key__in={review.text_key for review in reviews})
    rows = sorted(alike.values_list("pk", "key", "text_key", "stage"), reverse=True)
    queued = {text_key for _, _, text_key, stage in rows if stage != Stage.POOL}
    first = {text_key: (key, pk) for pk, key, text_key, _ in rows if key in keys and text_key not in queued}
    return dict(first.values())
