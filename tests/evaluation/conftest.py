from functools import partial

import pytest

from tests.evaluation.making import add_gold


@pytest.fixture
def make_gold(manager, cai, cleo):
    return partial(add_gold, manager, [cai, cleo])
