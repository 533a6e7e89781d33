import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.erasure.actions import erase
from annotation.errors import Forbidden, Refusal
from annotation.jobs.running import run_pending
from annotation.signals import reviews_added
from scoring.facts import actions, mining
from scoring.facts.labels import label_of
from scoring.models.facts import DrugFact, FactMining
from scoring.preparation import prepare_reviews
from scoring.proposals.storing import proposals_in
from tests.facts.making import EFFECTS, FILES, NAMES, source
from tests.making import add_review

PAGES = ["facts", "fact_list", "fact_patterns", "ambiguous_concepts", "fact_methods"]


def test_a_label_says_whether_it_lists_an_effect(mined, study):
    label = label_of(study, "Zoloft")
    assert [label.lists(name) for name in ("Diarrhea", "Weight gain", "Headache")] == [True, True, False]
    assert label.is_for("Depression") and not label.is_for("Weight gain")
    assert label_of(study, "sertraline") == label
    assert label_of(study, "Calmora") is None


def test_labels_follow_the_files_and_the_reviews(mined, manager, study):
    add_review(manager, drug="Ambien")
    reviews_added.send(type(study), study=study)
    actions.remove_file(manager, study.drug_files.get(name="se.tsv").pk)
    run_pending(study)
    generics = dict(study.drugs.values_list("name", "generic"))
    assert generics == {"Zoloft": "sertraline", "Adipex-P": "phentermine", "Ambien": "zolpidem"}
    assert label_of(study, "Zoloft") is None
    assert label_of(study, "Ambien").lists("Nausea")
    assert not DrugFact.objects.filter(basis="se.tsv").exists()


def test_a_file_is_loaded_once_and_only_by_a_manager(manager, cai):
    actions.load_file(manager, source(NAMES, "first.tsv"))
    with pytest.raises(Refusal, match="loaded already, as “first"):
        actions.load_file(manager, source(NAMES, "second.tsv"))
    with pytest.raises(Forbidden):
        actions.load_file(cai, source(EFFECTS))


def test_mining_reads_development_reviews_only_and_is_safe_to_repeat(mined, manager, study):
    facts = DrugFact.objects.filter(base="reviews").values_list("drug", "entity", "sign", "support")
    expected = {
        ("phentermine", "weight", 1, 8),
        ("sertraline", "weight", -1, 8),
        ("sertraline", "nausea", 1, 1),
    }
    assert set(facts) == expected
    actions.mine(manager)
    run_pending(study)
    assert sorted(facts.all()) == sorted(expected)
    assert {method["recall"]["n"] for method in FactMining.objects.get().results["methods"]} == {1}
    assert "Less weight is negative for depression" in [
        each.title for each in proposals_in(study.mined.get(miner="facts"))
    ]


def test_a_text_that_is_listed_under_two_names_is_mined_once(reviews, manager, study):
    prepare_reviews([add_review(manager, reviews[0].text, drug="Phentermine", condition="Obesity")])
    actions.mine(manager)
    run_pending(study)
    assert DrugFact.objects.get(drug="phentermine").support == 8


def test_a_large_study_is_sampled(reviews, manager, study, monkeypatch):
    monkeypatch.setattr(mining, "MOST_REVIEWS", 5)
    actions.mine(manager)
    run_pending(study)
    assert FactMining.objects.get().reviews == 5


def test_erasing_a_review_removes_what_was_mined_from_it(mined, manager, study):
    review = add_review(manager, "It decreased my vision.", drug="Rarex", rating=1, rating_scale=10)
    prepare_reviews([review])
    actions.mine(manager)
    run_pending(study)
    assert DrugFact.objects.filter(drug="rarex").exists()
    erase(manager, review.pk)
    assert not DrugFact.objects.filter(drug="rarex").exists()
    assert not study.drugs.filter(name="Rarex").exists()
    run_pending(study)
    assert DrugFact.objects.filter(base="reviews").count() == 3


def test_seeing_the_evidence_rules_out_coding_it(mined, manager, study, client_of):
    fact = DrugFact.objects.get(base="reviews", drug="phentermine")
    assert "I lost weight by day 0." in client_of(manager).get(reverse("fact", args=[study.pk, fact.pk])).text
    assert manager.exposures.count() == len(fact.places) == 5


def test_another_study_sees_none_of_it(mined, outsider, client_of):
    url = reverse("fact", args=[outsider.study_id, DrugFact.objects.first().pk])
    assert client_of(outsider).get(url).status_code == 404


def test_facts_are_found_by_brand_and_from_their_pattern(mined, manager, study, client_of):
    def found(**query):
        page = client_of(manager).get(reverse("fact_list", args=[study.pk]), {"base": "labels"} | query)
        return {(fact.drug, fact.entity) for fact, _ in page.context["rows"]}

    assert found(q="ADIPEX") == {("phentermine", "weight"), ("phentermine", "xerostomia")}
    assert found(change="more", type="body measure") == {("sertraline", "weight")}


@pytest.mark.parametrize("name", PAGES)
def test_an_empty_page_says_what_to_do(name, manager, study, client_of):
    assert (
        "Mine the reviews" in (text := client_of(manager).get(reverse(name, args=[study.pk])).text)
        or "Go to sources" in text
    )


def test_from_loading_files_to_a_settled_concept(reviews, manager, study, page_of):
    def assert_accessible():
        result = Axe().run(page)
        assert not result.violations_count, result.generate_report()

    page = page_of(manager)
    page.goto(reverse("facts", args=[study.pk]))
    files = FILES | {"notes.csv": "a,b\n1,2\n"}
    page.get_by_label("Files, as you downloaded them").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    )
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_text("“notes.csv” was not loaded")).to_be_visible()
    page.get_by_role("button", name="Mine the reviews").click()
    expect(page.get_by_text("Mining drug facts.")).to_be_visible()
    run_pending(study)
    expect(page.get_by_role("button", name="Mine again")).to_be_enabled()
    assert_accessible()

    page.get_by_role("link", name="Ambiguous concepts").click()
    page.get_by_role("link", name="Less weight").click()
    expect(page.locator("section", has_text="Obesity").locator(".row .chip")).to_contain_text("Positive")
    assert_accessible()

    page.get_by_role("link", name="Methods").click()
    page.get_by_label("Labels first").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Chosen")).to_contain_text("Labels first")
    assert_accessible()
