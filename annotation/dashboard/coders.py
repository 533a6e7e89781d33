"""What each coder has done."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, OuterRef, Subquery

from annotation.dashboard.habits import Habits, Tally, first_codings
from annotation.models import Assignment, Member, Study


@dataclass
class Coder:
    member: Member
    last_coded: datetime | None
    habits: Habits
    states: Counter[str] = field(default_factory=Counter)  # of their assignments

    @property
    def holding(self) -> int:
        return self.states["claimed"] + self.states["reserved"]


def coders(study: Study, habits: dict[str, Habits]) -> list[Coder]:
    """Everyone with an account who has the coder role or has had any work."""
    last = first_codings().filter(coder=OuterRef("pk")).order_by("-created_at").values("created_at")[:1]
    members = study.members.filter(kind=Member.Kind.PERSON).annotate(last_coded=Subquery(last))
    people = {
        each.pk: Coder(each, each.last_coded, habits.get(str(each.pk), Tally().habits())) for each in members
    }
    work = Assignment.objects.filter(coder__in=people, purpose=Assignment.Purpose.WORK)
    for coder_id, state, count in work.values_list("coder", "state").annotate(count=Count("*")):
        people[coder_id].states[state] = count

    listed = [
        each
        for each in people.values()
        if each.states or (each.member.active and not each.member.can_adjudicate)
    ]
    return sorted(listed, key=lambda each: (not each.member.active, each.member.name.casefold()))
