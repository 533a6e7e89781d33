import csv
import html
import io
import re
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from annotation.batches.queueing import queue
from annotation.coding.recording import record
from annotation.erasure.actions import erase
from annotation.jobs.running import run_pending
from annotation.models import Batch, Coding, Policy, Review, Split, Study
from annotation.presets import KHOO
from scoring.evaluation.actions import evaluate
from scoring.facts.actions import load_file
from scoring.models.patients import DrugDigest, ReviewDigest
from scoring.patients import jobs
from scoring.patients.actions import ask_for_figures, latest
from scoring.refining import versions
from scoring.rules.edits import Term
from scoring.rules.engine import RuleScorer
from tests.facts.making import FILES, source
from tests.making import clauses_of

ZOLOFT = [
    "It gave me terrible nausia.",
    "The side effects were awful nausea and diarhea.",
    "It caused diarrhea.",
    "I had no nausea on it.",
    "It really helped my depression.",
    "It helped my depression a lot.",
]


def add(study, texts, drug="Zoloft", split=Split.DEVELOPMENT):
    reviews = [Review(study=study, text=text, drug=drug).identify() for text in texts]
    for review in reviews:
        review.split = split
    return Review.objects.bulk_create(reviews)


def enqueue_for_coding(manager, reviews):
    queue(manager, Batch(name=f"From {reviews[0].pk}", coders=1), [review.pk for review in reviews])


def make_gold(manager, coder, reviews, labels):
    Study.objects.filter(pk=manager.study_id).update(policy=Policy.SINGLE)
    manager.study.refresh_from_db()
    enqueue_for_coding(manager, reviews)
    version = manager.study.scheme_version
    record(
        [
            Coding(
                review=review, coder=coder, clauses=clauses_of(review.text, labels), scheme_version=version
            )
            for review in reviews
        ]
    )


def digest(manager):
    ask_for_figures(manager)
    run_pending(manager.study)
    assert not manager.study.jobs.exclude(state="done").exists()


@pytest.fixture
def get(manager, client_of):
    client = client_of(manager)

    def page(name, *arguments, **query):
        drug = {} if name == "patients" else {"drug": "sertraline"}
        return client.get(reverse(name, args=[manager.study_id, *arguments]), drug | query)

    page.client = client
    return page


