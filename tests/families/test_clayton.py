"""Clayton's test against a sum over every phase, with absent parents written out as he does."""

from itertools import product

import numpy as np
import pytest

import famhap as fh
from famhap.families.genotypes import Families
from famhap.families.pedigree import nuclear_pedigree
from famhap.families.simulate import Design, simulate_trios


def slow_test(codes):
    """The model-based and the robust statistic, for codes of shape [markers, families, 3, 2]."""
    haplotypes = np.array(list(product(*(range(1, marker.max() + 1) for marker in codes))))
    phases = np.array(list(product(range(len(haplotypes)), repeat=4)))
    carried = np.sort(haplotypes.T[:, phases[:, [[0, 1], [2, 3], [0, 2]]]])
    fits = ((carried[:, None] == codes[:, :, None]) | (codes[:, :, None] == 0)).all(axis=(0, 3, 4))
    slots = np.eye(len(haplotypes))[phases]
    f = np.full(len(haplotypes), 1 / len(haplotypes))
    for _ in range(300):
        weights = fits * f[phases].prod(axis=1)
        weights /= weights.sum(axis=1, keepdims=True)
        f = weights.mean(axis=0) @ slots.mean(axis=1)

    c, j_gg, j_ug, j_uu, scores = np.diag(f) - np.outer(f, f), 0, 0, 0, []
    for w, present in zip(weights, codes[:, :, :2].any(axis=(0, 3)), strict=True):
        m = 2 + present.sum()
        d = [slots[:, 2 * p] - (slots[:, 2 * p + 1] if present[p] else f) for p in (0, 1)]
        n = (slots * np.array([1, present[0], 1, present[1]])[:, None]).sum(axis=1)
        u = (d[0] + d[1]) / 2
        covariance = np.cov(u.T, n.T, aweights=w, bias=True).reshape(2, len(f), 2, len(f))
        j_gg += m * c - covariance[1, :, 1]
        j_ug += (4 - m) * c / 2 - covariance[0, :, 1]
        j_uu += sum((x.T * w) @ x for x in d) / 4 - covariance[0, :, 0]
        scores.append((w @ u, w @ n - m * f))
    u, s = np.array(scores).transpose(1, 0, 2)
    slope = j_ug @ np.linalg.pinv(j_gg, rtol=1e-6)
    efficient, total = u - s @ slope.T, u.sum(axis=0)
    return [
        total @ np.linalg.pinv(v, rtol=1e-6) @ total for v in (j_uu - slope @ j_ug.T, efficient.T @ efficient)
    ]


@pytest.mark.parametrize(
    "flaws", [{}, {"one_parent": 0.5}, {"one_parent": 0.3, "no_parents": 0.2, "missing_calls": 0.15}]
)
def test_against_every_phase(flaws):
    frequencies = {"11": 0.25, "12": 0.2, "21": 0.15, "22": 0.15, "31": 0.15, "32": 0.1}
    families = simulate_trios(Design(frequencies=frequencies, relative_risk=1.7, **flaws), 80, seed=2)
    results = [fh.clayton_test(families, ["M1", "M2"], variance=variance) for variance in ("model", "robust")]
    expected = slow_test(families.calls().codes.reshape(2, 80, 3, 2))
    assert [result.statistic for result in results] == pytest.approx(expected, rel=2e-3)
    assert [result.df for result in results] == [5, 5]


def test_twins_count_once_with_the_robust_variance():
    trios = simulate_trios(Design(relative_risk=1.5), 100, seed=3)
    codes = trios.calls().codes.reshape(2, 100, 3, 2)[:, :, [0, 1, 2, 2]]
    twins = Families.from_codes(nuclear_pedigree(100, affected=2), codes.reshape(2, -1, 2))
    for variance, factor in [("robust", 1), ("model", 2)]:
        single, double = (fh.clayton_test(each, "M1,M2", variance=variance) for each in (trios, twins))
        assert double.statistic == pytest.approx(factor * single.statistic, rel=1e-3)
    assert "related" in double.notes[0]


def test_every_case_is_accounted_for():
    codes = simulate_trios(Design(), 50, seed=4).calls().codes.copy()
    codes[:, :3], codes[0, 3], codes[0, 5] = 0, 1, 2
    result = fh.clayton_test(Families.from_codes(nuclear_pedigree(50), codes), "M1,M2")
    assert result.n_families == 48 and len(result.notes) == 2


def test_one_haplotype_has_no_test():
    result = fh.clayton_test(Families.from_codes(nuclear_pedigree(5), np.ones((1, 15, 2), int)), "M1")
    assert result.df == 0 and np.isnan(result.pvalue)


def test_x_is_refused():
    with pytest.raises(fh.InputError, match="autosomes"):
        fh.clayton_test(Families.from_codes(nuclear_pedigree(1), np.ones((1, 3, 2), int), chrom="X"), "M1")


def test_real_haplotypes_agree_with_the_likelihood_ratio(data):
    crohn = fh.read_families(data / "families" / "crohn.ped")
    markers = crohn.markers.index[25:28]
    score, ratio = (
        fh.clayton_test(crohn, markers, variance="model"),
        fh.haplotype_test(crohn, markers, method="paper"),
    )
    assert score.statistic == pytest.approx(ratio.statistic, rel=0.2)
