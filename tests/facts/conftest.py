import pytest

from annotation.jobs.running import run_pending
from annotation.models import Split
from scoring.facts import actions
from scoring.preparation import prepare_reviews
from tests.facts.making import FILES, source
from tests.gold.making import coded
from tests.making import add_reviews, clauses_of


@pytest.fixture
def reviews(manager, study, cai, cleo):
    """Lost weight, praised for one drug and blamed on another. One has gold, and one is a test review."""
    study.test_percent = 0
    slim = add_reviews(
        manager, [f"I lost weight by day {n}." for n in range(8)], drug="Adipex-P", condition="Obesity"
    )
    gloomy = {"drug": "Zoloft", "condition": "Depression", "rating": 1, "rating_scale": 10}
    blamed = add_reviews(manager, [f"I lost weight in week {n}." for n in range(8)], **gloomy)
    known = []
    for text, split in (("It eased my nausea.", Split.DEVELOPMENT), ("It decreased my hearing.", Split.TEST)):
        clauses = clauses_of(text, "effectiveness positive")
        known.append(coded(manager, {cai: clauses, cleo: clauses}, text, split, **gloomy | {"rating": 10}))
    prepare_reviews([*slim, *blamed, *known])
    return [*slim, *blamed, *known]


@pytest.fixture
def mined(reviews, manager, study):
    for name, text in FILES.items():
        actions.load_file(manager, source(text, name))
    actions.mine(manager)
    run_pending(study)
    assert not study.jobs.exclude(state="done").exists()
