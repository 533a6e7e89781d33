import json

import pytest
from django.core.management import call_command

from annotation.errors import Refusal
from annotation.models import Review, Study
from tests.imports.files import REVIEWS, jsonl, line, without_meta

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path, capsys):
    def command(name, content, *options):
        (tmp_path / "file.txt").write_text(content)
        call_command(name, "Sleep", str(tmp_path / "file.txt"), *options)
        return capsys.readouterr().out

    return command


def test_import_reviews_makes_a_study_with_two_coders_a_review(run, tmp_path):
    said = run("import_reviews", REVIEWS, "--skipped", str(tmp_path / "skipped.csv"))
    assert "Added 3 reviews" in said
    assert "Skipped 1: no review text." in said
    assert "Row 3" in (tmp_path / "skipped.csv").read_text()
    assert Study.objects.get().coders_per_review == 2
    assert "Nothing was added" in run("import_reviews", REVIEWS)


def test_columns_can_be_named(run):
    options = "--text", "q2", "--text", "Q3", "--drug", "Q1", "--rating", "", "--no-queue"
    run("import_reviews", "Q1,Q2,Q3,score\nSomnex,Fine.,Dear.,3", *options)
    review = Review.objects.get()
    assert (review.text, review.drug, review.rating, review.batch) == ("Fine.\n\nDear.", "Somnex", None, None)


def test_a_bad_file_makes_no_study(run):
    with pytest.raises(Refusal, match="Row 7"):
        run("import_reviews", REVIEWS + '5,"Somnex')
    assert not Study.objects.exists()


def test_reviews_are_not_mistaken_for_codings(run):
    with pytest.raises(Refusal, match="Import it as reviews"):
        run("import_codings", REVIEWS)


def test_imported_gold_is_what_export_gives_by_default(run, capsys, tmp_path):
    run("import_codings", jsonl(line(id="r1")), "--as-gold")
    call_command("export", "sleep")
    written = capsys.readouterr()
    gold = json.loads(written.out)
    assert (gold["id"], without_meta(gold["clauses"])) == ("r1", line()["clauses"])
    assert "await adjudication: 0" in written.err
    call_command("export", "Sleep", "-o", str(tmp_path / "gold.csv"))
    assert '"It works","overall"' in (tmp_path / "gold.csv").read_text()
