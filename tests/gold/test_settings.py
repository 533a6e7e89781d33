import pytest
from django.urls import reverse

from annotation.errors import Forbidden, Refusal
from annotation.gold import study_settings
from annotation.gold.study_settings import WouldWithdrawGold
from annotation.jobs import running
from annotation.models import Batch, Gold, Policy, Stage
from tests.gold.making import OTHER_READING, READING, coded, configure, decide
from tests.making import add_review


def stages(*reviews):
    for review in reviews:
        review.refresh_from_db()
    return [(review.stage, review.open_seats) for review in reviews]


def test_a_new_policy_settles_disputes_and_leaves_decisions_alone(manager, adjudicator, cai, cleo, cora):
    configure(manager, coders_per_review=3)
    readings = {cai: READING, cleo: READING, cora: OTHER_READING}
    waiting, decided = coded(manager, readings), coded(manager, readings)
    decision = decide(adjudicator, decided, OTHER_READING)

    configure(manager, policy=Policy.MAJORITY)
    assert stages(waiting, decided) == [(Stage.GOLD, 0)] * 2

    with pytest.raises(WouldWithdrawGold, match="1 review out of gold"):
        configure(manager, policy=Policy.UNANIMOUS)
    assert stages(waiting) == [(Stage.GOLD, 0)]
    configure(manager, policy=Policy.UNANIMOUS, withdraw_gold=True)
    assert stages(waiting, decided) == [(Stage.DISPUTED, 0), (Stage.GOLD, 0)]
    assert (decided.gold, waiting.decisions.get().method) == (decision, Gold.Method.MAJORITY)


def test_going_alone_turns_finished_codings_into_gold_and_a_second_coder_undoes_it(manager):
    done, untouched = coded(manager, {manager: READING}), coded(manager, {})
    configure(manager, coders_per_review=1, policy=Policy.SINGLE)
    assert stages(done, untouched) == [(Stage.GOLD, 0), (Stage.CODING, 1)]
    configure(manager, coders_per_review=2, policy=Policy.UNANIMOUS, withdraw_gold=True)
    assert stages(done, untouched) == [(Stage.CODING, 1), (Stage.CODING, 2)]


def test_more_coders_are_asked_only_for_unfinished_reviews(manager, cai, cleo, disputed):
    gold, begun = coded(manager, {cai: READING, cleo: READING}), coded(manager, {cai: READING})
    own_number = add_review(manager, "Fine.", batch=Batch(name="Pilot", coders=5))
    configure(manager, coders_per_review=3)
    assert stages(gold, disputed, begun, own_number) == [
        (Stage.GOLD, 0),
        (Stage.DISPUTED, 0),
        (Stage.CODING, 2),
        (Stage.CODING, 5),
    ]


def test_the_workers_finish_a_large_change(manager, cai, cleo, monkeypatch):
    monkeypatch.setattr(study_settings, "REVIEWS_A_STEP", 2)
    reviews = [coded(manager, {cai: READING, cleo: OTHER_READING}) for _ in range(5)]
    configure(manager, policy=Policy.TIE_BREAK)
    assert [seats for _, seats in stages(*reviews)] == [1, 1, 0, 0, 0]
    running.run(manager.study.jobs.get(kind=study_settings.JOB).pk, give_way=False)
    assert [seats for _, seats in stages(*reviews)] == [1] * 5


def test_bad_settings_change_nothing(manager, adjudicator, outsider):
    with pytest.raises(Forbidden):
        configure(adjudicator, consensus=True)
    for change in [{"name": "another STUDY"}, {"coders_per_review": 0}, {"policy": "toss a coin"}]:
        with pytest.raises(Refusal):
            configure(manager, **change)
    assert not manager.study.events.filter(action="changed the settings").exists()


def test_the_page_asks_before_taking_reviews_out_of_gold(manager, cai, cleo, client_of):
    review = coded(manager, {cai: READING, cleo: READING})
    client, address = client_of(manager), reverse("study_settings", args=[manager.study_id])
    form = {"name": "Sleep", "coders_per_review": 2, "policy": "checked"}
    assert "Save anyway" in client.post(address, form).text
    assert stages(review) == [(Stage.GOLD, 0)]
    assert "The settings are saved" in client.post(address, form | {"confirmed": "checked"}, follow=True).text
    assert (stages(review), review.study.name) == ([(Stage.DISPUTED, 0)], "Sleep")


def test_going_alone_and_back_leaves_reviews_that_two_had_coded_alone(manager, cai, cleo, disputed):
    gold = coded(manager, {cai: READING, cleo: READING})
    configure(manager, coders_per_review=1)
    configure(manager, coders_per_review=3)
    assert stages(gold, disputed) == [(Stage.GOLD, 0), (Stage.DISPUTED, 0)]
    assert gold.coders_needed == disputed.coders_needed == 2
