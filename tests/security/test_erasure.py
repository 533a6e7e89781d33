import hashlib
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from annotation.erasure.actions import erase
from annotation.errors import Conflict, Forbidden, Refusal
from annotation.jobs.running import run_pending
from annotation.releases import revising
from annotation.releases.files import archive
from annotation.releases.making import make_release
from annotation.releases.options import Options
from tests.crawling import crawl
from tests.imports.files import add_review_file

SECRET = "zebrafish"


def tables_holding(word):
    def spelt(value):
        return repr(bytes(value) if isinstance(value, memoryview) else value).lower()

    return {
        model.__name__
        for model in apps.get_models()
        if any(word in spelt(value) for row in model.objects.values_list() for value in row)
    }


def files_of(release):
    release.refresh_from_db()
    with archive(release.made_by, release) as content, zipfile.ZipFile(content) as zipped:
        return {name: zipped.read(name).decode() for name in zipped.namelist()}


def test_no_table_keeps_a_word_of_it_and_every_page_still_opens(manager, study, fill, client_of):
    review, client = fill(SECRET), client_of(manager)
    assert tables_holding(SECRET) >= {"Review", "Coding", "Gold"}
    address = reverse("erase_review", args=[study.pk, review.pk])
    assert "1 other review with the same words" in client.get(address).text
    assert "All 2 copies of the review are erased" in client.post(address, follow=True).text
    connection.check_constraints()
    assert tables_holding(SECRET) == set()
    assert list(study.reviews.values_list("source_id", flat=True)) == ["kept"]
    run_pending(study)
    pages = crawl(client, study)
    assert {response.status_code for _, response in pages.values()} == {200}
    assert review.key in pages["audit_log"][1].text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own affair")
def test_the_embedded_database_file_keeps_no_trace(transactional_db, manager, fill):
    erase(manager, fill(SECRET).pk)
    database = Path(connection.settings_dict["NAME"])
    for file in database.parent.glob(f"{database.name}*"):
        assert SECRET.encode() not in file.read_bytes().lower()


def test_a_release_that_held_it_gets_a_new_revision(manager, study, fill):
    review = fill(SECRET)
    held, other = study.releases.get(), make_release(manager, "Imported", Options(methods=("imported",)))
    first_checksum, other_files = held.checksum, files_of(other)
    erase(manager, review.pk)
    files = files_of(held)
    assert (held.revision, held.card["reviews"]) == (2, 1)
    assert hashlib.sha256(files["SHA256SUMS"].encode()).hexdigest() == held.checksum != first_checksum
    assert first_checksum in files["README.md"]
    assert not [name for name, content in files.items() if review.key in content or SECRET in content]
    assert files_of(other) == other_files

    erase(manager, study.reviews.get().pk)
    assert files_of(held)["gold.jsonl"] == ""
    assert [row[:1] + row[2:3] for row in held.card["sections"][0]["rows"]] == [
        ["1", "2"],
        ["2", "1"],
        ["3", "0"],
    ]


def test_a_release_made_during_an_erasure_stops_it(manager, study, fill, monkeypatch):
    review, without = fill(SECRET), revising.without

    def racing(*arguments):
        revisions = without(*arguments)
        make_release(manager, "Meanwhile", Options())
        return revisions

    monkeypatch.setattr(revising, "without", racing)
    with pytest.raises(Conflict):
        erase(manager, review.pk)
    assert study.reviews.count() == 3


def test_a_later_import_does_not_bring_it_back(manager, fill):
    review = fill(SECRET)
    erase(manager, review.pk)
    add_review_file(manager, f'id,review\n77,"{review.text}"\n78,Something new.')
    assert tables_holding(SECRET) == set()
    assert manager.study.reviews.count() == 2


def test_only_the_studys_managers_can_erase(adjudicator, outsider, fill):
    review = fill(SECRET)
    with pytest.raises(Forbidden):
        erase(adjudicator, review.pk)
    with pytest.raises(Refusal, match="no such review"):
        erase(outsider, review.pk)


def test_a_copy_imported_during_an_erasure_stops_it(manager, study, fill, monkeypatch):
    review, without = fill(SECRET), revising.without

    def racing(*arguments):
        add_review_file(manager, f'id,review\n77,"{review.text}"')
        return without(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(revising, "without", racing)
        with pytest.raises(Conflict):
            erase(manager, review.pk)
    assert erase(manager, review.pk) == 3
    assert tables_holding(SECRET) == set()
