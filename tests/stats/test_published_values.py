"""Worked examples from the literature. A full stop is a missing label."""

import numpy as np
import pytest

from annotation.stats.resampling import Resamples
from annotation.stats.unitizing import Segments, Unitizing
from tests.stats.builders import by_coder, by_unit, values


def test_krippendorff_four_coders_with_missing_labels():
    """Krippendorff (2004), p. 230. AC1 and Fleiss' kappa as the irrCAC package documents them."""
    labels = by_coder("123321412...", "1233224125..", ".33323422513", "12332441251.")
    found = values(labels)
    assert [round(found[f"alpha_{level}"], 3) for level in ("nominal", "ordinal", "interval", "ratio")] == [
        0.743, 0.815, 0.849, 0.797,
    ]  # fmt: skip
    assert round(found["ac1"], 5) == 0.77544
    assert round(labels.pooled.ac1_standard_error(), 5) == 0.14295
    assert round(found["fleiss_kappa"], 5) == 0.76117


def test_krippendorff_binary_and_nominal():
    """Krippendorff (2004), pp. 224 and 227."""
    assert round(values(by_coder("1100000000", "0110010100"))["alpha"], 3) == 0.095
    assert round(values(by_coder("aabbbbbccccc", "abbbbbcccccc"))["alpha"], 3) == 0.734


def test_hayes_and_krippendorff_ordinal():
    """Hayes & Krippendorff (2007), p. 84."""
    labels = by_coder(
        "112.001122.01311211000201001111223222221",
        "1130000.21102311121000302102111122222221",
        "203000222100221123001.30.1012202.2232.21",
        ".13....0.10022...31.103021122..122...12.",
        "2..0001.2....3112..0.0..2.0..20.2.2222.1",
    )
    assert round(values(labels)["alpha_ordinal"], 4) == 0.7598


def test_fleiss_diagnoses():
    """Fleiss (1971), p. 379."""
    patients = """
        444444 222555 233335 555555 222444 113333 333355 113334 114444 555555
        144444 124444 222333 144444 224445 333335 111455 111112 224444 133555
        555555 244444 224555 114444 144445 222224 111155 224444 133333 555555
    """
    assert round(values(by_unit(*patients.split()))["fleiss_kappa"], 2) == 0.43


def test_artstein_and_poesio_two_labels():
    """Artstein & Poesio (2008), p. 558. Scott's pi is Fleiss' kappa for two coders."""
    found = values(by_unit(*["ss"] * 20, *["is"] * 20, *["si"] * 10, *["ii"] * 50))
    assert [round(found[name], 3) for name in ("percent", "fleiss_kappa", "cohen_kappa")] == [
        0.7,
        0.341,
        0.348,
    ]


def test_artstein_and_poesio_three_labels():
    """Artstein & Poesio (2008), p. 568."""
    found = values(by_unit(*["ss"] * 46, *["is"] * 6, *["ii"] * 32, *["ic"] * 6, *["cc"] * 10))
    assert [round(found[name], 4) for name in ("percent", "fleiss_kappa", "cohen_kappa")] == [
        0.88,
        0.7995,
        0.8013,
    ]
    assert round(found["alpha"], 2) == 0.8


def test_krippendorff_unitizing():
    """Krippendorff (2004), p. 254, with the digits of DKPro Statistics. The text runs from 150 to 450."""
    c, k = 0, 1
    spans = [(225, 70, 0, c), (370, 30, 0, c), (220, 80, 1, c), (355, 20, 1, c), (400, 20, 1, c)]
    spans += [(180, 60, 0, k), (300, 50, 0, k), (180, 60, 1, k), (300, 50, 1, k)]
    start, length, seat, label = np.array(sorted(spans)).T
    segments = Segments(np.zeros(9, int), seat, start - 150, start - 150 + length, label)
    unitizing = Unitizing(segments, np.array([300]), np.array([2]), Resamples(1))

    assert [unitizing.observed[each][0] / 300 for each in (c, k)] == pytest.approx([0.0144, 0], abs=5e-5)
    assert [unitizing.expected[each][0] / 300 for each in (c, k)] == pytest.approx([0.0532, 0.049], abs=5e-5)
    assert [unitizing.alpha(each).value for each in (c, k, None)] == pytest.approx(
        [0.7286, 1, 0.8591], abs=5e-4
    )
