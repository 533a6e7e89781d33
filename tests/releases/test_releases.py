import hashlib
import json
import zipfile
from collections import Counter

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.errors import Forbidden, Refusal
from annotation.models import Batch
from annotation.releases.card import as_markdown
from annotation.releases.comparing import compare
from annotation.releases.files import archive
from annotation.releases.making import HalfAdjudicated, make_release
from annotation.releases.options import Options
from tests.imports.files import add_codings_file, line
from tests.making import MIXED, add_review, clauses_of, code

LABELS = ["overall positive"] * 6 + ["cost negative"] * 3 + ["dosage neutral"] * 2


@pytest.fixture(autouse=True)
def gold(manager):
    """Eleven reviews of one clause, on which Anastasia and Benedict agree."""
    add_codings_file(
        manager,
        *(
            line(
                coder,
                labels,
                marked=f"Remark {n}.",
                id=f"r{n}",
                drug=["Somnex", "Dormil XR"][n % 2],
                age="93",
            )
            for n, labels in enumerate(LABELS)
            for coder in ("anastasia", "benedict")
        ),
    )


@pytest.fixture
def dispute(manager):
    add_codings_file(manager, line("anastasia"), line("benedict", "cost positive", "cost negative"))


def files_of(release):
    with archive(release.made_by, release) as content, zipfile.ZipFile(content) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def lines_of(release, name="gold.jsonl"):
    return [json.loads(each) for each in files_of(release)[name].splitlines()]


def test_a_release_stays_the_same_whatever_happens_to_the_study(manager, study):
    release = make_release(manager, "v1", Options(raw_labels=True))
    before = files_of(release)
    add_codings_file(manager, line("x", "cost positive", marked="Remark 0."), line("x"), as_gold=True)
    study.name = "Renamed"
    study.save()
    assert files_of(study.releases.get()) == before
    with pytest.raises(TypeError):
        release.save()
    with pytest.raises(Refusal, match="already a release"):
        make_release(manager, "V1", Options())


def test_the_checksum_can_be_checked_from_the_files_alone(manager):
    release = make_release(manager, "v1", Options(raw_labels=True, balance="polarity"))
    files = files_of(release)
    assert hashlib.sha256(files["SHA256SUMS"]).hexdigest() == release.checksum
    listed = dict(reversed(each.split()) for each in files["SHA256SUMS"].decode().splitlines())
    assert listed == {name: hashlib.sha256(files[name]).hexdigest() for name in files if ".json" in name}
    assert (
        make_release(manager, "v2", Options(raw_labels=True, balance="polarity")).checksum == release.checksum
    )


def test_a_release_whose_data_was_damaged_is_not_handed_out(manager, study):
    release = make_release(manager, "v1", Options())
    study.reviews.filter(source_id="r0").update(text="Remark x.")
    with pytest.raises(Refusal, match="no longer matches its checksum"):
        archive(manager, release)


def test_the_data_card_gives_source_scheme_counts_agreement_and_decisions(manager):
    release = make_release(manager, "v1", Options(), description="From <b>a|b</b>")
    card = files_of(release)["README.md"].decode()
    for fact in [
        release.checksum,
        r"From \<b\>a\|b\</b\>",
        "| codings.jsonl | 11 |",
        "version 1 of the codebook",
        "| Polarity | Negative | 3 | 27.3% |",
        "For polarity, Krippendorff's α (ordinal) was 1.00",
        "| All coders agreed | 11 | 11 |",
        "No coded review in this release’s scope awaited adjudication.",
    ]:
        assert fact in card


def test_half_adjudicated_gold_needs_a_reason_which_the_card_records(manager, dispute):
    with pytest.raises(HalfAdjudicated):
        make_release(manager, "v1", Options(), override=" ")
    card = files_of(make_release(manager, "v1", Options(), override="A pilot"))["README.md"].decode()
    assert "still awaited adjudication: 1." in card
    assert "“A pilot”" in card
    assert "Each of 12 reviews" in card  # agreement is not measured on the easy ones alone


def test_a_finished_batch_needs_no_override(manager, study, dispute):
    release = make_release(manager, "v1", Options(batches=(study.batches.earliest("pk").pk,)))
    assert (release.card["reviews"], release.card["awaiting"]) == (11, 0)


