from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.coding.claims import claim
from annotation.errors import Forbidden, Refusal
from annotation.members import actions
from annotation.models import Invitation, Role, Study
from annotation.presets import DEFAULT
from annotation.studies.actions import create_study, operator_of
from tests.making import MIXED, add_reviews, clauses_of, code


def join(token, name):
    account = {"username": name, "password1": "a quiet harbour", "password2": "a quiet harbour"}
    return Client().post(reverse("join", args=[token]), account)


def test_a_link_admits_one_person_in_its_role(manager, study):
    token = actions.invite(manager, Role.ADJUDICATOR)
    assert join(token, "ada").url == study.get_absolute_url()
    assert "has been used" in join(token, "oz").text
    assert study.members.get(name="ada").role == Role.ADJUDICATOR
    assert not User.objects.filter(username="oz").exists()


def test_an_expired_or_revoked_link_admits_nobody(manager):
    expired = actions.invite(manager, Role.CODER)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = actions.invite(manager, Role.CODER)
    actions.revoke(manager, Invitation.objects.latest("pk").pk)
    assert [join(token, "oz").status_code for token in (expired, revoked)] == [400, 400]


def test_a_manager_who_tries_a_link_neither_uses_it_up_nor_loses_their_role(manager, client_of):
    token = actions.invite(manager, Role.CODER)
    assert "already in" in client_of(manager).post(reverse("join", args=[token])).text
    manager.refresh_from_db()
    assert manager.role == Role.MANAGER
    assert join(token, "cai").status_code == 302


def test_someone_with_an_account_joins_with_it(manager, study, outsider, client_of):
    client_of(outsider).post(reverse("join", args=[actions.invite(manager, Role.CODER)]))
    assert study.members.get(user=outsider.user).role == Role.CODER


def test_a_member_who_is_removed_keeps_their_codings_and_loses_their_claims(manager, study, cai, client_of):
    coded, held = add_reviews(manager, [MIXED, "No help at all."])
    code(cai, coded, clauses_of(MIXED))
    claim(cai)
    actions.remove(manager, cai)
    held.refresh_from_db()
    assert (cai.codings.count(), held.open_seats) == (1, 2)
    assert client_of(cai).get(study.get_absolute_url()).status_code == 404


def test_a_study_cannot_lose_its_last_manager(manager):
    with pytest.raises(Refusal):
        actions.change_role(manager, manager, Role.CODER)
    with pytest.raises(Refusal):
        actions.remove(manager, manager)


def test_a_coder_can_neither_invite_nor_make_a_study_to_invite_from(cai):
    with pytest.raises(Forbidden):
        actions.invite(cai, Role.MANAGER)
    with pytest.raises(Forbidden):
        create_study(cai.user, Study(name="Mine"))


def test_administrators_manage_the_studies_that_commands_make_and_no_others(outsider, cai):
    operator_of("From a command", create_with=DEFAULT)
    names = {(each.study.name, each.role) for each in actions.memberships(outsider.user)}
    assert names == {("Another study", Role.MANAGER), ("From a command", Role.MANAGER)}
    assert [each.study.name for each in actions.memberships(cai.user)] == ["Sleep aids"]
