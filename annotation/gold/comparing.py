"""A review's codings side by side, as an adjudicator may see them."""

from dataclasses import dataclass, field
from string import ascii_uppercase

from django.utils.crypto import salted_hmac

from annotation.alignment import align
from annotation.clauses import Clause, answers, span
from annotation.gold import policies
from annotation.gold.settling import Work
from annotation.models import Coding, Gold, Member, Review

EARLIER = "Earlier decision"


@dataclass(frozen=True)
class Remark:
    author: int
    clause: Clause
    note: str
    unsure: bool


@dataclass
class Version:
    """One way of coding a stretch, with all who chose it."""

    clauses: list[Clause]
    authors: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Stretch:
    """Text between two boundaries that everyone has."""

    start: int
    end: int
    versions: list[Version]
    remarks: list[Remark]
    proposal: list[Clause]  # what is filled in at the start
    disputed: bool


@dataclass(frozen=True)
class Comparison:
    authors: list[str]  # versions and remarks give their authors as places in this list
    stretches: list[Stretch]


def in_blind_order(review: Review, work: Work, *, names: bool) -> tuple[list[str], list[Coding]]:
    """The authors and their codings, in an order that is fixed for the review but tells nothing."""
    codings = sorted(
        work.codings, key=lambda coding: salted_hmac("coders", f"{review.pk} {coding.coder_id}").digest()
    )
    if not names:
        return [f"Coder {_letter(index)}" for index in range(len(codings))], codings
    name_of = dict(Member.objects.filter(study=review.study_id).values_list("pk", "name"))
    return [name_of[coding.coder_id] for coding in codings], codings


def compare(review: Review, work: Work, earlier: Gold | None, *, names: bool) -> Comparison:
    """Holds no name or id that tells who a coder is, unless `names` are asked for."""
    authors, codings = in_blind_order(review, work, names=names)
    readings = [coding.clauses for coding in codings]
    outcomes = policies.vote(review.study, codings)
    proposed = [clause for outcome in outcomes for clause in outcome.clauses]
    unsettled = [outcome.segment.start for outcome in outcomes if not outcome.settled]
    if earlier:
        proposed = [_bare(clause) | _own_meta(earlier, clause) for clause in earlier.clauses]
        authors, readings = [*authors, EARLIER], [*readings, list(map(_bare, proposed))]

    stretches = []
    for start, end, readings_here in align(readings):
        versions: list[Version] = []
        remarks = []
        for author, clauses in enumerate(readings_here):
            bare = [_bare(clause) for clause in clauses]
            if bare not in (version.clauses for version in versions):
                versions.append(Version(bare))
            next(version for version in versions if version.clauses == bare).authors.append(author)
            remarks += _remarks(author, clauses)
        disputed = len(versions) > 1 if earlier else start in unsettled
        proposal = [clause for clause in proposed if start <= clause["start"] < end]
        stretches.append(Stretch(start, end, versions, remarks, proposal, disputed))
    return Comparison(authors, stretches)


def _letter(index: int) -> str:
    return ascii_uppercase[index] if index < len(ascii_uppercase) else str(index + 1)


def _bare(clause: Clause) -> Clause:
    """Without its meta, where a file may have put its coder's name or a scorer's answer."""
    start, end = span(clause)
    return {"start": start, "end": end, **answers(clause)}


def _own_meta(gold: Gold, clause: Clause) -> Clause:
    """An adjudicator's note and flag, to carry into the next decision."""
    kept = {key: value for key, value in clause["meta"].items() if key in ("note", "unsure")}
    return {"meta": kept} if kept and gold.method == Gold.Method.ADJUDICATED else {}


def _remarks(author: int, clauses: list[Clause]) -> list[Remark]:
    return [
        Remark(author, _bare(clause), str(meta.get("note") or ""), bool(meta.get("unsure")))
        for clause in clauses
        if (meta := clause.get("meta")) and (meta.get("note") or meta.get("unsure"))
    ]
