"""Brings stored disagreements up to date with new findings, keeping their tags and their history."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.chunks import chunks
from annotation.models import Study
from scoring.disagreements.comparing import Checked, Finding
from scoring.models.disagreements import OPEN, Disagreement, Turn

State = Disagreement.State
KEY = ("review_id", "kind", "start", "end")


def record(study: Study, version: int, checked: Mapping[int, Checked]) -> None:
    """Takes locked reviews. Most edits change few answers, so only rows that differ are written in full."""
    unwritten = {
        (pk, *place): found for pk, each in checked.items() for place, found in each.findings.items()
    }
    moved: dict[str, list[int]] = defaultdict(list)
    kinds = frozenset().union(*(each.kinds for each in checked.values()))
    rows = Disagreement.objects.filter(review__in=checked)
    stored = rows.filter(kind__in=kinds).values_list("pk", "state", "gold", *KEY, *Finding._fields)
    for pk, state, gold_id, review_id, kind, start, end, *was in stored:
        key, now = (review_id, kind, start, end), checked[review_id]
        if kind not in now.kinds:
            continue
        if key not in unwritten:
            if state in OPEN:
                moved[State.FIXED if gold_id == now.gold_id else State.GOLD_CHANGED].append(pk)
            continue
        if state not in OPEN:
            moved[State.RETURNED].append(pk)
        if gold_id == now.gold_id and unwritten[key] == tuple(was):
            del unwritten[key]

    of_review = {pk: (each.gold_id, each.about) for pk, each in checked.items()}
    _write(study, version, [(*key, *of_review[key[0]], *found) for key, found in unwritten.items()])
    for state, ids in moved.items():
        for chunk in chunks(ids):
            Disagreement.objects.filter(pk__in=chunk).update(state=state)
        Turn.objects.bulk_create(Turn(disagreement_id=pk, state=state, version=version) for pk in ids)
    rows.filter(state__in=OPEN).exclude(version=version).update(version=version)
    for kind in kinds:  # a review that is back in dispute was checked for none, and stays hidden
        current = [pk for pk, each in checked.items() if kind in each.kinds]
        Disagreement.objects.filter(review__in=current, kind=kind, hidden=True).update(hidden=False)


def _write(study: Study, version: int, rows: list[tuple[Any, ...]]) -> None:
    """As `bulk_create` with `update_conflicts`, which would hold the write lock for longer."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    new: dict[str, Any] = {
        "study_id": study.pk,
        "state": State.OPEN.value,
        "hidden": False,
        "cause": "",
        "created_at": now,
    }
    new |= {"first_version": version, "version": version}
    key, found, rest = (
        [connection.ops.quote_name(name) for name in names]
        for names in (KEY, ("gold_id", "about", *Finding._fields), new)
    )
    columns = [*key, *found, *rest]
    sql = (
        f"INSERT INTO {Disagreement._meta.db_table} ({', '.join(columns)}) "
        f"VALUES ({', '.join(['%s'] * len(columns))}) ON CONFLICT ({', '.join(key)}) "
        f"DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in found)}"
    )
    with connection.cursor() as cursor:
        cursor.executemany(sql, [(*row, *new.values()) for row in rows])
