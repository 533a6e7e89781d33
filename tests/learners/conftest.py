"""The demo's made-up reviews as gold, with the default scheme and with Khoo's categories."""

import pytest
from msgspec.structs import replace

from annotation.files.reviews import Record
from drugreviews.demo.corpus import reviews
from scoring.learners.gold_files import parsed_gold


@pytest.fixture(scope="session")
def codings():
    return [
        Record(**fields, id=str(number), clauses=clauses)
        for number, (fields, clauses) in enumerate(reviews())
    ]


@pytest.fixture(scope="session")
def gold(codings):
    return parsed_gold(codings)


@pytest.fixture(scope="session")
def categorised(gold):
    def categories(clause):
        applies = {
            "history": clause["aspect"] == "condition",
            "positive": clause["polarity"] == "positive",
            "negative": clause["polarity"] == "negative" and clause["aspect"] != "side_effects",
            "side_effect": clause["aspect"] == "side_effects" and clause["polarity"] == "negative",
        }
        return {"start": clause["start"], "end": clause["end"], "category": [*filter(applies.get, applies)]}

    return [replace(review, clauses=list(map(categories, review.clauses))) for review in gold]


@pytest.fixture
def one_thread(monkeypatch):
    """Tests run side by side, and torch's threads wait for each other badly on busy cores."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
