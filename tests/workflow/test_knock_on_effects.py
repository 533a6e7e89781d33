"""What a change in one part of a study must do to another."""

from itertools import combinations

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from msgspec.structs import replace

from annotation import presets
from annotation.coding.claims import claim
from annotation.jobs.running import run_pending
from annotation.members.actions import accept, invite
from annotation.models import Policy, Role, Stage
from annotation.schemes.actions import edit
from tests.gold.making import OTHER_READING, READING, THIRD_READING, coded, configure
from tests.imports.files import add_codings_file, add_review_file, line
from tests.making import add_review, code
from tests.routing.working import ids, numbered


def join(manager, name):
    return accept(User.objects.create_user(name), invite(manager, Role.CODER))


def test_retiring_a_question_settles_the_disputes_that_were_only_about_it(manager, cai, cleo):
    review = coded(manager, {cai: READING, cleo: OTHER_READING})
    questions = (presets.ASPECT, replace(presets.POLARITY, retired=True))
    edit(manager, replace(presets.DEFAULT, questions=questions), based_on=1)
    review.refresh_from_db()
    assert review.stage == Stage.GOLD


def test_a_study_of_sentences_does_not_claim_that_its_coders_had_suggestions(manager, study):
    numbered(manager, 5)
    edit(manager, replace(presets.DEFAULT, unit="sentence"), based_on=1)
    numbered(manager, 5, start=5)
    assert study.reviews.filter(assisted=False).count() == 10
    edit(manager, presets.DEFAULT, based_on=2)
    assert study.reviews.filter(assisted=False).count() == 2


def test_gold_that_its_only_coder_changes_after_seeing_the_scorer_is_marked(manager, client_of):
    configure(manager, coders_per_review=1, policy=Policy.SINGLE)
    review = coded(manager, {manager: THIRD_READING})
    run_pending(manager.study)
    client_of(manager).get(reverse("disagreements", args=[manager.study_id]))
    code(manager, review, OTHER_READING)
    marks = [gold.clauses[0]["meta"].get("after_scorer") for gold in review.decisions.order_by("pk")]
    assert marks == [None, True]


def test_someone_who_joins_after_their_codings_were_imported_does_not_code_them_again(manager):
    add_review(manager)
    add_codings_file(manager, line("Ana"))
    assert claim(join(manager, "ana")) == []


@pytest.mark.parametrize("joined_first", [3, 2, 0])
def test_every_pair_is_kept_some_reviews_whether_they_join_before_the_import_or_after(manager, joined_first):
    team = [join(manager, f"early{number}") for number in range(joined_first)]
    add_review_file(manager, "\n".join(["review", *(f"Day {day} was fine." for day in range(40))]))
    team += [join(manager, f"late{number}") for number in range(3 - joined_first)]
    kept = [ids(coder.assignments.all()) for coder in team]
    assert [len(first & second) for first, second in combinations(kept, 2)] == [10] * 3
