"""Every route and method, as everyone. A route that is not listed here fails the first test."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from annotation.models import Member, Role
from annotation.studies.deleting import delete_study
from scoring.trying import scoring
from tests.api.calling import Api, operations, routes
from tests.api.world import furnish
from tests.making import add_member

STUDY = "/api/v1/studies/<int:study_id>/"
# The least role that may call each. An id is written as its name.
OF_A_STUDY = {
    Role.CODER: """
        GET .  GET scheme  GET scheme/number
        POST tasks/next  GET tasks  POST tasks/task_id/submit  POST tasks/task_id/skip
    """,
    Role.ADJUDICATOR: """
        GET progress  GET agreement  GET disputes  GET decisions  GET adjudication/review_id
        POST adjudication/review_id/decide  POST adjudication/review_id/reopen
    """,
    Role.MANAGER: """
        PATCH .  DELETE .  PUT scheme
        GET members  PATCH members/member_id  DELETE members/member_id
        GET invitations  POST invitations  DELETE invitations/invitation_id
        GET imports  POST imports  GET imports/import_id  GET imports/import_id/skipped
        GET reviews  GET reviews/review_id  DELETE reviews/review_id  POST reviews/review_id/reveal
        GET batches  POST batches  GET batches/batch_id  PATCH batches/batch_id
        POST batches/batch_id/share  POST batches/batch_id/close
        POST exports  GET releases  POST releases  GET releases/release_id  POST releases/release_id/download
        POST score  GET rule-sets  POST rule-sets
        POST rule-sets/number/export  POST rule-sets/number/roll-back
        GET draft  PATCH draft  DELETE draft  POST draft/preview  POST draft/import  POST draft/word-lists
        GET disagreements  GET disagreements/disagreement_id  PATCH disagreements/disagreement_id
        POST disagreements/disagreement_id/gold-is-wrong
        GET scorers  GET evaluations  POST evaluations  GET evaluations/evaluation_id
        GET predictions  POST predictions  DELETE predictions/predictions_id
        GET jobs  GET jobs/job_id  POST jobs/job_id/cancel  POST jobs/job_id/retry  GET workers
    """,
}
ROLES = {
    (method, STUDY + re.sub(r"(\w+_id|number)", r"<int:\1>", f"{path}/").removeprefix("./")): role
    for role, listed in OF_A_STUDY.items()
    for method, path in re.findall(r"([A-Z]+) (\S+)", listed)
}
OF_AN_ACCOUNT = {
    ("GET", "/api/v1/account/"),
    ("GET", "/api/v1/studies/"),
    ("POST", "/api/v1/studies/"),
    ("POST", "/api/v1/invitations/accept/"),
    ("POST", STUDY + "restore/"),
}
PUBLIC = {"/api/v1/schema/", "/api/docs/"}
SIGNED_IN_PAGES = {"/api/tokens/", "/api/tokens/<int:token_id>/revoke/"}

# Enough for a request to get past the schema, to where the object is looked up.
BODIES = {
    "change_role": {"role": "coder"},
    "edit_scheme": {"based_on": 1, "scheme": {"questions": []}},
    "draw_batch": {"name": "New"},
    "share_batch": {"team": []},
    "submit": {"clauses": []},
    "skip": {"reason": "Not English"},
    "decide": {"clauses": [], "seen": ""},
    "make_release": {"name": "New"},
    "score_text": {"text": "It works."},
    "tag_disagreement": {"cause": "other"},
    "create_study": {"name": "New"},
    "accept_invitation": {"code": "guess"},
}
QUERIES = {"delete_study": {"name": "Sleep aids"}, "upload_predictions": {"name": "mine"}}


def call(api, method, route, ids):
    """Its status. Whatever it changes is undone."""
    operation = operations()[method, route]
    name, path = operation.function.__name__, re.sub(r"<int:(\w+)>", lambda id: str(ids[id[1]]), route)
    file = ("file.csv", b"text\nIt works.\n") if "file" in operation.wants else None
    with transaction.atomic():
        response = api.send(method, path, BODIES.get(name), file=file, **QUERIES.get(name, {}))
        response.getvalue()
        transaction.set_rollback(True)
    return response.status_code


def statuses(api, ids, calls=ROLES):
    return {(method, route): call(api, method, route, ids) for method, route in calls}


@pytest.fixture
def ids(manager, monkeypatch):
    monkeypatch.setattr(scoring, "PATIENCE_SECONDS", 0)  # there is no worker to wait for
    return furnish(manager)


def test_every_route_and_method_is_known():
    assert operations().keys() == ROLES.keys() | OF_AN_ACCOUNT
    others = {route for route, _ in routes()} - {route for _, route in operations()}
    assert others == PUBLIC | SIGNED_IN_PAGES | {"/^api/"}


def test_without_a_token_only_the_reference_is_open(api, ids):
    api.client = Client()
    assert set(statuses(api, ids, operations()).values()) == {401}
    assert {Client().get(route).status_code for route in PUBLIC} == {200}
    for route in SIGNED_IN_PAGES:
        assert Client().post(route.replace("<int:token_id>", "1")).url.startswith("/sign-in/")


@pytest.mark.parametrize("role", Role)
def test_each_role_may_do_just_its_part(study, ids, role):
    member = add_member(study, "someone", role)
    ids["task_id"] = member.assignments.create(review_id=ids["review_id"]).pk
    for asked, status in statuses(Api(member), ids).items():
        assert status in ({403} if role < ROLES[asked] else {200, 201, 202, 204, 409, 422}), asked


@pytest.mark.parametrize("who", ["in no study", "of another study", "removed", "after deletion"])
def test_to_anyone_else_the_study_does_not_exist(manager, outsider, ids, who):
    member = add_member(manager.study, "someone", Role.MANAGER)
    if who == "removed":
        Member.objects.filter(pk=member.pk).update(active=False)
    elif who == "after deletion":
        delete_study(manager, manager.study.name)
    else:
        member = outsider if who == "of another study" else Member(user=User.objects.create_user("nobody"))
    api = Api(member)
    assert set(statuses(api, ids).values()) == {404}
    assert "Sleep aids" not in str(api.get("/api/v1/studies/"))


def test_another_study_s_ids_are_not_found_through_one_s_own(outsider, ids):
    own = furnish(outsider)
    with_an_id = [(method, route) for method, route in ROLES if "_id" in route.removeprefix(STUDY)]
    assert set(statuses(Api(outsider), ids | {"study_id": own["study_id"]}, with_an_id).values()) == {404}


def test_another_study_s_ids_are_refused_in_bodies_and_filters(outsider, ids):
    own, oz = furnish(outsider), Api(outsider)
    oz.get("reviews/", batch=ids["batch_id"], status=422)
    oz.get("reviews/", coder=ids["member_id"], status=422)
    oz.get("disputes/", coder=ids["member_id"], status=422)
    oz.post("releases/", {"name": "New", "batches": [ids["batch_id"]]}, status=422)
    oz.post(f"batches/{own['batch_id']}/share/", {"team": [own["member_id"], ids["member_id"]]}, status=422)


def test_only_managers_create_and_restore_studies(manager, adjudicator, outsider):
    Api(adjudicator).post("/api/v1/studies/", {"name": "New"}, status=403)
    delete_study(manager, manager.study.name)
    for member in (adjudicator, outsider):
        Api(member).post(f"/api/v1/studies/{manager.study_id}/restore/", status=422)