def table(get, name, **query):
    text = b"".join(get("patients_csv", name, **query).streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def counts(get, name, **query):
    rows = [list(row.values()) for row in table(get, name, **query)]
    return {(row[1], row[2]): int(row[3]) for row in rows if row[3] != "0"}


def test_the_first_visit_starts_the_reading(study, get):
    assert "No reviews yet" in get("patients").text
    add(study, ZOLOFT)
    assert "on their way" in get("patients").text
    assert "Reading the reviews" in get("patients_progress").text
    run_pending(study)
    assert get("patients_progress")["HX-Refresh"]
    page = get("patients").text
    assert "Zoloft" in page and "not incidence rates" in page and "has not been measured" in page
    assert not study.jobs.filter(state="queued").exists()


def test_a_scheme_without_aspect_and_polarity_is_told_so(manager, study, get):
    study.scheme_versions.create(number=2, definition=KHOO.to_json(), author=manager)
    add(study, ZOLOFT)
    assert "does not code aspect and polarity" in get("patients").text
    assert not study.digests.exists()


def test_an_update_scores_only_what_is_new_until_the_rules_change(manager, study, get, monkeypatch):
    add(study, ZOLOFT)
    digest(manager)
    before, scored, score = counts(get, "side-effects"), [], RuleScorer.score
    monkeypatch.setattr(
        RuleScorer,
        "score",
        lambda self, tree, *a, **k: scored.append(tree.text) or score(self, tree, *a, **k),
    )
    add(study, ["It is a white pill."])
    digest(manager)
    assert scored == ["It is a white pill."]
    assert counts(get, "side-effects") == before
    versions.add_to_draft(manager, [Term("white", -1)])
    versions.publish(manager, "White is bad")
    digest(manager)
    assert set(ZOLOFT) <= set(scored)


def test_a_name_is_listed_once_whatever_its_case(manager, study):
    add(study, ZOLOFT[:4], "zoloft")
    add(study, ZOLOFT[4:], "ZOLOFT")
    digest(manager)
    assert [(drug.title, drug.names) for drug in latest(study).drugs.all()] == [("Zoloft", ["zoloft"])]


def test_misspellings_are_merged_and_denials_kept_apart(manager, study, get):
    add(study, ZOLOFT)
    digest(manager)
    assert counts(get, "side-effects") == {
        ("Nausea", "Reported"): 2,
        ("Nausea", "Said not to happen"): 1,
        ("Diarrhea", "Reported"): 2,
    }
    assert counts(get, "benefits") == {("Relief of depression", "Reported"): 2}


def test_effects_that_the_label_lacks_are_listed(manager, study, get):
    add(study, ZOLOFT)
    for name in ("names.tsv", "se.tsv"):
        load_file(manager, source(FILES[name], name))
    digest(manager)
    labels = {row["side effect"]: row["label"] for row in table(get, "side-effects")}
    assert labels == {"Nausea": "Not on the label", "Diarrhea": "On the label"}
    assert {row["side effect"] for row in table(get, "unlisted")} == {"Nausea"}


@pytest.mark.parametrize("per_step", [2, 300])
def test_a_text_under_brand_and_generic_counts_once_and_by_its_gold(
    per_step, manager, study, cai, get, monkeypatch
):
    monkeypatch.setattr(jobs, "READ_PER_STEP", per_step)
    add(study, ZOLOFT)
    copies = add(study, ZOLOFT, "Sertraline")
    make_gold(manager, cai, copies[:1], "cost neutral")
    digest(manager)
    assert DrugDigest.objects.get().reviews == 6
    assert counts(get, "opinions")["Cost", "Neutral"] == 1


def test_few_reviews_give_no_figures(manager, study, cai, get):
    make_gold(manager, cai, add(study, ZOLOFT)[:1], "cost neutral")
    add(study, ZOLOFT[:4], "Rarex")
    digest(manager)
    assert "Rarex" not in get("patients").text
    for query in ({"drug": "rarex"}, {"with": "rarex"}, {"source": "gold"}, {"source": "scorer"}):
        for response in (get("patients_drug", **query), get("patients_csv", "opinions", **query)):
            assert "too few reviews" in response.text


def test_gold_and_scorer_can_be_seen_apart_with_the_scorers_accuracy(manager, study, cai, get):
    add(study, ZOLOFT)
    make_gold(manager, cai, add(study, [f"It costs {n} dollars." for n in range(5)]), "cost negative")
    digest(manager)
    assert counts(get, "opinions", source="gold") == {("All aspects", "Negative"): 5, ("Cost", "Negative"): 5}
    assert ("Cost", "Negative") not in counts(get, "opinions", source="scorer")
    assert "of 5 clauses, on development gold only" in get("patients_drug").text
    make_gold(manager, cai, add(study, ["It works well."], split=Split.TEST), "effectiveness positive")
    evaluate(manager, Split.TEST, ["rules"])
    run_pending(study)
    page = get("patients_drug").text
    assert "polarity in 100% of 1 clause" in page and "test evaluation 1" in page
    assert "reviews were added and gold changed" in page


def test_a_list_never_stops_a_manager_coding_unasked(manager, study, cai, get):
    reviews = add(study, ZOLOFT)
    make_gold(manager, cai, reviews[:1], "side_effects negative")
    digest(manager)
    response = get("patients_clauses", topic="harm:nausea")
    assert ZOLOFT[0] in response.text and ZOLOFT[1] not in response.text
    assert "1 review that you might yet code" in response.text
    assert [each.text_key for each in manager.exposures.all()] == [reviews[0].text_key]
    asked = get.client.post(response.wsgi_request.get_full_path(), {"uncoded": "yes"}, follow=True)
    assert ZOLOFT[1] in asked.text
    assert manager.exposures.count() == 2


def test_a_test_text_is_left_out_once_any_copy_is_queued(manager, study, get):
    add(study, ZOLOFT, split=Split.TEST)
    digest(manager)
    enqueue_for_coding(manager, add(study, ZOLOFT[:1], "Another", Split.TEST))
    page = get.client.post(
        get("patients_clauses").wsgi_request.get_full_path(), {"uncoded": "yes"}, follow=True
    )
    assert ZOLOFT[0] not in page.text and ZOLOFT[1] in page.text
    assert "1 test review" in page.text


def test_every_count_of_two_drugs_opens_as_many(manager, study, get):
    add(study, ZOLOFT)
    add(study, ZOLOFT[1:], "<b>Calm\x0bex</b>")
    digest(manager)
    other = {"with": DrugDigest.objects.exclude(generic="sertraline").get().generic}
    page = get("patients_drug", **other).text
    links = re.findall(r'href="([^"]+)" title="(\d+) of \d+ (clause|review)s"', page)
    assert len(links) > 8 and "<b>Calm" not in page
    for address, count, unit in links:
        found = get.client.get(html.unescape(address)).context
        assert getattr(found["sums"], f"{unit}s") == int(count)
        assert found["left_out"] == {"to_code": found["sums"].reviews}
    picture = " ".join(
        ElementTree.fromstring(get("patients_svg", "side-effects", **other).content).itertext()
    )
    assert all(words in picture for words in ("<b>Calmex</b>", "Nausea", "not incidence rates", "the scorer"))


def test_an_erased_review_leaves_the_figures_at_once(manager, study, get):
    reviews, (alone,) = add(study, ZOLOFT), add(study, ["It is fine."], "Rarex")
    digest(manager)
    erase(manager, reviews[2].pk)
    erase(manager, alone.pk)
    assert [(drug.generic, drug.reviews) for drug in DrugDigest.objects.all()] == [("sertraline", 5)]
    assert ("Diarrhea", "Reported") not in counts(get, "side-effects")


def test_old_figures_serve_until_new_ones_replace_them(manager, study, get):
    add(study, ZOLOFT)
    digest(manager)
    add(study, ["It is cheap."])
    get.client.post(reverse("update_patients", args=[study.pk]))
    assert get("patients_drug").context["drugs"][0].reviews == 6
    run_pending(study)
    assert study.digests.get() == latest(study)
    assert ReviewDigest.objects.count() == get("patients_drug").context["drugs"][0].reviews == 7


def test_a_doctors_term_comes_with_the_patients_words(manager, study, get):
    add(study, [*ZOLOFT, "It gave me a dry mouth.", "The worst side effect is dry mouth."])
    digest(manager)
    assert "Xerostomia <small>“dry mouth”" in get("patients_drug").text
