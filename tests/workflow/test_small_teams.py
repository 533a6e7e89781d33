"""Too few people for the study's settings: the pages say so, and one button leads on to gold."""

import pytest
from django.urls import reverse

from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.errors import Forbidden
from annotation.gold.deciding import reopen
from annotation.gold.small_teams import make_do
from annotation.models import Stage
from tests.gold.making import configure, decide
from tests.routing.working import fresh, numbered, reading, skip, work


def stages(study):
    return sorted(study.reviews.values_list("stage", flat=True))


@pytest.fixture
def press(transactional_db, manager, page_of):
    """Follows the link on the manager's empty coding page, and presses a button there."""

    def follow(link, button):
        page = page_of(manager)
        page.goto(reverse("code", args=[manager.study_id]))
        page.locator("section.empty").get_by_role("link", name=link).click()
        page.get_by_role("button", name=button).click()
        page.get_by_text("The settings are saved.").wait_for()

    return follow


def test_someone_alone_in_a_study_for_two_reaches_gold_and_can_change_it(manager, study, press):
    first, _ = numbered(manager, 2)
    work(manager)
    press("See how to go on", "Work alone")
    assert stages(study) == [Stage.GOLD] * 2
    reopen(fresh(manager), first.pk)
    assert decide(fresh(manager), first, reading(first))


def test_two_people_in_a_study_for_three_settle_their_own_disputes(manager, cai, press):
    (review,) = numbered(manager, 1)
    work(manager), work(cai, "cost negative", "cost negative")
    press("Adjudicate", "Make it a consensus study")
    assert decide(fresh(manager), review, reading(review))


def test_a_review_that_one_of_two_people_skipped_need_not_wait_for_ever(manager, study, cai):
    configure(manager, consensus=True)
    numbered(manager, 2)
    work(manager)
    skip(claim(cai)[0])
    assert make_do(manager) == 1  # not the one that Cai still holds
    work(cai)
    assert stages(study) == [Stage.DISPUTED, Stage.GOLD]


def test_a_review_that_nobody_coded_or_can_code_is_set_aside(manager, study, cai, cleo, client_of):
    (review,) = numbered(manager, 1)
    skip(claim(cai)[0])
    assert make_do(manager) == 0  # Cleo could still code it
    expose(cleo, [review.text_key])
    client = client_of(manager)
    assert client.get(study.get_absolute_url()).context["next_step"].link_name == "adjudication"
    assert "1 review is short of a coder" in client.get(reverse("adjudication", args=[study.pk])).text
    with pytest.raises(Forbidden):
        make_do(cai)
    client.post(reverse("make_do", args=[study.pk]))
    assert stages(study) == [Stage.SKIPPED]


def test_a_team_that_is_large_enough_is_offered_nothing(manager, study, cai, cleo, client_of):
    assert "Is it only" not in client_of(manager).get(reverse("study_settings", args=[study.pk])).text