def test_split_and_filters_choose_the_reviews(manager, study):
    release = make_release(manager, "v1", Options(split="development", drugs=("dormil", "other")))
    wanted = study.reviews.filter(split="development", drug="Dormil XR").order_by("pk")
    assert [each["id"] for each in lines_of(release)] == [review.source_id for review in wanted] != []
    with pytest.raises(Refusal, match="No gold matches"):
        make_release(manager, "v2", Options(methods=("adjudicated",)))


def test_a_balanced_sample_is_seeded_and_never_short(manager):
    def sample(name, **options):
        return lines_of(make_release(manager, name, Options(balance="polarity", **options)), "sample.jsonl")

    drawn = sample("a")
    polarities = Counter(clause["polarity"] for each in drawn for clause in each["clauses"])
    assert polarities == {"positive": 2, "negative": 2, "neutral": 2}
    assert sample("b") == drawn != sample("c", seed=2)
    assert len(sample("d", per_label=1)) == 3
    with pytest.raises(Refusal, match=r"2 a label at most.*neutral"):
        sample("e", per_label=3)


def test_a_release_to_share_holds_no_text_name_or_other_column(manager):
    noted = line(marked="Remark 1.")
    noted["clauses"][0].update(aspect="cost", meta={"note": "Remark is the word"})
    add_codings_file(manager, noted, as_gold=True)
    release = make_release(manager, "v1", Options(text=False, raw_labels=True, balance="aspect"))
    everything = b"".join(files_of(release).values()).decode()
    assert not [
        secret for secret in ("Remark", "anastasia", "benedict", "mia", '"93"') if secret in everything
    ]
    first = lines_of(release)[0]
    assert (first["id"], first["clauses"][0]["end"]) == ("r0", 9)
    assert first["text_sha256"] == hashlib.sha256(b"Remark 0.").hexdigest()
    assert list(Counter(each["coder"] for each in lines_of(release, "codings.jsonl")).values()) == [11, 11]


def test_two_releases_are_compared(manager):
    add_codings_file(manager, line(drug="Somnex"), as_gold=True)
    before = make_release(manager, "v1", Options(drugs=("somnex",)))
    relabelled = line("x", "overall negative", marked="Remark 0.")
    add_codings_file(manager, relabelled, line(marked=MIXED.replace("|", "")), as_gold=True)
    after = make_release(manager, "v2", Options())

    compared = compare(before, after)
    assert +compared.reviews == {"added": 5, "same": 5}
    assert (len(compared.changes), compared.relabelled, compared.resplit) == (2, 1, 1)
    assert ("Polarity", "Negative", 2, 4) in compared.counts
    assert compared.choices == [("Drug contains", "somnex", "anything")]
    assert compare(after, before).reviews["removed"] == 5


def test_releases_are_for_the_studys_managers(manager, adjudicator, outsider, client_of):
    release = make_release(manager, "v1", Options())
    with pytest.raises(Forbidden):
        make_release(adjudicator, "v2", Options())
    assert client_of(adjudicator).get(release.get_absolute_url()).status_code == 403
    address = reverse("download_release", args=[outsider.study_id, release.pk])
    assert client_of(outsider).post(address).status_code == 404


def test_a_manager_overrides_downloads_and_compares_in_the_browser(manager, study, page_of):
    make_release(manager, "v1", Options())
    add_codings_file(manager, line("x", "cost neutral", marked="Remark 0."), as_gold=True)
    add_codings_file(manager, line("anastasia"), line("benedict", "cost positive", "cost negative"))
    page = page_of(manager)
    page.goto(reverse("releases", args=[study.pk]))
    page.get_by_role("link", name="New release").click()
    page.get_by_label("Name").fill("v2")
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_role("alert")).to_contain_text("still await adjudication: 1")
    page.get_by_label("To release anyway").fill("For the pilot report")
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("For the pilot report")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert b"Remark" not in zipfile.ZipFile(download.value.path()).read("gold.csv")

    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("row").filter(has_text="Remark 0.")).to_contain_text("Cost")


def test_the_data_card_says_how_a_sample_was_drawn(manager, study, cai, cleo):
    drawn = {"size": 1, "drawn_from": 3076, "by": "rating", "equally": False}
    batch = Batch(name="Sample", method=Batch.Method.STRATIFIED, details=drawn, seed=7)
    review = add_review(manager, "Fine.", batch=batch)
    for coder in (cai, cleo):
        code(coder, review, clauses_of("Fine."))
    card = as_markdown(make_release(manager, "Sampled", Options(batches=(batch.pk,))))
    assert "Stratified sample by rating, in proportion: 1 of 3,076 different texts, seed 7" in card
