from django.urls import reverse

from tests.making import add_reviews, clauses_of, code


def agree(review, *coders):
    for coder in coders:
        code(coder, review, clauses_of(review.text))


def gold_form(response):
    shown = response.context["files"][0]
    return {"what": "gold", "format": "jsonl", "rows": shown["rows"], "until": shown["until"]}


def test_the_file_has_as_many_rows_as_the_screen_said(manager, study, cai, cleo, client_of):
    first, second, third = add_reviews(manager, ["Good.", "Bad.", "Dear."])
    agree(first, cai, cleo)
    agree(third, cai)
    code(cleo, third, clauses_of("Dear.", "cost negative"))
    client = client_of(manager)
    page = client.get(reverse("export", args=[study.pk]))
    assert "1 gold review<" in page.text
    assert "1 coded review still awaits" in page.text

    agree(second, cai, cleo)
    response = client.post(reverse("export_file", args=[study.pk]), gold_form(page))
    assert response["Content-Disposition"] == 'attachment; filename="sleep-aids-gold.jsonl"'
    assert len(response.getvalue().splitlines()) == 1


def test_gold_that_was_withdrawn_since_the_page_was_shown_is_not_quietly_missing(
    manager, study, cai, cleo, client_of
):
    (review,) = add_reviews(manager, ["Good."])
    agree(review, cai, cleo)
    client = client_of(manager)
    form = gold_form(client.get(reverse("export", args=[study.pk])))
    code(cai, review, clauses_of("Good.", "cost negative"))
    assert "download again" in client.post(reverse("export_file", args=[study.pk]), form, follow=True).text


def test_only_managers_export(study, adjudicator, outsider, client_of):
    form = {"what": "codings", "format": "csv", "rows": 0, "until": 0}
    assert client_of(adjudicator).post(reverse("export_file", args=[study.pk]), form).status_code == 403
    assert client_of(outsider).post(reverse("export_file", args=[study.pk]), form).status_code == 404


def test_a_download_that_would_stop_the_manager_coding_asks_first(manager, study, cai, page_of):
    review, _ = add_reviews(manager, ["Good.", "Bad."])
    agree(review, cai)
    page, questions = page_of(manager), []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.goto(reverse("export", args=[study.pk]))
    page.get_by_role("form", name="Codings").get_by_role("button", name="Download").click()
    assert "labels for 1 review that you could still code" in questions[0]
    assert not manager.exposures.exists()
