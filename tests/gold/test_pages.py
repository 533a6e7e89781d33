import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.coding.blindness import expose_to_scorer
from annotation.coding.claims import claim
from annotation.gold import queue
from annotation.gold.deciding import reopen
from annotation.models import Policy, Role
from tests.gold.making import OTHER_READING, READING, UNSPLIT, coded, configure, decide
from tests.making import MIXED, add_member, clauses_of, code


@pytest.fixture
def get(client_of, study):
    def page(member, name, *arguments, **query):
        return client_of(member).get(reverse(name, args=[study.pk, *arguments]), query)

    return page


def listed(response):
    return [int(pk) for pk in re.findall(r'href="[^"]*/adjudication/(\d+)/', response.text)]


def test_the_queue_is_filtered_by_kind_label_and_coder(manager, adjudicator, cai, cleo, cora, disputed, get):
    split = coded(manager, {cai: READING, cora: UNSPLIT})
    cost = clauses_of(MIXED, "cost positive", "side_effects negative")
    cost[0]["meta"] = {"unsure": True}
    aspect = coded(manager, {cleo: READING, cora: cost})

    def found(**filters):
        return listed(get(adjudicator, "adjudication", **filters))

    assert found() == [disputed.pk, split.pk, aspect.pk]
    assert found(kind="boundaries") == [split.pk]
    assert found(kind="question:polarity") == [disputed.pk]
    assert found(kind="flagged") == found(label="label:aspect:cost") == [aspect.pk]
    assert found(label="label:polarity:negative") == [disputed.pk, split.pk]
    assert found(label="label:polarity:negative", names="on", coder=cora.pk) == [split.pk]
    assert "No dispute matches" in get(adjudicator, "adjudication", kind="reopened").text
    assert f"/{split.pk}/?kind=boundaries" in get(adjudicator, "adjudicate_next", kind="boundaries").url


def test_two_adjudicators_are_led_to_different_reviews(manager, adjudicator, cai, cleo, disputed, get):
    second = coded(manager, {cai: READING, cleo: UNSPLIT})
    get(adjudicator, "adjudicate", disputed.pk)
    assert queue.following(manager, queue.Filters()) == second.pk
    assert queue.following(adjudicator, queue.Filters()) == disputed.pk
    assert "Another adjudicator opened" in get(manager, "adjudicate", disputed.pk).text


def test_an_empty_queue_says_why(manager, cai, get):
    assert "Nothing to adjudicate" in get(manager, "adjudication").text
    review = coded(manager, {manager: READING, cai: OTHER_READING})
    page = get(manager, "adjudication").text
    assert "but you coded it" in page and "Make it a consensus study" in page
    assert get(manager, "adjudicate", review.pk).status_code == 403


def test_an_adjudicator_sees_no_name_rating_column_or_score(manager, adjudicator, get):
    coders = [add_member(manager.study, name) for name in ("quentin", "xanthe")]
    telling = [READING[0] | {"meta": {"by": "quentin", "score": 0.8125}}, READING[1]]
    fields = {"rating": 7.375, "extra": {"age": "nonagenarian"}, "source_id": "row-5150"}
    review = coded(manager, dict(zip(coders, [telling, OTHER_READING], strict=True)), **fields)

    def check(*pages):
        for page in pages:
            assert "groggy" in page.text
            assert not re.search(r"quentin|xanthe|7\.375|nonagenarian|row-5150|0\.8125", page.text)
        assert "xanthe" in get(adjudicator, "adjudicate", review.pk, names="on").text

    check(get(adjudicator, "adjudication"), get(adjudicator, "adjudicate", review.pk))
    decide(adjudicator, review, READING)
    check(get(adjudicator, "decisions"), get(adjudicator, "adjudicate", review.pk))
    expose_to_scorer(manager, [review])
    reopen(manager, review.pk, "The scorer says 0.8125")
    check(get(adjudicator, "adjudicate", review.pk))
    decide(adjudicator, review, READING)
    check(get(adjudicator, "adjudicate", review.pk))


def test_coder_a_is_not_always_the_same_person(manager, adjudicator, cai, cleo, get):
    reviews = [coded(manager, {cai: READING, cleo: OTHER_READING}) for _ in range(24)]
    setups = [get(adjudicator, "adjudicate", each.pk, names="on").context["setup"] for each in reviews]
    assert {setup["authors"][0] for setup in setups} == {"cai", "cleo"}


@pytest.mark.parametrize("by_label", [False, True])
def test_whoever_is_shown_labels_is_not_asked_to_code(manager, adjudicator, cai, cleo, get, by_label):
    configure(manager, policy=Policy.TIE_BREAK)
    review = coded(manager, {cai: READING, cleo: OTHER_READING})
    get(adjudicator, "adjudication", ties="on")
    assert [each.review for each in claim(adjudicator)] == [review]
    if by_label:
        get(adjudicator, "adjudication", ties="on", label="label:polarity:neutral")
    else:
        get(adjudicator, "adjudicate", review.pk)
    assert claim(adjudicator) == []


def test_codings_are_not_shown_before_they_are_all_in(manager, adjudicator, cai, get):
    response = get(adjudicator, "adjudicate", coded(manager, {cai: READING}).pk)
    assert (response.status_code, adjudicator.exposures.count()) == (400, 0)


def test_the_pages_are_closed_to_coders_and_outsiders(adjudicator, cora, outsider, disputed, get, client_of):
    pages = [
        ["adjudication"],
        ["decisions"],
        ["stale_decisions"],
        ["study_settings"],
        ["adjudicate", disputed.pk],
    ]
    for page in pages:
        assert [get(member, *page).status_code for member in (cora, outsider)] == [403, 404]
    assert get(adjudicator, "study_settings").status_code == 403
    through_own_study = reverse("adjudicate", args=[outsider.study_id, disputed.pk])
    assert client_of(outsider).get(through_own_study).status_code == 404


def test_stale_decisions_are_listed_apart(manager, adjudicator, cai, cleo, disputed, get):
    agreed = coded(manager, {cai: READING, cleo: READING})
    decide(adjudicator, disputed, READING)
    code(cai, disputed, OTHER_READING)
    assert listed(get(adjudicator, "decisions")) == [disputed.pk, agreed.pk]
    assert listed(get(adjudicator, "decisions", method="unanimous")) == [agreed.pk]
    assert listed(get(adjudicator, "stale_decisions")) == [disputed.pk]
    cai.role = Role.ADJUDICATOR
    cai.save()
    assert listed(get(cai, "decisions")) == []


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", json.dumps({"clauses": 1, "seen": ""}), "[" * 9999])
def test_an_unreadable_decision_is_refused(adjudicator, disputed, client_of, body):
    address = reverse("decide", args=[disputed.study_id, disputed.pk])
    response = client_of(adjudicator).post(
        address, body, "text/plain", headers={"Accept": "application/json"}
    )
    assert (response.status_code, list(response.json())) == (400, ["error"])


@pytest.mark.parametrize(("name", "second"), [("adjudication", OTHER_READING), ("decisions", READING)])
def test_a_long_list_takes_no_more_queries(manager, adjudicator, cai, cleo, client_of, name, second):
    client, counts = client_of(adjudicator), []
    for reviews in (2, 45):
        for _ in range(reviews):
            coded(manager, {cai: READING, cleo: second})
        with CaptureQueriesContext(connection) as queries:
            assert listed(client.get(reverse(name, args=[manager.study_id]), {"page": 999}))
        counts.append(len(queries))
    assert counts[0] == counts[1]
