"""Where a study's work stands."""

from dataclasses import dataclass

from django.db.models import Count

from annotation.models import Batch, Study


@dataclass(frozen=True)
class Progress:
    """Numbers of reviews, by stage."""

    pool: int = 0
    coding: int = 0
    disputed: int = 0
    gold: int = 0
    skipped: int = 0

    @property
    def coded(self) -> int:
        return self.disputed + self.gold

    @property
    def queued(self) -> int:
        return self.coding + self.coded

    @property
    def total(self) -> int:
        return self.pool + self.queued + self.skipped


def progress(of: Study | Batch) -> Progress:
    return Progress(**dict(of.reviews.values_list("stage").annotate(count=Count("*"))))
