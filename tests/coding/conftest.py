import pytest

from tests.coding.driving import Caller, Screen


@pytest.fixture
def caller_of(client_of):
    return lambda member: Caller(client_of(member), member)


@pytest.fixture
def screen_of(page_of):
    """Opens the coding screen in a real browser."""
    return lambda member, **options: Screen(page_of(member, **options), member).open()
