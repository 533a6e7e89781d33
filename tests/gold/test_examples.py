import pytest
from django.urls import reverse

from annotation.errors import Forbidden, Refusal
from annotation.gold import examples
from annotation.gold.deciding import reopen
from annotation.models import Gold, Split
from tests.gold.making import OTHER_READING, READING, UNSPLIT, bare, coded, decide
from tests.making import add_member

GROGGY = (9, 30)


def shown(member):
    return bare([example.clause for example in examples.shown_to(member)])


def test_an_example_follows_its_gold(adjudicator, cora, disputed):
    decide(adjudicator, disputed, READING, reason="Any side effect counts", example_spans=[GROGGY])
    assert (shown(cora), examples.shown_to(cora)[0].reason) == (READING[1:], "Any side effect counts")
    reopen(adjudicator, disputed.pk)
    assert shown(cora) == []
    decide(adjudicator, disputed, OTHER_READING)
    assert shown(cora) == OTHER_READING[1:]
    reopen(adjudicator, disputed.pk)
    decide(adjudicator, disputed, UNSPLIT)
    assert shown(cora) == []


def test_nobody_can_code_an_example_blind(adjudicator, cora, disputed):
    decide(adjudicator, disputed, READING, example_spans=[GROGGY])
    newcomer = add_member(cora.study, "noor")
    examples.shown_to(newcomer)
    assert [each.exposures.get().text_key for each in (cora, newcomer)] == [disputed.text_key] * 2


def test_a_test_review_or_a_span_that_is_no_clause_is_no_example(manager, adjudicator, cai, cleo, disputed):
    held_back = coded(manager, {cai: READING, cleo: OTHER_READING}, split=Split.TEST)
    with pytest.raises(Refusal, match="held back to test the scorer"):
        decide(adjudicator, held_back, READING, example_spans=[GROGGY])
    with pytest.raises(Refusal, match="Only a clause"):
        decide(adjudicator, disputed, READING, example_spans=[(0, 2)])
    assert not Gold.objects.exists()


def test_adjudicators_add_and_remove_examples(manager, adjudicator, cai, cleo, client_of):
    review, client = coded(manager, {cai: READING, cleo: READING}), client_of(adjudicator)
    client.post(reverse("add_example", args=[review.study_id, review.pk]), {"start": 9, "end": 30})
    [example] = examples.shown_to(cai)
    with pytest.raises(Forbidden):
        examples.remove(cai, example.id)
    examples.remove(adjudicator, example.id)
    assert shown(cai) == []


def test_a_coder_sees_the_clause_and_its_reason_but_not_the_rest(adjudicator, cora, disputed, client_of):
    decide(adjudicator, disputed, READING, reason="Mild <i>counts</i>", example_spans=[GROGGY])
    page = client_of(cora).post(reverse("codebook_examples", args=[cora.study_id])).json()["html"]
    assert all(words in page for words in ("but I wake up groggy.", "Negative", "Mild &lt;i&gt;counts"))
    assert "It works" not in page and "Remove" not in page
