from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.models import Gold, Stage
from tests.gold.making import OTHER_READING, READING
from tests.making import add_review, code


def test_identical_codings_become_gold_and_one_alone_does_not(manager, cai, cleo):
    review = add_review(manager)
    code(cai, review, READING)
    assert (review.stage, review.gold, review.open_seats) == (Stage.CODING, None, 1)
    code(cleo, review, READING)
    assert (review.stage, review.gold.method) == (Stage.GOLD, Gold.Method.UNANIMOUS)


def test_a_revision_after_completion_changes_gold_but_not_agreement(manager, cai, cleo):
    review = add_review(manager)
    code(cai, review, READING)
    first = code(cleo, review, OTHER_READING)
    assert review.stage == Stage.DISPUTED
    code(cleo, review, READING)
    assert review.stage == Stage.GOLD
    assert cleo.assignments.get().independent == first


def test_coming_round_after_seeing_the_others_labels_is_not_unanimity(manager, cai):
    review = add_review(manager)
    code(cai, review, READING)
    code(manager, review, OTHER_READING)
    expose(manager, [review.text_key])
    code(manager, review, READING)
    assert review.stage == Stage.DISPUTED


def test_seeing_labels_ends_a_claim_and_the_coding_no_longer_counts(manager, cai):
    review = add_review(manager)
    code(cai, review, READING)
    assert [each.review for each in claim(manager)] == [review]
    expose(manager, [review.text_key])
    assert claim(manager) == []
    code(manager, review, READING)
    assert (review.stage, review.open_seats, review.codings.count()) == (Stage.CODING, 1, 2)
