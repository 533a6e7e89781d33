from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.coding.claims import claim
from annotation.erasure.actions import erase
from annotation.imports import jobs, reports, storing, uploads
from annotation.imports.codings import CodingsStore
from annotation.imports.options import Options
from annotation.imports.reviews import ReviewsStore
from annotation.imports.starting import import_file, start
from annotation.jobs import actions, leases, running
from annotation.models import Import, Job, SkippedRow, Stage, Study
from annotation.models.imports import Portion, Upload, UploadPart
from annotation.studies.actions import create_study
from tests.imports.files import REVIEWS, add_review_file, jsonl, line
from tests.making import add_review

CODINGS = jsonl(
    *(line(coder, marked=f"Review {number}.") for coder in ("ana", "ben") for number in (1, 2, 1))
)


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def in_small_pieces(monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 100)
    monkeypatch.setattr(ReviewsStore, "PIECE", 2)
    monkeypatch.setattr(CodingsStore, "PIECE", 2)
    monkeypatch.setattr(storing, "MOST_PIECES", 1)
    monkeypatch.setattr(jobs, "MOST_PIECES", 1)


def outcome(report):
    report.refresh_from_db()
    study = report.study
    return (
        (report.finished, report.added, report.skipped, report.notes),
        list(report.skipped_rows.order_by("pk").values_list("place", "reason", "review_key", "cells")),
        list(study.reviews.order_by("pk").values_list("key", "stage", "assisted", "rating", "gold__method")),
        study.batches.count(),
    )


@pytest.mark.parametrize(("kind", "content"), [("reviews", REVIEWS), ("codings", CODINGS)], ids=["r", "c"])
def test_a_job_killed_at_every_commit_ends_as_an_undisturbed_import(
    manager, outsider, monkeypatch, kind, content
):
    undisturbed = import_file(outsider, "file", [content.encode()], Options(kind))
    report = import_file(manager, "file", [content.encode()], Options(kind), in_background=True)
    commit, lasts, kills = running.report, 0, 0

    def die_later_each_time(job):
        nonlocal lasts
        if (lasts := lasts - 1) < 0:
            raise Killed
        commit(job)

    monkeypatch.setattr(running, "report", die_later_each_time)
    while report.job.state != Job.State.DONE:
        lasts = 1 if Import.objects.get(pk=report.pk).rows else kills
        try:
            running.run(report.job.pk, give_way=False)
        except Killed:
            kills += 1
            Job.objects.filter(pk=report.job.pk).update(state=Job.State.QUEUED, failures=0)
    assert kills > 6
    assert outcome(report) == outcome(undisturbed)
    assert not (Upload.objects.exists() or UploadPart.objects.exists() or Portion.objects.exists())


def test_giving_way_to_coders_changes_nothing_in_the_result(manager, outsider, monkeypatch):
    content = "review\n" + "".join(f"Remark {number % 37}.\n" for number in range(45))
    monkeypatch.setattr(ReviewsStore, "PIECE", 10)
    monkeypatch.setattr(storing, "MOST_PIECES", 20)
    at_once = import_file(outsider, "file", [content.encode()], Options())
    busy = create_study(manager.user, Study(name="Busy"))
    add_review(busy)
    claim(busy)
    assert storing.pieces_next() == 1
    assert outcome(import_file(manager, "file", [content.encode()], Options(), False)) == outcome(at_once)


def test_confirming_twice_makes_one_job(manager):
    upload = uploads.keep(manager, "file", [REVIEWS.encode()])
    assert start(manager, upload, Options(), True) == start(manager, upload, Options(), True)
    assert Job.objects.count() == 1


def test_an_old_upload_is_kept_only_while_its_job_lives(manager):
    report = import_file(manager, "file", [REVIEWS.encode()], Options(), in_background=True)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    uploads.discard_abandoned()
    assert UploadPart.objects.exists()
    actions.cancel(manager, report.job.pk)
    uploads.discard_abandoned()
    assert not UploadPart.objects.exists()
    actions.retry(manager, report.job.pk)
    running.run(report.job.pk)
    assert "Upload it again" in report.job.error


def test_an_erased_text_leaves_the_skipped_rows_and_uploads_and_does_not_come_back(manager, study):
    content = REVIEWS + "5,Somnex,,3,It works but I wake up groggy.\n"
    first = add_review_file(manager, content)
    uploads.keep(manager, "file", [content.encode()])
    erase(manager, study.reviews.get(source_id="1").pk)
    assert [row.place for row in first.skipped_rows.all()] == ["Row 3"]
    assert not UploadPart.objects.exists()

    again = add_review_file(manager)
    assert (again.added, again.skipped["Erased on request"]) == (0, 3)
    assert b"roggy" not in b"".join(reports.skipped_csv(manager, again))
    assert "roggy" not in str(list(SkippedRow.objects.values()))


def test_placeholders_are_kept_but_not_queued(manager, study):
    report = add_review_file(manager, "review\nN/A\n-\n[deleted]\nNone.\nNausea\n")
    assert sorted(study.reviews.filter(stage=Stage.CODING).values_list("text", flat=True)) == [
        "Nausea",
        "None.",
    ]
    assert "Not queued, since the text is only a placeholder such as “N/A”: 3." in report.notes


def test_a_studys_files_are_imported_in_the_order_that_they_came(manager, outsider):
    first, second, elsewhere = (
        import_file(member, "file", [REVIEWS.encode()], Options(), in_background=True).job
        for member in (manager, manager, outsider)
    )
    assert list(leases.take_due()) == [first.pk, elsewhere.pk]
    running.run(first.pk, give_way=False)
    assert second.pk in leases.take_due()
