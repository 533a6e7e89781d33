"""How fast a study is going, and when it will end."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count, OuterRef, Subquery, Value
from django.utils import timezone

from annotation.models import Assignment, Coding, Member, Study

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


def pace(study: Study, free_seats: int) -> Pace:
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    starts = [timezone.make_aware(datetime.combine(day, time.min)) for day in days]
    people = study.members.filter(kind=Member.Kind.PERSON)
    # First submissions, less the few for training and checks: counted so, they are read from an index alone.
    first = Coding.objects.filter(coder__in=people, revision=1)
    daily = [
        first.filter(created_at__gte=start, created_at__lt=start + timedelta(days=1))
        .annotate(day=Value(number))
        .values_list("day")
        .annotate(count=Count("*"))
        for number, start in enumerate(starts)
    ]
    counts = Counter({days[number]: count for number, count in daily[0].union(*daily[1:], all=True)})
    practice = Assignment.objects.filter(coder__in=people).exclude(purpose=Assignment.Purpose.WORK)
    made = Coding.objects.filter(review=OuterRef("review"), coder=OuterRef("coder"), revision=1)
    times = practice.values_list(Subquery(made.values("created_at")), flat=True)
    counts.subtract(timezone.localdate(each) for each in times if each)

    held = Assignment.objects.filter(
        coder__in=people,
        state__in=[Assignment.State.CLAIMED, Assignment.State.RESERVED],
        purpose=Assignment.Purpose.WORK,
    )
    return Pace([(day, counts[day]) for day in days], free_seats + held.count())
