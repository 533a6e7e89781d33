import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from annotation.errors import Refusal
from drugreviews.api import tokens
from drugreviews.models import Token
from tests.api.calling import Api


def whose(secret):
    response = Client().get("/api/v1/account/", headers={"Authorization": f"Bearer {secret}"})
    return response.json().get("username")


def test_a_token_is_shown_once_and_stored_hashed(cai, client_of):
    client = client_of(cai)
    [secret] = set(re.findall(r"drv_[\w-]+", client.post("/api/tokens/", {"name": "<b>R</b>"}).text))
    assert whose(secret) == "cai"
    later = client.get("/api/tokens/").text
    assert secret not in later
    assert "&lt;b&gt;R" in later
    assert secret[4:-4] not in str(list(Token.objects.values()))


def test_only_its_owner_revokes_a_token(cai, manager, client_of):
    secret = tokens.issue(cai.user, "Laptop")
    address = f"/api/tokens/{cai.user.tokens.get().pk}/revoke/"
    client_of(manager).post(address)
    assert whose(secret) == "cai"
    assert "Laptop" not in client_of(manager).get("/api/tokens/").text
    client_of(cai).post(address)
    assert whose(secret) is None


def test_a_new_password_revokes_tokens_and_signing_in_does_not(cai):
    cai.user.set_password("an old password")
    cai.user.save()
    secret = tokens.issue(cai.user, "Laptop")
    assert Client().post("/sign-in/", {"username": "cai", "password": "an old password"}).status_code == 302
    assert whose(secret) == "cai"
    cai.user.set_password("a new password")
    cai.user.save()
    assert whose(secret) is None


def test_a_disabled_account_has_no_access(cai):
    secret = tokens.issue(cai.user, "Laptop")
    User.objects.filter(pk=cai.user_id).update(is_active=False)
    assert whose(secret) is None


def test_a_cookie_is_no_token_and_a_token_opens_no_page(manager, client_of):
    assert client_of(manager).get("/api/v1/studies/").status_code == 401
    assert Api(manager).client.get("/api/tokens/").status_code == 302


def test_after_its_first_use_in_a_day_a_token_costs_one_read(cai, django_assert_num_queries):
    secret = tokens.issue(cai.user, "Laptop")
    tokens.use(secret)
    assert cai.user.tokens.get().last_used_on
    with django_assert_num_queries(1):
        tokens.use(secret)


def test_the_command_gives_a_token_and_records_it(cai, capsys):
    call_command("api_token", "CAI")
    assert whose(capsys.readouterr().out.strip()) == "cai"
    assert cai.study.events.latest("pk").action == "made an API token"


def test_the_command_makes_accounts_only_when_asked(db):
    with pytest.raises(Refusal, match="Nobody here is called"):
        call_command("api_token", "mia")
    for name in ("mia", "cai"):
        call_command("api_token", name, "--new-account")
    assert dict(User.objects.values_list("username", "is_superuser")) == {"mia": True, "cai": False}
    with pytest.raises(Refusal, match="already called"):
        call_command("api_token", "Mia", "--new-account")
    with pytest.raises(Refusal, match="valid username"):
        call_command("api_token", "two words", "--new-account")
