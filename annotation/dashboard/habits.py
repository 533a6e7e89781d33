"""How each coder has worked lately: how fast, and how much of the suggestions they changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.clauses import answers, span
from annotation.coding.suggestions import starting_clauses
from annotation.keeping import Kept, Query
from annotation.models import Assignment, Coding, Member, Study
from annotation.scheme import Scheme

RECENT = 200  # codings for each coder, since habits change

Habits = dict[str, float | None]


@dataclass
class Tally:
    paces: list[float] = field(default_factory=list)  # seconds a clause, one for each review
    suggested: int = 0  # clauses
    recut: int = 0
    suggested_labels: int = 0  # on the clauses that they did not recut
    relabelled: int = 0

    def add(self, coding: Coding, scheme: Scheme) -> None:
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

    def habits(self) -> Habits:
        return {
            "seconds_per_clause": median(self.paces) if self.paces else None,
            "recut_share": self.recut / self.suggested if self.suggested else None,
            "relabelled_share": self.relabelled / self.suggested_labels if self.suggested_labels else None,
        }


def first_codings() -> QuerySet[Coding]:
    """First submissions of real work."""
    work = Assignment.objects.filter(
        review=OuterRef("review"), coder=OuterRef("coder"), purpose=Assignment.Purpose.WORK
    )
    return Coding.objects.filter(Exists(work), revision=1)


@Kept
def habits(study: Study, query: Query) -> dict[str, Habits]:
    """By member's id."""
    recent = Q(pk=0)
    for coder in study.members.filter(kind=Member.Kind.PERSON):
        recent |= Q(pk__in=first_codings().filter(coder=coder).order_by("-created_at").values("pk")[:RECENT])
    codings = Coding.objects.filter(recent).select_related("review__suggestion")
    wanted = ["coder", "clauses", "seconds", "scheme_version", "review__assisted", "review__prepared"]
    schemes = {version.pk: version.scheme for version in study.scheme_versions.all()}
    tallies: dict[int, Tally] = defaultdict(Tally)
    for coding in codings.only(*wanted, "review__suggestion__clauses", "review__suggestion__sentences"):
        tallies[coding.coder_id].add(coding, schemes[coding.scheme_version_id])
    return {str(coder_id): tally.habits() for coder_id, tally in tallies.items()}
