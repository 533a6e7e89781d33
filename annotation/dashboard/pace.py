"""How fast a study is going, and when it will end."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotation.models import Assignment, Coding, Member, Review, Stage, Study

DAYS = 14
LONGEST_FORECAST = 3650  # days


@dataclass(frozen=True)
class Pace:
    days: list[tuple[date, int]]  # codings made on each of the last days, today last
    remaining: int  # codings that the queued reviews still need

    @property
    def busiest(self) -> int:
        return max(count for _, count in self.days)

    @property
    def per_day(self) -> float:
        """Counts days off, but not those before the first day of work."""
        counts = [count for _, count in self.days]
        first = next((index for index, count in enumerate(counts) if count), 0)
        return sum(counts) / (len(counts) - first)

    @property
    def finish(self) -> date | None:
        if not self.remaining or self.remaining > self.per_day * LONGEST_FORECAST:
            return None
        return self.days[-1][0] + timedelta(days=math.ceil(self.remaining / self.per_day))


def first_codings() -> QuerySet[Coding]:
    """First submissions of real work."""
    work = Assignment.objects.filter(
        review=OuterRef("review"), coder=OuterRef("coder"), purpose=Assignment.Purpose.WORK
    )
    return Coding.objects.filter(Exists(work), revision=1)


def pace(study: Study) -> Pace:
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    starts = [timezone.make_aware(datetime.combine(day, time.min)) for day in days]
    people = study.members.filter(kind=Member.Kind.PERSON)
    since = first_codings().filter(coder__in=people, created_at__gte=starts[0])
    totals = since.aggregate(
        **{
            f"since_{number}": Count("pk", filter=Q(created_at__gte=start))
            for number, start in enumerate(starts)
        }
    )
    counts = [totals[f"since_{number}"] - totals.get(f"since_{number + 1}", 0) for number in range(DAYS)]

    queued = Review.objects.filter(batch__in=study.batches.all(), stage__in=[Stage.CODING, Stage.DISPUTED])
    held = Assignment.objects.filter(
        coder__in=people,
        state__in=[Assignment.State.CLAIMED, Assignment.State.RESERVED],
        purpose=Assignment.Purpose.WORK,
    )
    remaining = queued.aggregate(seats=Sum("open_seats", default=0))["seats"] + held.count()
    return Pace(list(zip(days, counts, strict=True)), remaining)
