"""Writes into each gold clause how it was decided, by whom and from which codings."""

from collections.abc import Sequence

from annotation.clauses import Clause, Span, answers, span
from annotation.gold.voting import Outcome, agrees
from annotation.models import Coding, Gold


def stamp(gold: Gold, codings: Sequence[Coding], outcomes: Sequence[Outcome], *, after_scorer: bool) -> None:
    """`codings` are those that the decision was made from, and `outcomes` the votes on them."""
    given = {coding.pk: _by_span(coding.clauses) for coding in codings}
    # One coder's word is no vote: if an adjudicator checked it, it is the adjudicator's.
    voted = _by_span([c for outcome in outcomes for c in outcome.clauses]) if len(codings) > 1 else {}
    stamped = []
    for clause in gold.clauses:
        place, decision = span(clause), gold.method
        agreeing = [pk for pk, coding in given.items() if agrees(coding.get(place, {}), clause)]
        if place in voted and answers(voted[place]) == answers(clause):
            decision = Gold.Method.UNANIMOUS if len(agreeing) == len(codings) else Gold.Method.MAJORITY
        provenance = {
            "decision": str(decision),
            "decided_by": gold.decided_by.name if gold.decided_by else None,
            "codings": gold.sources,
            "agreeing": agreeing,
            **({"after_scorer": True} if after_scorer else {}),
        }
        stamped.append(clause | {"meta": clause.get("meta", {}) | provenance})
    gold.clauses = stamped


def _by_span(clauses: Sequence[Clause]) -> dict[Span, Clause]:
    return {span(clause): clause for clause in clauses}
