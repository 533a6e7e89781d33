import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.coding.claims import claim
from annotation.models import Review
from tests.making import MIXED, add_review, clauses_of, code
from tests.routing.working import ids, numbered, skip, work

READING = clauses_of(MIXED, "effectiveness positive", "side_effects negative")


@pytest.fixture
def found(manager, study, client_of):
    client = client_of(manager)
    return lambda **query: list(client.get(reverse("reviews", args=[study.pk]), query).context["reviews"])


def page_for(client, review):
    return client.get(reverse("review", args=[review.study_id, review.pk]))


def test_the_last_page_of_fifty_thousand_takes_as_many_queries_as_that_of_fifty(manager, study, found):
    def last_page():
        with CaptureQueriesContext(connection) as queries:
            return [review.opening for review in found(page=1000)], len(queries)

    numbered(manager, 50)
    _, few = last_page()
    Review.objects.bulk_create(
        Review(study=study, text=str(number), key=number) for number in range(50, 50_000)
    )
    assert last_page() == ([str(number) for number in range(49_950, 50_000)], few)


def test_search_finds_all_the_words_in_text_drug_or_condition_or_an_id(manager, outsider, found):
    rash = add_review(manager, "A RASH on 100% of my arm.", drug="Calmol", condition="Gout", source_id="r7")
    other = add_review(manager, "No rash.")
    add_review(outsider, "Another study's rash.")
    assert found(q="rash") == [rash, other]
    assert found(q=" calmol  rash gout") == found(q="r7") == found(q="%") == [rash]
    assert found(q="\0") == found(batch="x") == []


def test_filters_by_stage_batch_coder_and_skip(manager, cai, cleo, found):
    (gold,) = numbered(manager, 1)
    work(cai), work(cleo)
    (skipped,) = numbered(manager, 1, start=1)
    skip(claim(cai)[0])
    assert found(stage="gold") == found(coder=cai.pk) == [gold]
    assert found(stage="any_skip") == found(batch=skipped.batch_id) == [skipped]


def test_the_list_gives_away_no_label_or_rating(manager, study, cai, client_of):
    review = add_review(manager, rating=7.5)
    code(cai, review, READING)
    page = client_of(manager).get(reverse("reviews", args=[study.pk])).text
    assert not any(secret in page for secret in ["7.5", "Positive", "Side effects"])
    assert ids(claim(manager)) == {review.pk}


def test_a_manager_who_could_still_code_a_review_is_asked_before_seeing_its_labels(manager, cai, client_of):
    review, client = add_review(manager, rating=7.5, extra={"useful": "1234"}), client_of(manager)
    code(cai, review, READING)
    assert not any(secret in page_for(client, review).text for secret in ["7.5", "1234", "Positive"])
    assert ids(claim(manager)) == {review.pk}

    page = client.post(reverse("review", args=[review.study_id, review.pk]), follow=True).text
    assert all(secret in page for secret in ["7.5", "1234", "Positive"])
    assert claim(manager) == []


def test_a_finished_review_opens_at_once_and_the_look_is_recorded(manager, cai, cleo, client_of):
    review = add_review(manager)
    code(cai, review, READING), code(cleo, review, READING)
    assert "All coders agreed" in page_for(client_of(manager), review).text
    assert manager.exposures.get().text_key == review.text_key


def test_a_finished_review_does_not_give_away_a_copy_that_is_still_queued(manager, cai, cleo, client_of):
    review, _ = add_review(manager), add_review(manager, source_id="copy")
    code(cai, review, READING), code(cleo, review, READING)
    assert "Positive" not in page_for(client_of(manager), review).text


def test_a_review_with_nothing_to_give_away_can_be_read_and_still_coded(manager, client_of):
    review = add_review(manager)
    assert "Show them anyway" not in page_for(client_of(manager), review).text
    assert ids(claim(manager)) == {review.pk}
