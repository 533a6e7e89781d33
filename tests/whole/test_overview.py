import re

from django.urls import reverse

from annotation.models import Policy, Study
from tests.making import MIXED, add_member, add_review, add_reviews, clauses_of, code


def next_step(client, study):
    return client.get(study.get_absolute_url()).context["next_step"].link_name


def test_the_next_step_follows_the_work(manager, study, client_of):
    client = client_of(manager)
    assert next_step(client, study) == "import"
    review = add_review(manager)
    assert next_step(client, study) == "members"
    cai = add_member(study, "cai")
    assert next_step(client, study) == next_step(client_of(cai), study) == "code"
    code(cai, review, clauses_of(MIXED))
    code(manager, review, clauses_of(MIXED.replace("|", "")))
    assert next_step(client, study) == "adjudication"  # both coded it, so neither may adjudicate
    Study.objects.update(consensus=True)
    assert next_step(client, study) == "adjudicate_next"
    code(manager, review, clauses_of(MIXED))
    assert next_step(client, study) == "export"


def test_suggestions_alone_are_no_progress(manager, study, client_of):
    add_reviews(manager, [f"Day {day} was fine." for day in range(10)])
    assert "0 of 10 reviews fully coded" in client_of(manager).get(study.get_absolute_url()).text


def test_someone_working_alone_needs_no_set_up(manager, client_of):
    client = client_of(manager)
    preset = client.get(reverse("new_study")).context["form"]["preset"].initial
    client.post(reverse("new_study"), {"name": "Mine", "team": "alone", "preset": preset})
    alone = manager.user.memberships.get(study__policy=Policy.SINGLE)
    review = add_review(alone)
    assert next_step(client, alone.study) == "code"
    code(alone, review, clauses_of(MIXED))
    assert next_step(client, alone.study) == "export"


def test_a_name_that_is_taken_is_refused_and_the_form_is_kept(manager, client_of):
    client = client_of(manager)
    preset = client.get(reverse("new_study")).context["form"]["preset"].initial
    typed = {"name": "sleep AIDS", "description": "Second wave", "team": "team", "preset": preset}
    page = client.post(reverse("new_study"), typed).text
    assert "There is already a study called" in page
    assert "Second wave" in page


def test_a_coder_cannot_tell_whether_the_other_agreed(manager, study, cai, cleo, client_of):
    review = add_review(manager)
    code(cai, review, clauses_of(MIXED))
    pages = []
    for reading in (MIXED.replace("|", ""), MIXED):
        code(cleo, review, clauses_of(reading))
        seen = "".join(client_of(cai).get(address).text for address in ("/", study.get_absolute_url()))
        pages.append(re.sub(r"\w{64}", "CSRF token", seen))
    assert review.gold
    assert pages[0] == pages[1]
