import re
from html import unescape
from itertools import product

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation import presets
from annotation.models import Batch
from annotation.scheme import Label, Question, Scheme
from tests.making import add_member, add_review, clauses_of, code

PAGES = [
    "agreement",
    *(f"agreement_{page}" for page in ("labels", "clauses", "boundaries", "coders", "trends", "report")),
]


def text(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def counts(response):
    return {
        (row.value, column.value): n
        for row, cells in response.context["matrix"]
        for column, n, _ in cells
        if n
    }


def use_scheme(manager, *questions):
    study = manager.study
    study.scheme_version = study.scheme_versions.create(
        number=study.scheme_version.number + 1, definition=Scheme(questions).to_json(), author=manager
    )


@pytest.mark.parametrize("page", [*PAGES, "agreement_matrix"])
def test_coders_and_outsiders_cannot_reach_agreement(get, double_code, cai, outsider, page):
    double_code("+-")
    assert [get(page, member=each).status_code for each in (cai, outsider)] == [403, 404]


@pytest.mark.parametrize("page", PAGES)
def test_with_no_shared_review_there_is_no_overlap_and_no_number(get, double_code, page):
    double_code("+")
    assert "No overlap" in text(get(page))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_copes_when_no_clause_is_identical(get, manager, cai, cleo, page):
    review = add_review(manager, "Helped but made me dizzy")
    code(cai, review, clauses_of("Helped |but made me dizzy"))
    code(cleo, review, clauses_of(review.text))
    assert "nan" not in text(get(page)).lower().split()


def test_a_lone_split_is_counted_and_shown(get, manager, cai, cleo):
    review = add_review(manager, "Cheap. Helped but made me dizzy")
    code(cai, review, clauses_of("Cheap. |Helped |but made me dizzy"))
    code(cleo, review, clauses_of("Cheap. |Helped but made me dizzy"))
    assert "3 clauses that only one coder has" in text(get("agreement"))
    assert [passage.words for passage in get("agreement_boundaries").context["passages"]] == [
        "Helped but made me dizzy"
    ]
    assert manager.exposures.count() == 1


def test_the_summary_explains_undefined_and_paradoxical_figures(get, double_code):
    double_code(*["++"] * 19, "+-")
    shown = text(get("agreement"))
    assert re.search(r"Aspect Undefined Krippendorff's α, nominal Only one label was used .* 100.0% ", shown)
    assert re.search(r"Polarity Low 0.000 .* Same label 95.0% .* one label is so common", shown)


def test_the_summary_warns_when_suggestions_or_unmatched_text_flatter_it(
    get, manager, double_code, cai, cleo
):
    double_code(*["++", "--"] * 10)
    double_code("+-", "-+", "+-", batch=Batch(name="Plain", unassisted_percent=100))
    marked = "Slow, " * 60 + "|but sure."
    review = add_review(manager, marked)
    code(cai, review, clauses_of(marked))
    code(cleo, review, clauses_of(review.text))
    shown = text(get("agreement"))
    assert "Without suggestions, α is only −0.667" in shown
    assert re.search(r"rests on only the 3\d% of the text", shown)


def test_a_cell_opens_its_clauses_and_records_only_those_as_seen(get, double_code, adjudicator):
    reviews = double_code("+-", "+-", "-+", "00")
    assert counts(get("agreement_labels", question="polarity", member=adjudicator)) == {
        ("positive", "negative"): 2, ("negative", "positive"): 1, ("neutral", "neutral"): 1,
    }  # fmt: skip
    assert not adjudicator.exposures.exists()

    cell = get(
        "agreement_clauses", question="polarity", row="positive", column="negative", member=adjudicator
    )
    assert [passage.words for passage in cell.context["passages"]] == ["Review 0.", "Review 1."]
    assert {each.text_key for each in adjudicator.exposures.all()} == {each.text_key for each in reviews[:2]}


def test_three_coders_are_pooled_or_taken_a_pair_at_a_time(get, study, double_code, cai, cleo):
    dan = add_member(study, "dan")
    double_code("+-", "++")
    double_code("-+", coders=(cai, dan))
    assert counts(get("agreement_labels", question="polarity"))["positive", "negative"] == 2
    assert counts(get("agreement_labels", question="polarity", pair=f"{cai.pk}-{dan.pk}")) == {
        ("negative", "positive"): 1
    }
    heat_map = dict(get("agreement_coders", question="polarity").context["heat_map"])
    assert [cell and cell.figure.n for _, cell in heat_map[cleo]] == [2, None, 0]
    assert "No overlap" in text(get("agreement_coders", boundaries=""))


def test_polarity_is_broken_down_by_aspect(get, manager, cai, cleo):
    marked = "Cheap. |Sick. |Daily."
    review = add_review(manager, marked)
    code(cai, review, clauses_of(marked, "cost positive", "side_effects negative", "dosage neutral"))
    code(cleo, review, clauses_of(marked, "cost positive", "side_effects neutral", "overall neutral"))
    [(_, rows)] = get("agreement_labels", question="polarity").context["within"]
    assert {label.value: figures["percent"].value for label, figures in rows} == {
        "side_effects": 0,
        "cost": 1,
    }


def test_each_coder_is_compared_with_gold_and_disputes_are_owned_up_to(get, double_code, cai, cleo):
    double_code("++", "--", "+-")
    page = get("agreement_coders", question="polarity")
    assert [(coder, each.reviews) for coder, each in page.context["against_gold"]] == [(cai, 2), (cleo, 2)]
    assert "1 review awaiting adjudication" in text(page)


def test_drift_and_a_new_codebook_show_as_a_fall(get, manager, double_code):
    double_code(*["++", "--"] * 10)
    use_scheme(manager, *presets.DEFAULT.questions)
    double_code(*["++", "--", "+-", "-+"] * 5)
    found = get("agreement_trends").context
    for groups in (found["periods"], found["versions"], found["batches"]):
        assert [round(group.figures[1].value, 1) for group in groups] == [1, 0]
    assert [group.title for group in found["versions"]] == ["Version 1", "Version 2"]


def test_several_choices_and_a_question_added_later(get, manager, double_code, cai, cleo):
    double_code("++")
    topics = Question("topics", "Topics", (Label("a", "A"), Label("b", "B")), "several")
    use_scheme(manager, *presets.DEFAULT.questions, topics)
    review = add_review(manager, "Rash.")
    for coder, chosen in [(cai, ["a"]), (cleo, ["a", "b"])]:
        code(coder, review, [clause | {"topics": chosen} for clause in clauses_of(review.text)])

    assert counts(get("agreement_labels", question="topics")) == {("a", "a"): 1, ("", "b"): 1}
    assert "Rash." in text(get("agreement_clauses", question="topics", row="", column="b"))
    assert "a; b" in get("agreement_matrix", question="topics").text
    assert all("Topics" in text(get(page)) for page in ("agreement", "agreement_coders", "agreement_report"))


@pytest.mark.parametrize("query", [{"question": "mood"}, {"row": "odd"}, {"pair": "1-1"}])
def test_a_stale_address_is_not_found(get, double_code, query):
    double_code("++")
    assert get("agreement_clauses", **query).status_code == 404


def test_in_a_browser_the_summary_leads_to_the_disputes_and_every_page_is_accessible(
    page_of, manager, double_code
):
    double_code(*["++", "--", "00"] * 12, "+-", "-+", "+-", "0+", batch=Batch(name="<b>Pilot</b>"))
    for theme in ("light", "dark"):
        page = page_of(manager, color_scheme=theme)
        page.goto(reverse("agreement", args=[manager.study_id]))
        page.get_by_role("link", name="Most confused: Negative and Positive").click()
        expect(page.locator(".passage")).to_have_count(3)
        for name in PAGES:
            page.goto(reverse(name, args=[manager.study_id]) + "?question=polarity")
            assert [each["id"] for each in Axe().run(page).response["violations"]] == [], name


def test_the_boundaries_page_has_the_same_figures_as_the_summary(get, manager, cai, cleo):
    for marked in ("Cheap. |Helped |but made me dizzy", "Slow. |Sure. |Safe too."):
        review = add_review(manager, marked)
        code(cai, review, clauses_of(marked))
        code(cleo, review, clauses_of(marked.replace("|but", "but")))
    page = get("agreement_boundaries")
    assert "Boundary F1 0.857 4 boundaries 95% interval 0.667 to 1.000" in text(page)
    summary = get("agreement").context["report"]["boundaries"]
    assert [line.estimate for line in page.context["lines"]] == list(summary.values())


@pytest.mark.parametrize("page", [page for page in PAGES if page != "agreement_clauses"])
@pytest.mark.parametrize("locked", [False, True])
def test_undefined_always_has_its_reason_beside_it(get, double_code, page, locked):
    double_code("++", "++", batch=Batch(name="Same", boundaries_locked=locked))
    boundaries = "boundaries were locked" if locked else "nobody split a review"
    shown = text(get(page)).lower()
    explained = re.findall(f"undefined .{{0,30}}?(?:only one label|always or never|{boundaries})", shown)
    assert len(explained) == shown.count("undefined") > 0


def test_a_study_of_sentences_is_not_compared_with_and_without_suggestions(get, manager, cai, cleo):
    manager.study.scheme_version.definition = presets.KHOO.to_json()
    manager.study.scheme_version.save()
    [question] = presets.KHOO.questions
    reviews = [add_review(manager, marked) for marked in ("Rash.", "Cured.")]
    manager.study.reviews.filter(pk=reviews[0].pk).update(assisted=True)  # begun before the unit changed
    for review, coder in product(reviews, (cai, cleo)):
        code(coder, review, [{"start": 0, "end": len(review.text), question.name: question.values[:1]}])
    for page in (get("agreement"), get("agreement_report"), get("agreement_download", "md")):
        assert "suggest" not in text(page).lower()
    assert "Coders started from automatically split sentences." in text(page)


def test_a_question_added_late_gets_no_verdict_from_the_reviews_before_it(
    get, manager, double_code, cai, cleo
):
    double_code(*["++", "--"] * 10)
    use_scheme(
        manager, *presets.DEFAULT.questions, Question("own", "Own", (Label("a", "A"), Label("b", "B")))
    )
    for value in "ab":
        review = add_review(manager, f"Rash {value}.")
        for coder in (cai, cleo):
            code(coder, review, [clause | {"own": value} for clause in clauses_of(review.text)])
    assert re.search(r"Polarity Reliable 1.000 .* Own Too early to tell 1.000", text(get("agreement")))
    assert re.search(r"For polarity, [^;]*; n = 22\. For own, [^;]*; n = 2\.", text(get("agreement_report")))
