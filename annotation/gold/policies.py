"""What each policy makes of a review's codings."""

from collections.abc import Sequence

from annotation.gold import voting
from annotation.models import Coding, Gold, Policy, Study

# The kinds of gold that each policy makes with no adjudicator.
AUTOMATIC: dict[str, set[str]] = {
    Policy.UNANIMOUS: {Gold.Method.UNANIMOUS},
    Policy.MAJORITY: {Gold.Method.UNANIMOUS, Gold.Method.MAJORITY},
    Policy.TIE_BREAK: {Gold.Method.UNANIMOUS, Gold.Method.MAJORITY},
    Policy.CHECKED: set(),
    Policy.SINGLE: {Gold.Method.UNANIMOUS, Gold.Method.SINGLE},
}


def vote(study: Study, codings: Sequence[Coding]) -> list[voting.Outcome]:
    if not codings:
        return []
    by_majority = Gold.Method.MAJORITY in AUTOMATIC[study.policy]
    needed = voting.majority_of(len(codings)) if by_majority else len(codings)
    return voting.vote([coding.clauses for coding in codings], study.scheme, needed)


def automatic_gold(study: Study, codings: Sequence[Coding], outcomes: list[voting.Outcome]) -> Gold | None:
    if not all(outcome.settled for outcome in outcomes):
        return None
    if len(codings) == 1:
        method = Gold.Method.SINGLE
    elif all(outcome.unanimous for outcome in outcomes):
        method = Gold.Method.UNANIMOUS
    else:
        method = Gold.Method.MAJORITY
    if method not in AUTOMATIC[study.policy]:
        return None
    return Gold(
        review_id=codings[0].review_id,
        clauses=[clause for outcome in outcomes for clause in outcome.clauses],
        method=method,
        sources=[coding.pk for coding in codings],
        scheme_version=study.scheme_version,
    )
