import pytest

from annotation.stats import distances, resampling
from annotation.stats.report import Agreement
from annotation.stats.resampling import Estimate
from tests.stats.builders import by_unit, coding, compare, question, values


def test_one_label_for_everything_is_undefined_at_full_raw_agreement():
    found = by_unit("ppp", "ppp", "pp.").statistics("nominal")
    assert found.pop("percent").value == found.pop("unanimous").value == 1
    assert {(each.value, each.n, "only one label" in each.reason) for each in found.values()} == {
        (None, 3, True)
    }


def test_a_missing_label_is_no_label():
    assert values(by_unit("pp.", "ppp", "n.n"))["alpha"] == 1


def test_one_rare_label_gives_no_credit_despite_high_raw_agreement():
    found = values(by_unit(*["pp"] * 19, "pn"))
    assert (found["alpha"], found["percent"]) == (0, 0.95)


def test_coders_who_share_nothing_have_no_overlap():
    assert set(by_unit("p.", ".n").statistics("nominal").values()) == {Estimate(None, 0, reason="no overlap")}


def test_unanimous_counts_units_while_percent_averages_pairs():
    found = values(by_unit("aaa", "aab"))
    assert (found["unanimous"], found["percent"]) == (0.5, pytest.approx(2 / 3))


def test_several_choices_match_a_calculation_by_hand():
    answers = [(["a"], ["a", "b"]), (["b"], ["b"]), ([], []), (["a"], ["a"])]
    reviews = [
        (f"t{n}", *(coding("tt", [], q=[chosen]) for chosen in pair)) for n, pair in enumerate(answers)
    ]
    found = Agreement(compare(*reviews, questions=[question("ab", "several")])).details("xy")["questions"][
        "q"
    ]

    assert found["labels"]["a"]["alpha"].value == 1
    # b has 3 yes and 5 no, with one unit in dispute: 1 − 7 × 1 / (3 × 5).
    assert found["labels"]["b"]["alpha"].value == pytest.approx(8 / 15)
    assert found["labels"]["b"]["specific"].value == pytest.approx(2 / 3)
    # {a} 3 times, {b} twice, {} twice, {a, b} once. A subset is 2/3 away from {a, b}; all else is 1 apart.
    expected = 3 * 2 + 3 * 2 + 2 * 2 + 2 * 1 + (3 + 2) * 2 / 3
    assert (found["level"], found["alpha"].value) == ("masi", pytest.approx(1 - 7 * (2 / 3) / expected))


def test_masi_tells_subsets_from_overlaps():
    sets = [frozenset(chosen) for chosen in ("ab", "a", "bc", "d", "")]
    assert distances.masi(sets)[0] == pytest.approx([0, 1 - 1 / 2 * 2 / 3, 1 - 1 / 3 * 1 / 3, 1, 1])


def test_repeating_clauses_within_reviews_does_not_narrow_the_interval():
    def interval(clauses):
        text, starts = " ".join(["word"] * clauses), range(0, 5 * clauses, 5)
        pairs = ["aa", "bb", "ab", "aa", "bb"] * 8
        reviews = [(text, *(coding(text, starts, q=label * clauses) for label in pair)) for pair in pairs]
        kappa = Agreement(compare(*reviews, questions=[question("ab")])).summary()["questions"]["q"][
            "cohen_kappa"
        ]
        return kappa.low, kappa.high

    low, high = interval(1)
    assert low < high
    assert interval(10) == (low, high)


def test_large_studies_whose_weights_are_bytes_get_the_same_intervals(monkeypatch):
    units = ["112", "22.", "131", "333", "121"] * 7
    small = by_unit(*units).statistics("ordinal")
    monkeypatch.setattr(resampling, "MOST_AS_FLOATS", 10)
    monkeypatch.setattr(resampling, "BLOCK", 4)
    for name, large in by_unit(*units).statistics("ordinal").items():
        assert [large.low, large.high] == pytest.approx([small[name].low, small[name].high], abs=1e-5)
