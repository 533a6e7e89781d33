"""Counts coders' votes: first on each boundary, then on each question among those who have that span."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.alignment import Segment, align
from annotation.clauses import Clause
from annotation.scheme import Question, Scheme


class Outcome(NamedTuple):
    """What the votes on one segment settle, and what they leave to an adjudicator."""

    segment: Segment
    clauses: list[Clause]  # they tile the segment, and hold only the answers that carried
    open_boundaries: bool
    open_questions: frozenset[str]

    @property
    def settled(self) -> bool:
        return not (self.open_boundaries or self.open_questions)

    @property
    def unanimous(self) -> bool:
        return self.settled and all(all(map(agrees, each, self.clauses)) for each in self.segment.versions)


def agrees(clause: Clause, decided: Clause) -> bool:
    """Whether a coder's clause has the span and every answer of a decided one."""
    return all(clause.get(key) == value for key, value in decided.items() if key != "meta")


def majority_of(coders: int) -> int:
    return coders // 2 + 1


def vote(codings: Sequence[Sequence[Clause]], scheme: Scheme, needed: int) -> list[Outcome]:
    """The outcome for each segment, when it takes `needed` votes, a majority at least, to carry anything."""
    # A question that joined the scheme after all these codings were made is not in dispute.
    asked = [q for q in scheme.questions if any(q.name in coding[0] for coding in codings)]
    return [_vote_on(segment, asked, needed) for segment in align(codings)]


def _vote_on(segment: Segment, questions: list[Question], needed: int) -> Outcome:
    given = [clause for version in segment.versions for clause in version]
    votes = Counter(clause["start"] for clause in given)
    starts = sorted(start for start, count in votes.items() if count >= needed)
    tied = [start for start, count in votes.items() if max(count, len(segment.versions) - count) < needed]

    clauses, open_boundaries, open_questions = [], False, set()
    for start, following in zip(starts, [*starts[1:], segment.end], strict=True):
        end = max(clause["end"] for clause in given if clause["end"] <= following)
        holders = [clause for clause in given if clause["start"] == start and clause["end"] == end]
        clause: Clause = {"start": start, "end": end}
        # Each of a span's edges can win a majority while too few coders have the span itself.
        if len(holders) < needed or any(start < boundary < end for boundary in tied):
            open_boundaries = True
        else:
            for question in questions:
                ballots = [holder[question.name] for holder in holders if question.name in holder]
                if (answer := _winner(question, ballots, needed)) is not None:
                    clause[question.name] = answer
                elif not question.retired:
                    open_questions.add(question.name)
        clauses.append(clause)
    return Outcome(segment, clauses, open_boundaries, frozenset(open_questions))


def _winner(question: Question, ballots: list[Any], needed: int) -> str | list[str] | None:
    for ballot in ballots:
        if ballots.count(ballot) >= needed:
            return ballot
    if question.kind != "several":
        return None
    votes = Counter(value for ballot in ballots for value in ballot)
    if any(max(count, len(ballots) - count) < needed for count in votes.values()):
        return None
    # Coders who each chose something different have not voted for nothing.
    return [value for value in question.values if votes[value] >= needed] or None
