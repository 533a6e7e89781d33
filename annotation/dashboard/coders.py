"""What each coder has done, and how they work."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median

from django.db.models import Count, Q

from annotation.clauses import answers, span
from annotation.coding.suggestions import starting_clauses
from annotation.dashboard.pace import first_codings
from annotation.models import Assignment, Coding, Member, Study
from annotation.scheme import Scheme

RECENT = 200  # codings for each coder: habits change, and this keeps the page quick


@dataclass
class Coder:
    member: Member
    states: Counter[str] = field(default_factory=Counter)  # of their assignments
    last_coded: datetime | None = None
    paces: list[float] = field(default_factory=list)  # seconds a clause, one for each review
    suggested: int = 0  # clauses
    recut: int = 0
    suggested_labels: int = 0  # on the clauses that they did not recut
    relabelled: int = 0

    @property
    def holding(self) -> int:
        return self.states["claimed"] + self.states["reserved"]

    @property
    def seconds_per_clause(self) -> float | None:
        return median(self.paces) if self.paces else None

    @property
    def recut_share(self) -> float | None:
        return self.recut / self.suggested if self.suggested else None

    @property
    def relabelled_share(self) -> float | None:
        return self.relabelled / self.suggested_labels if self.suggested_labels else None

    def add(self, coding: Coding, scheme: Scheme) -> None:
        self.last_coded = max(coding.created_at, self.last_coded or coding.created_at)
        if coding.seconds:
            self.paces.append(coding.seconds / len(coding.clauses))
        if not (coding.review.assisted and coding.review.prepared):
            return
        given = {span(clause): clause for clause in coding.clauses}
        for suggestion in starting_clauses(coding.review, scheme):
            self.suggested += 1
            if (clause := given.get(span(suggestion))) is None:
                self.recut += 1
                continue
            for question, label in answers(suggestion).items():
                self.suggested_labels += 1
                self.relabelled += clause.get(question) != label


def coders(study: Study) -> list[Coder]:
    """Everyone with an account who has the coder role or has had any work."""
    people = {member.pk: Coder(member) for member in study.members.filter(kind=Member.Kind.PERSON)}
    work = Assignment.objects.filter(coder__in=people, purpose=Assignment.Purpose.WORK)
    for coder_id, state, count in work.values_list("coder", "state").annotate(count=Count("*")):
        people[coder_id].states[state] = count

    recent = Q(pk=0)
    for coder_id in people:
        recent |= Q(
            pk__in=first_codings().filter(coder=coder_id).order_by("-created_at").values("pk")[:RECENT]
        )
    codings = Coding.objects.filter(recent).select_related("review__suggestion")
    wanted = ["coder", "clauses", "seconds", "created_at", "review__assisted", "review__prepared"]
    schemes = {version.pk: version.scheme for version in study.scheme_versions.all()}
    for coding in codings.only(
        *wanted, "scheme_version", "review__suggestion__clauses", "review__suggestion__sentences"
    ):
        people[coding.coder_id].add(coding, schemes[coding.scheme_version_id])

    listed = [
        each
        for each in people.values()
        if each.states or (each.member.active and not each.member.can_adjudicate)
    ]
    return sorted(listed, key=lambda each: (not each.member.active, each.member.name.casefold()))
