"""Brings stored disagreements up to date with new findings, keeping their tags and their history."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from annotation.chunks import chunks
from annotation.models import Study
from scoring.disagreements.comparing import Finding, Place
from scoring.models.disagreements import OPEN, Disagreement, Turn

State = Disagreement.State


class Checked(NamedTuple):
    """What was found in one review."""

    gold_id: int
    kinds: frozenset[str]  # those that were looked for
    findings: dict[Place, Finding]


def record(study: Study, version: int, checked: Mapping[int, Checked]) -> None:
    """Takes locked reviews. Most edits change few answers, so only rows that differ are written in full."""
    unmet = {
        (pk, *place): finding for pk, each in checked.items() for place, finding in each.findings.items()
    }
    rewritten: dict[tuple[int, str, int, int], Finding] = {}
    moved: dict[str, list[int]] = defaultdict(list)
    standing = []
    kinds = frozenset().union(*(each.kinds for each in checked.values()))
    rows = Disagreement.objects.filter(review__in=checked)
    fields = ("pk", "state", "gold", "review", "kind", "start", "end", *Finding._fields)
    for pk, state, gold_id, review_id, kind, start, end, *was in rows.filter(kind__in=kinds).values_list(
        *fields
    ):
        key, now = (review_id, kind, start, end), checked[review_id]
        if kind not in now.kinds:
            continue
        if (finding := unmet.pop(key, None)) is None:
            if state in OPEN:
                moved[State.FIXED if gold_id == now.gold_id else State.GOLD_CHANGED].append(pk)
            continue
        if state not in OPEN:
            moved[State.RETURNED].append(pk)
        if gold_id == now.gold_id and finding == tuple(was):
            standing.append(pk)
        else:
            rewritten[key] = finding

    Disagreement.objects.bulk_create(
        (
            Disagreement(
                study_id=study.pk,
                review_id=review_id,
                gold_id=checked[review_id].gold_id,
                kind=kind,
                start=start,
                end=end,
                version=version,
                first_version=version,
                **finding._asdict(),
            )
            for (review_id, kind, start, end), finding in (unmet | rewritten).items()
        ),
        update_conflicts=True,
        unique_fields=["review", "kind", "start", "end"],
        update_fields=["gold", "version", *Finding._fields],
    )
    for chunk in chunks(standing):
        Disagreement.objects.filter(pk__in=chunk).update(version=version)
    for state, ids in moved.items():
        for chunk in chunks(ids):
            Disagreement.objects.filter(pk__in=chunk).update(state=state)
        Turn.objects.bulk_create(Turn(disagreement_id=pk, state=state, version=version) for pk in ids)
    rows.filter(kind__in=kinds, hidden=True).update(hidden=False)
