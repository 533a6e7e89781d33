import warnings
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.stats.resampling import SEED
from annotation.stats.scales import LEVELS
from tests.stats.builders import by_unit, values

quick = settings(derandomize=True, deadline=None, max_examples=60)


def studies(alphabet):
    def units(coders):
        return st.lists(st.text(alphabet, min_size=coders, max_size=coders), min_size=2, max_size=25)

    return st.integers(2, 5).flatmap(units)


def matrix(units):
    return np.array([[np.nan if label == "." else float(label) for label in unit] for unit in units])


def reference(function, *arguments, **options):
    """Libraries raise, warn or give NaN where we say undefined."""
    with warnings.catch_warnings(action="ignore"):
        try:
            value = function(*arguments, **options)
        except ValueError:
            return None
    return None if np.isnan(value) else pytest.approx(value, abs=1e-9)


@quick
@given(studies("0127."))
def test_alpha_agrees_with_the_krippendorff_package(units):
    found = values(by_unit(*units))
    for level in LEVELS:
        assert found[f"alpha_{level}"] == reference(
            krippendorff.alpha, matrix(units).T, level_of_measurement=level
        )


@quick
@given(studies("123"))
def test_fleiss_kappa_agrees_with_statsmodels(units):
    assert values(by_unit(*units))["fleiss_kappa"] == reference(
        fleiss_kappa, aggregate_raters(matrix(units))[0]
    )


@quick
@given(studies("1234."))
def test_each_pair_and_their_mean_agree_with_scikit_learn(units):
    labels, table = by_unit(*units), matrix(units)
    pairs = labels.by_pair()
    for a, b in combinations(range(table.shape[1]), 2):
        mine, theirs = table[~np.isnan(table[:, [a, b]]).any(axis=1)][:, [a, b]].astype(int).T
        if not len(mine):
            assert (a, b) not in pairs
            continue
        assert pairs[a, b]["percent"].value == pytest.approx(np.mean(mine == theirs))
        for name, weights in {
            "cohen_kappa": None,
            "kappa_linear": "linear",
            "kappa_quadratic": "quadratic",
        }.items():
            expected = reference(cohen_kappa_score, mine, theirs, weights=weights, labels=[1, 2, 3, 4])
            assert pairs[a, b][name].value == expected
    for name in ("percent", "cohen_kappa"):
        defined = [pair[name].value for pair in pairs.values() if pair[name].value is not None]
        assert values(labels)[name] == (pytest.approx(np.mean(defined)) if defined else None)


@pytest.mark.parametrize("level", LEVELS)
def test_the_interval_is_what_looping_the_package_over_the_same_resamples_gives(level):
    units = ["".join(unit) for unit in np.random.default_rng(1).choice(list("1225."), (60, 3))]
    random = np.random.default_rng(SEED)
    looped = [
        krippendorff.alpha(matrix(units)[random.integers(60, size=60)].T, level_of_measurement=level)
        for _ in range(200)
    ]
    alpha = by_unit(*units).alpha(level)
    assert [alpha.low, alpha.high] == pytest.approx(np.percentile(looped, [2.5, 97.5]), abs=1e-5)
