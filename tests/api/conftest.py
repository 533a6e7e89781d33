import pytest

from tests.api.calling import Api


@pytest.fixture(autouse=True)
def rates_out_of_reach(settings):
    """Accounts in different tests have the same id, and would share a minute's tally."""
    settings.API_RATES = {"usual": 10**9, "heavy": 10**9}


@pytest.fixture
def api(manager):
    return Api(manager)
