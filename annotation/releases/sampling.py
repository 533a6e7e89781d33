"""A sample with as many clauses of each label as of any other."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from annotation.errors import Refusal
from annotation.files.clause_rows import Line
from annotation.scheme import Question

ClauseId = tuple[str, int]  # its review's key, and its start


def balanced_sample(
    lines: Iterable[Line], question: Question, per_label: int | None, seed: int
) -> set[ClauseId]:
    """Clauses are ranked by a hash, so a seed draws the same ones on any machine."""
    by_label: dict[str, list[ClauseId]] = defaultdict(list)
    for line in lines:
        for clause in line["clauses"]:
            if question.name in clause:
                by_label[clause[question.name]].append((line["review_key"], clause["start"]))
    if len(by_label) < 2:
        raise Refusal(
            f"This gold has fewer than two labels for {question.title.lower()}, so it cannot be balanced."
        )
    rarest = min(by_label, key=lambda label: len(by_label[label]))
    most = len(by_label[rarest])
    if per_label and per_label > most:
        raise Refusal(
            f"A balanced sample can have {most:,} a label at most: that is all there is of “{rarest}”."
        )

    def rank(clause: ClauseId) -> bytes:
        return hashlib.sha256(f"{seed} {clause[0]} {clause[1]}".encode()).digest()

    return {
        clause for clauses in by_label.values() for clause in sorted(clauses, key=rank)[: per_label or most]
    }
