"""A study's events, as people read them."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.chunks import chunks
from annotation.files.delimited import csv_lines
from annotation.models import Event, Member, Role, Study

ABOUT_PEOPLE = {"member", "to", "team"}  # details that hold members' ids


def names_in(study: Study) -> dict[int, str]:
    return dict(study.members.order_by("name").values_list("pk", "name"))


def details_of(event: Event, names: Mapping[int, str]) -> str:
    def worded(key: str, value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(worded(key, each) for each in value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return str(names.get(value, value) if key in ABOUT_PEOPLE else value)

    shown = {key: value for key, value in event.details.items() if value not in (None, "")}
    return "; ".join(f"{key.replace('_', ' ')}: {worded(key, value)}" for key, value in shown.items())


def as_csv(actor: Member, events: QuerySet[Event]) -> Iterator[bytes]:
    actor.require(Role.MANAGER)
    actor.log("downloaded the audit log")
    names = names_in(actor.study)
    rows = (
        [
            event.at.isoformat(timespec="seconds"),
            names[event.member_id],
            event.action,
            details_of(event, names),
        ]
        for chunk in chunks(list(events.values_list("pk", flat=True)))
        for event in events.filter(pk__in=chunk)
    )
    return csv_lines(["when", "who", "what", "details"], rows)
