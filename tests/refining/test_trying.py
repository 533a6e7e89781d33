import pytest

from annotation.errors import Refusal
from annotation.models import Split, Stage
from scoring.trying import scoring
from tests.making import add_reviews

TEXT = "It eased my back within a week.\nThen the dizzy spells came back every morning."


@pytest.fixture
def tried(manager, monkeypatch):
    monkeypatch.setattr(scoring, "PATIENCE_SECONDS", 0)

    def attempt(text, split):
        add_reviews(manager, [TEXT])
        manager.study.reviews.update(split=split, stage=Stage.CODING)
        with pytest.raises(Refusal) as refusal:  # if for nothing else, since no worker runs
            scoring.try_text(manager, text, drug="", condition="")
        return str(refusal.value)

    return attempt


@pytest.mark.parametrize("pasted", [TEXT.replace("\n", "\r\n"), TEXT.replace("\n", " "), f"{TEXT[:31]} \n"])
def test_a_test_review_is_refused_however_it_was_pasted(tried, pasted):
    assert "from a test review" in tried(pasted, Split.TEST)


def test_whoever_tries_a_queued_review_is_not_asked_to_code_it(tried, manager):
    assert "No worker" in tried(TEXT[:31], Split.DEVELOPMENT)
    assert manager.exposures.get().text_key == manager.study.reviews.get().text_key


def test_other_text_keeps_nobody_from_coding(tried, manager):
    assert "No worker" in tried("These words are in no review at all.", Split.DEVELOPMENT)
    assert not manager.exposures.exists()
