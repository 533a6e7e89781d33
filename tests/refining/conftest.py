import pytest

from annotation.jobs.running import run_pending
from annotation.models import Split
from scoring.preparation import prepare_reviews
from tests.gold.making import coded
from tests.making import clauses_of


@pytest.fixture
def add_gold(manager, cai, cleo):
    """A parsed review that both coders gave these labels."""

    def add(marked, *labels, split=Split.DEVELOPMENT, **fields):
        clauses = clauses_of(marked, *labels)
        review = coded(manager, {cai: clauses, cleo: clauses}, marked, split, **fields)
        prepare_reviews([review])
        return review

    return add


@pytest.fixture
def gold(add_gold, study):
    """No lexicon has “cardboard”: twice a complaint, once a plain fact, and once in a test review."""
    reviews = [
        add_gold("It works well. |My toast is cardboard.", "effectiveness positive", "side_effects negative"),
        add_gold("Lunch is cardboard.", "side_effects negative", drug="Calmora"),
        add_gold("The box is cardboard.", "dosage neutral"),
        add_gold("Unseen toast is cardboard.", "side_effects negative", split=Split.TEST),
    ]
    run_pending(study)
    return reviews
