"""A coder sees a review's text, drug and condition, and their own work. Nothing else."""

import pytest
from django.urls import reverse

from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.models import Assignment, Batch, Coding, Study
from tests.making import MIXED, add_member, add_review, add_reviews, clauses_of, code

CLEOS = clauses_of(MIXED, "cost positive", "cost positive")


def test_no_page_or_answer_holds_a_rating_another_column_or_others_work(manager, cai, cleo, caller_of):
    hidden = {"rating": 7.3125, "rating_scale": 10, "extra": {"age": "Sixtyish"}, "source_id": "Row-xq"}
    review = add_review(manager, source="panel-file.csv", **hidden)
    code(cleo, review, [clause | {"meta": {"note": "Her private note"}} for clause in CLEOS])
    caller = caller_of(cai)
    [task] = caller.tasks()
    assert task["clauses"] == review.suggestion.clauses
    assert set(task["review"]) == {"text", "drug", "condition", "sections", "terms", "hints", "locked"}

    responses = [
        caller.client.get(caller.url),
        caller.post("next/"),
        caller.post("examples/"),
        caller.send("draft", task, clauses=task["clauses"]),
        caller.submit(task, clauses_of(MIXED)),
        caller.client.get(reverse("my_codings", args=[cai.study_id])),
        caller.client.get(reverse("revise", args=[cai.study_id, task["id"]])),
    ]
    secrets = [
        "7.3125",
        "Sixtyish",
        "Row-xq",
        "panel-file",
        "private note",
        "cleo",
        '"aspect": "cost"',
        "isputed",
    ]
    for response in responses:
        assert response.status_code == 200
        assert [secret for secret in secrets if secret in response.text] == []


def test_a_coder_cannot_open_or_write_to_the_work_of_another(manager, cai, cleo, outsider, caller_of):
    code(cleo, add_review(manager), CLEOS)
    hers = {"id": Assignment.objects.get().pk, "revision": 1}
    page = reverse("revise", args=[cai.study_id, hers["id"]])
    for member in (cai, manager, outsider):
        assert caller_of(member).client.get(page).status_code == 404
    caller = caller_of(cai)
    for response in [caller.submit(hers, clauses_of(MIXED)), caller.send("draft", hers, clauses=CLEOS)]:
        assert response.json() == {"error": "This review is not one of yours."}
    assert Coding.objects.count() == 1


@pytest.mark.parametrize("unassisted_percent", [0, 100])
def test_two_coders_start_from_the_same_clauses(manager, cai, cleo, caller_of, unassisted_percent):
    add_review(manager, batch=Batch(name="Batch", unassisted_percent=unassisted_percent))
    first = caller_of(cai)
    [his] = first.tasks()
    first.submit(his, CLEOS)
    [hers] = caller_of(cleo).tasks()
    assert hers | {"id": his["id"]} == his


def test_an_unassisted_review_has_plain_sentences_and_no_hints(manager, cai, caller_of):
    review = add_review(manager, batch=Batch(name="Plain", unassisted_percent=100))
    review.suggestion.split_hints = [3]
    review.suggestion.save()
    [task] = caller_of(cai).tasks()
    assert (task["clauses"], task["review"]["hints"]) == ([{"start": 0, "end": 30}], [])


def test_a_hidden_check_looks_like_any_other_review(manager, study, cai, cleo, caller_of):
    gold = add_review(manager, "Helps a lot.")
    for coder in (cleo, add_member(study, "dev")):
        code(coder, gold, clauses_of(gold.text))
    add_reviews(manager, ["Helps a bit."])
    Study.objects.update(check_percent=100)
    caller = caller_of(cai)
    check, work = caller.tasks()
    assert Assignment.objects.get(pk=check["id"]).purpose == Assignment.Purpose.CHECK
    assert check | {"id": work["id"], "review": check["review"] | {"text": "Helps a bit."}} == work
    assert set(caller.submit(check, clauses_of(gold.text)).json()) == {"tasks", "done", "empty", "scheme"}
    assert "Helps a lot." in caller.client.get(reverse("my_codings", args=[study.pk])).text
    assert Assignment.objects.get(pk=check["id"]).marks.count() == 1


def test_someone_who_has_seen_the_labels_is_told_that_their_coding_will_not_count(manager, study, client_of):
    review = add_review(manager)
    address = reverse("revise", args=[study.pk, claim(manager)[0].pk])
    assert "will not count" not in client_of(manager).get(address).text
    expose(manager, [review.text_key])
    assert "will not count" in client_of(manager).get(address).text
