import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotation.errors import Forbidden
from annotation.members.resets import offer_reset
from annotation.models import Role
from tests.making import add_member

OLD, NEW = "a quiet harbour", "a louder harbour"


@pytest.fixture
def cai(cai):
    cai.user.set_password(OLD)
    cai.user.save()
    return cai


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password}).status_code


def lock_out():
    return [sign_in(name, "wrong") for name in ["cai", "CAI", " Cai", "ｃai"] * 2]


def use(link, password=NEW):
    client = Client()
    form = client.get(link, follow=True)
    return client.post(
        form.request["PATH_INFO"], {"new_password1": password, "new_password2": password}, follow=True
    )


def test_wrong_passwords_lock_one_name_for_a_while(cai, cleo):
    assert lock_out() == [200] * 7 + [429]
    assert (sign_in("cai", OLD), sign_in("cleo", "wrong")) == (429, 200)
    assert "wrong" not in repr(list(AccessAttempt.objects.values_list()))
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("cai", OLD) == 302


def test_a_managers_link_sets_a_password_once_and_ends_other_sessions(manager, study, cai, client_of):
    elsewhere = client_of(cai)
    lock_out()
    page = client_of(manager).post(reverse("reset_link", args=[study.pk, cai.pk])).text
    link = re.search(r'value="(http[^"]*/reset/[^"]*)"', page)[1]
    assert "too common" in use(link, "password").text
    assert "Your password is changed" in use(link).text
    assert "no longer works" in use(link, "yet another harbour").text
    assert (sign_in("cai", OLD), sign_in("cai", NEW)) == (200, 302)
    assert elsewhere.get("/").status_code == 302


def test_a_link_expires(manager, cai, settings):
    link = offer_reset(manager, cai)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert "no longer works" in use(link).text


def test_a_manager_cannot_take_an_account_that_reaches_further_than_theirs(manager, study, cai, outsider):
    deputy = add_member(study, "dee", Role.MANAGER)
    assert offer_reset(deputy, cai)
    outsider.study.members.create(user=cai.user, name="cai")
    for person in (cai, manager):
        with pytest.raises(Forbidden, match="studies that you do not manage"):
            offer_reset(deputy, person)


def test_the_command_makes_a_link_for_anyone_and_is_audited(manager, study, capsys):
    call_command("reset_password", "MIA")
    assert "Your password is changed" in use(capsys.readouterr().out.strip()).text
    assert study.events.filter(action="made a password reset link", member__name="Command line")


def test_behind_a_proxy_a_guesser_locks_out_only_their_own_address(cai, settings):
    settings.AXES_CLIENT_IP_CALLABLE = "drugreviews.accounts.backends.address_from_proxy"

    def attempt(password, forwarded):
        fields = {"username": "cai", "password": password}
        return Client().post("/sign-in/", fields, headers={"X-Forwarded-For": forwarded}).status_code

    assert [attempt("wrong", f"192.0.2.{n}, 198.51.100.1") for n in range(8)][-1] == 429
    assert attempt(OLD, "198.51.100.2") == 302
