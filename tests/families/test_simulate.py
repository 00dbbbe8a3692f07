"""The trio simulator, against rejection sampling and against its settings."""

import numpy as np
import pytest
from scipy.stats import chisquare

import famhap as fh
from famhap.families.simulate import Design, DiseaseModel, draw_codes, simulate_trios, transmitted_pairs

FREQUENCIES = {"1": 0.2, "2": 0.5, "3": 0.3}


def test_the_formula_equals_recruiting_affected_children():
    rng, q, e = np.random.default_rng(0), 0.3, 2.5
    frequencies = np.array(list(FREQUENCIES.values()))
    haplotypes = rng.choice(3, (200_000, 2), p=frequencies)
    has_allele = rng.random(haplotypes.shape) < q * np.where(haplotypes == 0, e, (1 - 0.2 * e) / 0.8)
    cases = haplotypes[rng.random(200_000) < np.array([0.05, 0.8, 0.9])[has_allele.sum(axis=1)]]
    expected = transmitted_pairs(frequencies, DiseaseModel(q, (0.9, 0.8, 0.05)), e=e)
    assert chisquare(np.bincount(cases @ [3, 1]), expected.ravel() * len(cases)).pvalue > 0.001


def test_transmitted_and_untransmitted_frequencies():
    codes = draw_codes(
        Design(frequencies=FREQUENCIES, relative_risk={"1": 3}), 50_000, np.random.default_rng(1)
    )
    child, parents = np.bincount(codes[0, :, 2].ravel())[1:], np.bincount(codes[0, :, :2].ravel())[1:]
    np.testing.assert_allclose(child / 100_000, np.array([0.6, 0.5, 0.3]) / 1.4, atol=0.006)
    np.testing.assert_allclose((parents - child) / 100_000, [0.2, 0.5, 0.3], atol=0.006)


def test_gaps():
    design = Design(one_parent=0.4, no_parents=0.1, absent_fathers=0.8, missing_calls=0.05)
    missing = (draw_codes(design, 50_000, np.random.default_rng(2))[..., 0] == 0).mean(axis=(0, 1))
    np.testing.assert_allclose(missing, 1 - 0.95 * np.array([0.58, 0.82, 1]), atol=0.007)


def test_errors():
    clean, noisy = (
        draw_codes(Design(error_rate=rate), 20_000, np.random.default_rng(3)) for rate in (0, 0.05)
    )
    change = noisy.sum(axis=-1, dtype=int) - clean.sum(axis=-1, dtype=int)
    assert np.abs(change).max() == 1 and np.abs(change).mean() == pytest.approx(0.05, abs=0.003)


def test_stratification():
    design = Design(frequencies={"1": 0.5, "2": 0.5}, fst=0.16, one_parent=0.45)
    codes = draw_codes(design, 50_000, np.random.default_rng(4))[0]
    children, incomplete = codes[:, 2], (codes == 0).any(axis=(1, 2))
    assert (children[:, 0] != children[:, 1]).mean() == pytest.approx(0.5 * (1 - 0.16), abs=0.007)
    assert incomplete.mean() == pytest.approx(0.45, abs=0.007)
    assert (children[incomplete] == 1).mean() == pytest.approx(0.5 + 0.2 * 0.6, abs=0.007)


def test_seeds_names_and_fixed_gaps():
    design, missing = Design(frequencies={"12-A": 0.5, "9-C": 0.5}), np.zeros((2, 20, 3), bool)
    missing[1, 0, 1] = True
    one, again, other = (simulate_trios(design, 20, missing=missing, seed=seed) for seed in (1, 1, 2))
    assert one.fingerprint() == again.fingerprint() != other.fingerprint()
    assert one.calls().alleles == [("9", "12"), ("A", "C")]
    assert np.argwhere(one.calls().codes[..., 0] == 0).tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "recessive", "e": 4.01}, "1/F1 = 4"),
        ({"model": DiseaseModel(0.5, (1, 0.5, 0.1)), "e": 3}, "1/q = 2"),
        ({"model": "common", "e": -1}, "at least 0"),
        ({"e": 2}, "needs a disease model"),
        ({"model": "common", "relative_risk": 2}, "either"),
        ({"model": "additive"}, "must be one of"),
        ({"error_rate": -0.1}, "error_rate must be at least 0"),
        ({"one_parent": 0.7, "no_parents": 0.7}, "at most 1"),
        ({"frequencies": {"1": 0.5, "2": 0.2}}, "add up to 1"),
        ({"frequencies": {"11": 0.5, "2": 0.5}}, "one allele for each marker"),
        ({"risk_haplotype": "33"}, "must be one of"),
        ({"fst": 0.5}, "fst must be below"),
    ],
)
def test_impossible_settings(settings, message):
    with pytest.raises(fh.InputError, match=message):
        Design(**settings)
