import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from drugreviews.accounts.first import first_account_token

pytestmark = pytest.mark.django_db
PASSWORD = "a quiet harbour"


def sign_up(client, link, name):
    return client.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_the_first_account_link_works_once(client):
    link = reverse("first_account", args=[first_account_token()])
    assert sign_up(client, link, "mia").url == "/"
    assert sign_up(client, link, "oz").status_code == 400
    assert list(User.objects.values_list("username", "is_superuser")) == [("mia", True)]


def test_a_guessed_first_account_link_makes_nobody(client):
    assert sign_up(client, reverse("first_account", args=["guess"]), "oz").status_code == 400
    assert not User.objects.exists()


def test_a_common_password_is_refused(client):
    link = reverse("first_account", args=[first_account_token()])
    response = client.post(link, {"username": "mia", "password1": "password", "password2": "password"})
    assert "too common" in response.text
    assert not User.objects.exists()


def test_the_sign_in_page_says_how_to_begin_without_giving_the_link(client):
    page = client.get("/", follow=True).text
    assert "There is no account yet" in page
    assert first_account_token() not in page


def test_a_name_signs_in_in_any_letter_case(client):
    User.objects.create_user("mia", password=PASSWORD)
    assert "do not match" in client.post("/sign-in/", {"username": "Mia", "password": "wrong"}).text
    assert client.post("/sign-in/", {"username": "Mia", "password": PASSWORD}).url == "/"


def test_a_script_that_is_signed_out_is_told_so(client):
    response = client.get("/", headers={"Accept": "application/json"})
    assert (response.status_code, list(response.json())) == (401, ["error"])
