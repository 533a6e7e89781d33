"""What a change in one part of a study must do to another."""

from msgspec.structs import replace

from annotation import presets
from annotation.coding.blindness import expose_to_own_imports, expose_to_scorer
from annotation.coding.claims import claim
from annotation.models import Policy, Stage
from annotation.schemes.actions import edit
from tests.gold.making import OTHER_READING, READING, coded, configure
from tests.imports.files import add_codings_file, line
from tests.making import add_member, add_review, code
from tests.routing.working import numbered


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


def test_gold_that_its_only_coder_changes_after_seeing_the_scorer_is_marked(manager):
    configure(manager, coders_per_review=1, policy=Policy.SINGLE)
    review = coded(manager, {manager: READING})
    expose_to_scorer(manager, [review])
    code(manager, review, OTHER_READING)
    marks = [gold.clauses[0]["meta"].get("after_scorer") for gold in review.decisions.order_by("pk")]
    assert marks == [None, True]


def test_someone_who_joins_after_their_codings_were_imported_does_not_code_them_again(manager, study):
    add_review(manager)
    add_codings_file(manager, line("Ana"))
    ana = add_member(study, "ana")
    expose_to_own_imports(ana)
    assert claim(ana) == []
