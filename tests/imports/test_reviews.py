import csv

import pytest

from annotation.errors import Forbidden, Refusal
from annotation.imports import reports, reviews
from annotation.models import Import, Stage
from tests.imports.files import REVIEWS, add_review_file


def test_every_row_is_added_or_skipped_with_its_reason(manager, study):
    report = add_review_file(manager)
    assert (report.rows, report.added) == (5, 3)
    assert report.skipped == {"No review text": 1, "Repeats an earlier row": 1}
    review = study.reviews.get(source_id="3")
    assert (review.text, review.rating, review.rating_scale) == ("I'm sleeping at last.", 10, 10)
    assert (review.extra, review.source) == ({"age": "29"}, "reviews.csv")


def test_skipped_rows_come_back_whole_though_their_text_is_stored_once(manager):
    report = add_review_file(manager)
    content = b"".join(reports.skipped_csv(manager, report)).decode("utf-8-sig")
    blank, repeat = csv.DictReader(content.splitlines())
    assert (blank["Where"], blank["Why it was skipped"], blank["age"]) == ("Row 3", "No review text", "51")
    assert (repeat["age"], repeat["Text in the study"]) == ("41", "It works but I wake up groggy.")
    assert "groggy" not in str(list(report.skipped_rows.values()))
    assert manager.study.events.filter(action="downloaded skipped rows").exists()


def test_the_same_file_again_adds_nothing_and_says_so(manager, study):
    add_review_file(manager)
    again = add_review_file(manager, REVIEWS.replace("\n", "\r\n").encode("utf-16"))
    assert again.summary.startswith("Nothing was added")
    assert again.skipped["Already in the study"] == 3
    assert (study.reviews.count(), study.batches.count()) == (3, 1)


def test_another_source_may_reuse_an_id(manager):
    add_review_file(manager)
    assert add_review_file(manager, "id,review\n1,No good at all.").added == 1


def test_a_repeated_text_is_queued_once_and_the_report_says_so(manager, study):
    report = add_review_file(manager)
    assert study.reviews.get(stage=Stage.POOL).source_id == "4"
    assert "Not queued, since another review has the same words: 1." in report.notes


def test_a_later_import_does_not_queue_what_was_kept_for_sampling(manager, study):
    add_review_file(manager, queue_for_coding=False)
    add_review_file(manager, "review\nNo good at all.")
    assert study.reviews.get(stage=Stage.CODING).text == "No good at all."


def test_a_bad_row_far_down_changes_nothing(manager, study):
    rows = "".join(f"{number},Review {number}\n" for number in range(2000))
    with pytest.raises(Refusal, match="Row 2002 has 3 cells"):
        add_review_file(manager, f"id,review\n{rows}9,Good, but slow\n")
    assert not study.reviews.exists()
    assert not study.imports.exists()


def test_a_file_of_blank_reviews_is_refused(manager):
    with pytest.raises(Refusal, match="holds no reviews"):
        add_review_file(manager, "id,review\n1,\n")


def test_the_same_file_finishes_an_interrupted_import(manager, study, monkeypatch):
    content = "review\n" + "".join(f"Review {number}\n" for number in range(1000))
    account = reports.account
    monkeypatch.setattr(reviews.ReviewsStore, "PIECE", 30)

    def fail_second_time(report, *arguments):
        if report.added:
            raise KeyboardInterrupt
        account(report, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(reviews.reports, "account", fail_second_time)
        add_review_file(manager, content)
    first = Import.objects.get()
    assert (first.finished, first.added) == (False, study.reviews.count())
    assert first.added + add_review_file(manager, content).added == 1000
    assert study.reviews.filter(stage=Stage.CODING).count() == 1000


def test_only_managers_import(adjudicator):
    with pytest.raises(Forbidden):
        add_review_file(adjudicator)
