import pytest

from tests.gold.making import OTHER_READING, READING, coded
from tests.making import add_member


@pytest.fixture
def cora(study):
    return add_member(study, "cora")


@pytest.fixture
def disputed(manager, cai, cleo):
    """Cai and Cleo differ on one polarity."""
    return coded(manager, {cai: READING, cleo: OTHER_READING})
