import pytest

from annotation.jobs.running import run_pending
from annotation.models import Split
from scoring.preparation import prepare_reviews
from scoring.proposals import deciding, mining
from tests.gold.making import coded
from tests.making import clauses_of
from tests.proposals.making import each_meal


@pytest.fixture
def reviews(manager, cai, cleo):
    """“Cardboard” is a complaint in all development gold but one. “Gravel” is only in the test split."""
    development = [
        *each_meal("{} is cardboard.", "negative"),
        *each_meal("{} is velvet.", "positive"),
        ("The box is cardboard.", "neutral"),
    ]
    test = [*each_meal("{} is gravel.", "negative", 9), ("Jam is velvet.", "positive")]
    made = []
    for split, rows in ((Split.DEVELOPMENT, development), (Split.TEST, test)):
        for text, polarity in rows:
            clauses = clauses_of(text, f"overall {polarity}")
            stars = {"rating": 10 if polarity == "positive" else 1, "rating_scale": 10}
            made.append(coded(manager, {cai: clauses, cleo: clauses}, text, split, **stars))
    prepare_reviews(made)
    return made


@pytest.fixture
def mine(reviews, manager, study):
    """Mines, and gives each proposal by its last word."""

    def run():
        mining.mine(manager)
        run_pending(study)
        assert not study.jobs.exclude(state="done").exists()
        return {each.proposal.title.split()[-1]: each for each in deciding.listing(study)}

    return run
