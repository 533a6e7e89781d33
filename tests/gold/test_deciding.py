import pytest

from annotation.coding.blindness import expose_to_scorer
from annotation.errors import Conflict, Forbidden, Refusal
from annotation.gold import queue
from annotation.gold.deciding import reopen
from annotation.gold.settling import lock, settle
from annotation.models import Gold, Member, Policy, Stage
from annotation.signals import gold_changed
from tests.gold.making import OTHER_READING, READING, THIRD_READING, bare, coded, configure, decide, standing
from tests.making import add_review, code


def test_a_decision_records_how_each_clause_was_settled(adjudicator, disputed):
    gold = decide(adjudicator, disputed, READING, reason=" Grogginess is a complaint. ")
    assert (disputed.stage, disputed.gold, gold.reason) == (Stage.GOLD, gold, "Grogginess is a complaint.")
    first, second = gold.sources
    assert [clause["meta"] for clause in disputed.gold.clauses] == [
        {"decision": "unanimous", "decided_by": "ada", "codings": gold.sources, "agreeing": [first, second]},
        {"decision": "adjudicated", "decided_by": "ada", "codings": gold.sources, "agreeing": [first]},
    ]
    assert not queue.adjudicable(adjudicator)


def test_provenance_cannot_be_sent_in(adjudicator, disputed):
    sent = [
        each | {"meta": {"decision": "majority", "after_scorer": True, "note": "Mild"}} for each in READING
    ]
    meta = decide(adjudicator, disputed, sent).clauses[1]["meta"]
    assert (meta["decision"], meta["note"], "after_scorer" in meta) == ("adjudicated", "Mild", False)


@pytest.mark.parametrize(
    ("clauses", "reason", "message"),
    [
        ([READING[0], READING[1] | {"polarity": None}], "", "Clause 2 has no polarity"),
        (READING[:1], "", "in no clause"),
        (READING, "x" * 2001, "up to 2,000 characters"),
        (READING, "a\0b", "plain text"),
    ],
)
def test_a_faulty_decision_is_refused(adjudicator, disputed, clauses, reason, message):
    with pytest.raises(Refusal, match=message):
        decide(adjudicator, disputed, clauses, reason=reason)
    assert not Gold.objects.exists()


def test_coders_and_outsiders_can_neither_decide_nor_reopen(cora, outsider, adjudicator, disputed):
    for member in (cora, outsider):
        with pytest.raises(Refusal):
            decide(member, disputed, READING)
    decide(adjudicator, disputed, READING)
    for member in (cora, outsider):
        with pytest.raises(Refusal):
            reopen(member, disputed.pk)


def test_a_review_still_being_coded_cannot_be_decided(manager, adjudicator, cai):
    with pytest.raises(Conflict):
        decide(adjudicator, coded(manager, {cai: READING}), READING)


def test_nobody_adjudicates_their_own_coding_outside_a_consensus_study(manager, cai):
    review = coded(manager, {manager: READING, cai: OTHER_READING})
    assert not queue.adjudicable(manager)
    with pytest.raises(Forbidden, match="You coded this review"):
        decide(manager, review, READING)
    configure(manager, consensus=True)
    assert list(queue.adjudicable(manager)) == [review]
    assert decide(manager, review, READING).decided_by == manager


def test_a_coding_imported_under_a_members_name_is_their_own(manager, adjudicator, cai):
    imported = manager.study.members.create(kind=Member.Kind.IMPORTED, name="Ada")
    coded(manager, {imported: READING, cai: OTHER_READING})
    assert (queue.adjudicable(adjudicator).count(), queue.adjudicable(manager).count()) == (0, 1)


def test_two_adjudicators_cannot_overwrite_each_other(manager, adjudicator, disputed):
    seen = standing(disputed)
    first = decide(adjudicator, disputed, READING, seen=seen)
    with pytest.raises(Conflict, match="ada decided this review"):
        decide(manager, disputed, OTHER_READING, seen=seen)
    reopen(adjudicator, disputed.pk)
    with pytest.raises(Conflict):
        decide(manager, disputed, OTHER_READING, seen=seen)
    assert list(Gold.objects.all()) == [first]


def test_the_same_decision_twice_is_one(adjudicator, disputed):
    seen = standing(disputed)
    assert decide(adjudicator, disputed, READING, seen=seen) == decide(
        adjudicator, disputed, READING, seen=seen
    )
    with pytest.raises(Conflict):
        decide(adjudicator, disputed, OTHER_READING, seen=seen)


def test_a_decision_on_codings_since_revised_is_refused(adjudicator, cleo, disputed):
    seen = standing(disputed)
    code(cleo, disputed, THIRD_READING)
    with pytest.raises(Conflict, match="changed while you had it open"):
        decide(adjudicator, disputed, READING, seen=seen)


def test_a_revision_after_adjudication_leaves_the_decision_marked_stale(adjudicator, cai, disputed):
    gold = decide(adjudicator, disputed, READING)
    code(cai, disputed, OTHER_READING)
    assert (disputed.gold, disputed.gold_stale) == (gold, True)
    decide(adjudicator, disputed, READING)
    assert (disputed.gold_stale, disputed.decisions.count()) == (False, 2)


def test_no_policy_turns_a_reopened_review_back_into_gold(manager, adjudicator, cai, cleo):
    review = coded(manager, {cai: READING, cleo: READING})
    announced = []

    def listen(review_ids, **_):
        announced.extend(review_ids)

    gold_changed.connect(listen)
    reopen(adjudicator, review.pk, "Both missed the sarcasm")
    gold_changed.disconnect(listen)
    assert announced == [review.pk]

    code(cai, review, READING)
    configure(manager, policy=Policy.TIE_BREAK)
    review.refresh_from_db()
    assert (review.stage, review.gold, review.open_seats) == (Stage.DISPUTED, None, 0)
    decide(adjudicator, review, OTHER_READING)
    assert [bare(each.clauses) for each in review.decisions.order_by("pk")] == [READING, OTHER_READING]


def test_imported_gold_with_no_codings_can_be_reopened_and_decided(manager, adjudicator, client_of):
    review, version = add_review(manager), manager.study.scheme_version
    gold = Gold(review=review, clauses=READING, method="imported", decided_by=manager, scheme_version=version)
    settle(lock([review.pk]), [gold])
    reopen(manager, review.pk)
    assert list(queue.adjudicable(adjudicator)) == [review]
    assert decide(adjudicator, review, OTHER_READING).sources == []


def test_only_the_decision_that_was_seen_is_reopened(manager, adjudicator, disputed):
    first = decide(adjudicator, disputed, READING)
    reopen(adjudicator, disputed.pk, gold_id=first.pk)
    with pytest.raises(Conflict, match="not gold"):
        reopen(manager, disputed.pk, gold_id=first.pk)
    decide(adjudicator, disputed, OTHER_READING)
    with pytest.raises(Conflict, match="decided again"):
        reopen(manager, disputed.pk, gold_id=first.pk)


def test_gold_decided_after_a_scorer_questioned_it_is_marked(manager, adjudicator, disputed):
    decide(adjudicator, disputed, READING)
    expose_to_scorer(manager, [disputed])
    reopen(manager, disputed.pk)
    assert all(each["meta"]["after_scorer"] for each in decide(adjudicator, disputed, OTHER_READING).clauses)
