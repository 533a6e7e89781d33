"""Keeping account of every row of a file."""

import re
from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction

from annotation.chunks import chunks
from annotation.coding.blindness import expose
from annotation.files.delimited import csv_lines
from annotation.imports.planning import ONLY_THE_REVIEW, Planned
from annotation.imports.reading import Reading
from annotation.models import Import, Member, Role, SkippedRow

ALREADY_HERE = "Already in the study"


def new(actor: Member, reading: Reading, kind: Import.Kind, *, queue: bool = False) -> Import:
    return begin(Import(study=actor.study, by=actor, kind=kind), reading, queue=queue)


@transaction.atomic
def begin(report: Import, reading: Reading, *, queue: bool) -> Import:
    """For a file that has been checked, and is about to be stored."""
    report.by.require(Role.MANAGER)
    report.file_name, report.rows, report.notes = reading.file_name, len(reading.entries), [*reading.notes]
    report.progress = {"queue": queue}
    report.save()
    report.by.log(f"imported {report.kind}", id=report.pk, rows=report.rows)
    return report


def account(report: Import, added: int, skips: Sequence[Planned]) -> None:
    """Call this in the transaction that stores a chunk, so that an interrupted import's report is true."""
    report.added += added
    for _, _, reason in skips:
        report.skipped[reason] = report.skipped.get(reason, 0) + 1
    report.save()
    SkippedRow.objects.bulk_create(
        SkippedRow(
            of=report,
            place=entry.place,
            reason=reason,
            review_key=review_key,
            cells=[[text.replace("\0", "") for text in pair] for pair in entry.cells],
        )
        for entry, review_key, reason in skips
    )


def finish(report: Import, counts: Mapping[str, int]) -> Import:
    report.notes += [f"{what}: {count:,}." for what, count in counts.items() if count > 0]
    report.finished = True
    report.save()
    return report


def skipped_csv(actor: Member, report: Import) -> Iterator[bytes]:
    actor.require(Role.MANAGER)
    if report.kind != Import.Kind.REVIEWS:  # a spreadsheet's rows are given back with their labels
        coded = report.skipped_rows.exclude(reason__endswith=ONLY_THE_REVIEW.format(""))
        reviews = report.study.reviews.filter(key__in=coded.values("review_key"))
        expose(actor, reviews.values_list("text_key", flat=True))
    actor.log("downloaded skipped rows", id=report.pk)
    ids = list(report.skipped_rows.order_by("pk").values_list("pk", flat=True))

    def in_chunks() -> Iterator[list[SkippedRow]]:
        return (list(SkippedRow.objects.filter(pk__in=chunk).order_by("pk")) for chunk in chunks(ids))

    columns = list({column: None for chunk in in_chunks() for row in chunk for column, _ in row.cells})

    def rows() -> Iterator[list[object]]:
        for chunk in in_chunks():
            reviews = report.study.reviews.filter(key__in=[row.review_key for row in chunk])
            texts = dict(reviews.values_list("key", "text"))
            for row in chunk:
                yield [row.place, row.reason, *map(dict(row.cells).get, columns), texts.get(row.review_key)]

    return csv_lines(["Where", "Why it was skipped", *columns, "Text in the study"], rows())


def for_page(message: object) -> str:
    """Messages name the commands' options in brackets. A page has controls in their place."""
    return re.sub(r" \(--[^()]*\)", "", str(message))


def as_text(report: Import) -> str:
    skipped = [
        f"Skipped {count:,}: {reason[0].lower()}{reason[1:]}." for reason, count in report.skipped.items()
    ]
    return "\n".join([report.summary, *skipped, *report.notes])
