import pytest

from annotation.agreement.figures import headline
from annotation.coding.blindness import expose
from annotation.models import Assignment, Batch, Member, Policy
from tests.making import MIXED, add_member, add_review, clauses_of, code


def percent(report):
    figure = report["questions"]["polarity"]["percent"]
    return figure.value, figure.n


def test_a_change_of_mind_after_completion_does_not_raise_agreement(study, double_code, cleo):
    review, _ = double_code("+-", "++")
    code(cleo, review, clauses_of(review.text, "overall positive"))
    assert percent(headline(study)) == (0.5, 2)


def test_a_revision_before_completion_counts(study, double_code, cai, cleo):
    [review] = double_code("-")
    for coder in (cai, cleo):
        code(coder, review, clauses_of(review.text, "overall positive"))
    assert percent(headline(study)) == (1, 1)


def test_a_review_counts_only_once_complete_and_a_skip_is_no_coding(study, double_code):
    [review] = double_code("++", batch=Batch(name="Three each", coders=3))
    review.assignments.create(coder=add_member(study, "sam"), state=Assignment.State.SKIPPED)
    assert headline(study)["reviews"] == 0


def test_a_coder_who_had_seen_the_labels_does_not_count(study, double_code, cleo):
    [review] = double_code("+")
    expose(cleo, [review.text_key])
    code(cleo, review, clauses_of(review.text, "overall positive"))
    assert headline(study)["reviews"] == 0


def test_a_tie_breaker_does_not_count_but_a_third_imported_coder_does(study, double_code):
    study.policy = Policy.TIE_BREAK
    study.save()
    review, _ = double_code("+-", "++")
    code(add_member(study, "tia"), review, clauses_of(review.text, "overall positive"))
    assert headline(study)["coders"] == 2
    code(study.members.create(kind=Member.Kind.IMPORTED, name="ivo"), review, clauses_of(review.text))
    assert headline(study)["coders"] == 3


def test_batches_that_a_model_chose_stay_out_of_the_headline(study, double_code, get):
    double_code("++", "--")
    double_code("+-", batch=Batch(name="Hard ones", method=Batch.Method.MODEL))
    assert (percent(headline(study)), headline(study)["model_chosen_reviews"]) == ((1, 2), 1)
    assert [(each.title, each.model_chosen) for each in get("agreement_trends").context["batches"]] == [
        ("Batch", False),
        ("Hard ones", True),
    ]


def test_assisted_and_unassisted_reviews_are_given_apart(study, double_code):
    double_code("++", "--")
    double_code("+-", "00", batch=Batch(name="Plain", unassisted_percent=100))
    report = headline(study)
    assert [percent(part) for part in (report, report["assisted"], report["unassisted"])] == [
        (0.75, 4), (1, 2), (0.5, 2),
    ]  # fmt: skip


def test_locked_boundaries_earn_no_agreement(study, manager, cai, cleo):
    locked = add_review(manager, "Good. |Cheap.", batch=Batch(name="Locked", boundaries_locked=True))
    free = add_review(manager)
    for coder, marked in [(cai, MIXED), (cleo, MIXED.replace("|", ""))]:
        code(coder, locked, clauses_of("Good. |Cheap."))
        code(coder, free, clauses_of(marked))
    assert headline(study)["boundaries"]["f1"].value == 0


def test_the_headline_can_be_of_some_reviews(study, double_code):
    reviews = double_code("++", "+-", "--")
    assert percent(headline(study, [review.pk for review in reviews[:2]])) == (0.5, 2)


def test_the_headline_is_remembered_until_something_changes(study, double_code, django_assert_num_queries):
    double_code("++", "--")
    headline(study)
    with django_assert_num_queries(4):
        assert percent(headline(study)) == (1, 2)
    double_code("+-")
    assert percent(headline(study)) == (pytest.approx(2 / 3), 3)
