import pytest

from annotation.models import Role
from tests.api.calling import Api
from tests.making import MIXED, add_member, add_review, clauses_of, code

SECRETS = ("7.25", "Springfield", "negative")
CODED = clauses_of(MIXED, "effectiveness negative", "side_effects negative")


@pytest.fixture
def review(manager, cleo):
    """One coder has coded it, and it needs another."""
    review = add_review(manager, rating=7.25, rating_scale=10, extra={"town": "Springfield"})
    code(cleo, review, CODED)
    return review


def gives_nothing_away(*answers):
    return not any(secret in str(answers) for secret in SECRETS)


def test_a_coder_gets_no_rating_other_column_or_other_coding(review, cai):
    coder = Api(cai)
    answer = coder.post("tasks/next/")
    coder.post(f"tasks/{answer['task']['id']}/submit/", {"clauses": clauses_of(MIXED)})
    assert answer["task"]["review"]["text"] == review.text
    assert gives_nothing_away(answer, coder.get("tasks/"), coder.get(""))


def test_a_manager_who_could_code_it_sees_no_labels_and_still_can(api, review):
    details = api.get(f"reviews/{review.pk}/")
    assert details["hidden"]
    assert gives_nothing_away(details | {"key": ""}, api.get("reviews/"), api.get("agreement/")["reviews"])
    assert api.post("tasks/next/")["task"]


def test_a_manager_who_looks_is_not_given_it(api, review):
    details = api.post(f"reviews/{review.pk}/reveal/")
    assert (details["rating"], details["work"][0]["clauses"]) == (7.25, CODED)
    assert api.post("tasks/next/")["task"] is None


def test_a_manager_who_exports_codings_is_not_given_them(api, review):
    api.post("exports/", {"what": "codings"})
    assert api.post("tasks/next/")["task"] is None


def test_an_adjudicator_sees_no_coding_until_all_are_in(adjudicator, review):
    assert gives_nothing_away(Api(adjudicator).get(f"adjudication/{review.pk}/", status=422))


def test_an_adjudicator_sees_no_rating_and_names_only_on_request(adjudicator, review, cai):
    code(cai, review, clauses_of(MIXED))
    ada = Api(adjudicator)
    assert gives_nothing_away(ada.get("disputes/"))
    assert not adjudicator.exposures.exists()
    case = str(ada.get(f"adjudication/{review.pk}/"))
    assert not any(secret in case for secret in ("7.25", "Springfield", "cleo"))
    assert adjudicator.exposures.exists()
    assert sorted(ada.get(f"adjudication/{review.pk}/", names="true")["authors"]) == ["cai", "cleo"]


def test_to_be_listed_under_a_label_is_to_be_shown_it(adjudicator, review, cai):
    code(cai, review, clauses_of(MIXED))
    assert Api(adjudicator).get("disputes/", label="label:polarity:negative")["results"]
    assert adjudicator.exposures.exists()


def test_nobody_adjudicates_their_own_coding(study, review):
    both = add_member(study, "bo", Role.ADJUDICATOR)
    code(both, review, clauses_of(MIXED))
    bo = Api(both)
    assert not bo.get("disputes/")["results"]
    bo.get(f"adjudication/{review.pk}/", status=403)
    bo.post(f"adjudication/{review.pk}/decide/", {"clauses": CODED, "seen": ""}, status=403)


def test_nobody_submits_for_another(review, cai, cleo):
    task = Api(cai).post("tasks/next/")["task"]
    Api(cleo).post(f"tasks/{task['id']}/submit/", {"clauses": CODED}, status=404)
