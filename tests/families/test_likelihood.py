"""The paper's test against a brute-force sum, the plain EM and UNPHASED."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import chi2

import famhap as fh
from famhap.families.genotypes import Families
from famhap.families.likelihood import Likelihood
from famhap.families.paper import paper_run, paper_test
from famhap.families.pedigree import nuclear_pedigree


def random_calls(seed, alleles, trios, gaps=0.25, errors=0.0):
    rng = np.random.default_rng(seed)
    parents = 1 + (rng.random((len(alleles), 2, trios, 2)) * np.reshape(alleles, (-1, 1, 1, 1))).astype(
        np.uint8
    )
    calls = np.concatenate([parents, parents[..., 0].transpose(0, 2, 1)[:, None]], axis=1)
    calls[rng.random(calls.shape) < errors] = 1
    calls[rng.random(calls.shape[:3]) < gaps] = 0
    calls[:, rng.random((3, trios)) < gaps / 2] = 0
    return np.sort(calls)


def as_families(calls, **options):
    codes = calls.transpose(0, 2, 1, 3).reshape(len(calls), -1, 2)
    return Families.from_codes(nuclear_pedigree(calls.shape[2]), codes, **options)


def allowed_phases(calls, haplotypes):
    """[trio, i, j, k, l], from the definition."""
    fits = np.ones((3, calls.shape[2], len(haplotypes), len(haplotypes)), bool)
    for (x, first), (y, second) in product(enumerate(haplotypes), repeat=2):
        pair = np.sort(np.column_stack([first, second]))[:, None, None]
        fits[:, :, x, y] = ((calls == pair) | (calls == 0)).all(axis=(0, 3))
    return np.einsum("rij,rkl,rik->rijkl", *fits)


def brute_joint(allowed, frequencies):
    return np.einsum("rijkl,i,j,k,l->rijkl", allowed, *frequencies.T, *frequencies.T)


@given(st.integers(0, 2**32), st.sampled_from([(2,), (5,), (2, 2), (3, 4), (1, 3), (2, 3, 2), (2, 2, 2)]))
def test_e_step_equals_the_sum_over_every_phase(seed, alleles):
    calls = random_calls(seed, alleles, 12, errors=0.03)
    likelihood = Likelihood(calls)
    haplotypes = likelihood.classes[: likelihood.n_haplotypes]
    frequencies = np.random.default_rng(seed).dirichlet(np.ones(len(haplotypes)), 2).T
    joint = brute_joint(allowed_phases(calls, haplotypes), frequencies)
    chance = joint.sum(axis=(1, 2, 3, 4))
    used = (chance > 0) & calls.any(axis=(0, 1, 3))
    assert (likelihood.used == used).all()
    assert np.isclose(likelihood.evaluate(frequencies).loglik, np.log(chance[used]).sum())


@given(st.integers(0, 2**32), st.sampled_from([(4,), (2, 2), (3, 3), (2, 2, 2)]))
def test_reported_fit_is_the_brute_force_maximum(seed, alleles):
    calls = random_calls(seed, alleles, 25)
    test = paper_test(Likelihood(calls))
    allowed = allowed_phases(calls, test.likelihood.classes[: test.likelihood.n_haplotypes])
    for fit in (test.null, test.free):
        assert np.isclose(
            np.log(brute_joint(allowed, fit.frequencies).sum(axis=(1, 2, 3, 4))).sum(), fit.loglik
        )
    assert test.free.loglik >= max(test.null.loglik, paper_run(test.likelihood, null=False)[-1].loglik) - 2e-3


def test_the_papers_run_is_equation_6_at_every_step():
    calls = random_calls(1, (2, 3), 30)
    likelihood = Likelihood(calls)
    allowed = allowed_phases(calls, likelihood.classes[:6])[likelihood.used]
    frequencies = np.full((6, 2), 1 / 6)
    for step in paper_run(likelihood, null=False)[:8]:
        assert np.allclose(step.frequencies, frequencies)
        joint = brute_joint(allowed, frequencies)
        weights = (joint / joint.sum(axis=(1, 2, 3, 4), keepdims=True)).mean(axis=0)
        margins = [np.einsum(f"ijkl->{place}", weights) for place in "ijkl"]
        frequencies = np.column_stack([margins[0] + margins[2], margins[1] + margins[3]]) / 2


def test_intervals_and_single_tests_match_a_general_optimiser():
    calls = random_calls(2, (3,), 80)
    result = fh.haplotype_test(as_families(calls), ["M1"], method="paper", reference="1")
    allowed = allowed_phases(calls, [[1], [2], [3]])

    def best(log_risks):
        def loss(x):
            logits = np.array([0, x[0], x[1]])
            frequencies = np.column_stack([softmax(logits + log_risks(x[2])), softmax(logits)])
            return -np.log(brute_joint(allowed, frequencies).sum(axis=(1, 2, 3, 4))).sum()

        return -minimize(loss, np.zeros(3)).fun

    for bound in np.log(result.haplotypes.loc["2", ["ci_low", "ci_high"]]):
        assert 2 * (result.loglik - best(lambda free, bound=bound: [0, bound, free])) == pytest.approx(
            3.841, abs=0.01
        )
    pair = next(name for name in result.genotypes.index if set(name.split("/")) == {"2", "3"})
    bound = np.log(result.genotypes.loc[pair, "ci_high"])
    assert 2 * (result.loglik - best(lambda free: [0, free, bound - free])) == pytest.approx(3.841, abs=0.01)
    single = chi2.sf(2 * (best(lambda free: [0, 0, free]) - result.loglik_null), 1)
    assert result.haplotypes.loc["3", "pvalue"] == pytest.approx(single, abs=1e-3)


def test_the_default_leaves_the_saddle_and_the_papers_run_does_not():
    families = as_families(np.tile(np.uint8([1, 2]), (2, 3, 50, 1)))
    assert fh.haplotype_test(families, "M1,M2").loglik == pytest.approx(-103.972, abs=1e-3)
    own = fh.haplotype_test(families, "M1,M2", method="paper", restarts=0)
    assert own.loglik == pytest.approx(-207.944, abs=1e-3)
    assert own.trace.loc["alternative", "loglik"].iloc[-1] == own.loglik


def test_x_likelihood_counts_one_haplotype_for_each_man():
    daughters = [[2, 2], [1, 2], [1, 2]], [[2, 2], [1, 1], [1, 2]]  # Transmitted 2, 1, 2, 1; kept 2, 1
    sons = [[2, 2], [1, 2], [1, 1]], [[2, 2], [2, 2], [2, 2]]  # Transmitted 1, 2; kept 2, 2, 2, 2
    people = daughters[0], sons[0], daughters[1], sons[1]
    families = Families.from_codes(nuclear_pedigree(4), np.reshape(people, (1, -1, 2)), chrom="X")
    table = fh.haplotype_test(families, "M1", method="paper").haplotypes
    assert table.loc["2", ["transmitted", "untransmitted"]].tolist() == pytest.approx([3 / 6, 5 / 6])


@pytest.fixture(scope="module")
def crohn(data):
    return fh.read_families(data / "families/crohn.ped")


def test_crohn_matches_the_plain_em_and_unphased(crohn, reference):
    frequencies = pd.read_csv(reference / "crohn_paper_frequencies.tsv", sep="\t", dtype={"haplotype": str})
    for row in pd.read_csv(reference / "crohn_paper_test.tsv", sep="\t").itertuples():
        markers, families = row.markers.split(","), crohn
        if row.source.startswith("UNPHASED"):
            codes, trios = crohn.calls(crohn.locate(markers)).codes.copy(), crohn.pedigree.trios
            untyped = ~codes[:, trios.child].any(axis=(0, 2))
            codes[:, trios.father[untyped]] = codes[:, trios.mother[untyped]] = 0
            families = Families.from_codes(crohn.pedigree, codes, markers=crohn.markers.loc[markers])
        for restarts in (None, 0):
            result = fh.haplotype_test(families, markers, method="paper", restarts=restarts)
            assert result.n_families == row.n_families and result.converged
            found = result.loglik_null, result.loglik, result.statistic
            assert found == pytest.approx((row.loglik_null, row.loglik, row.statistic), abs=1e-3)
            if families is crohn:
                expected = frequencies[frequencies["window"] == row.window].set_index("haplotype").iloc[:, 1:]
                assert result.df == row.df and set(result.haplotypes.index) == set(expected.index)
                assert np.allclose(
                    result.haplotypes.loc[expected.index, expected.columns], expected, atol=1e-4
                )
                table = result.haplotypes
                assert (
                    (table["ci_low"] <= table["relative_risk"]) & (table["relative_risk"] <= table["ci_high"])
                ).all()


@pytest.mark.parametrize("name", ["crohn.ped", "simulated_1000.bed"])
def test_windows_of_twenty_snps(data, name):
    families = fh.read_families(data / "families" / name)
    result = fh.haplotype_test(families, families.markers.index[20:40])
    assert result.n_families == len(families.pedigree.trios) and result.converged
    assert result.paper.likelihood.n_haplotypes < 2000 and result.loglik > result.loglik_null
    assert result.haplotypes["null"].sum() == pytest.approx(1) and 0 < result.pvalue <= 1


def test_a_result_survives_pickling():
    result = fh.haplotype_test(as_families(random_calls(3, (2, 2), 100)), "M1,M2")
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).haplotypes, result.haplotypes)


@pytest.mark.parametrize("alleles", [(2,) * 33, (200,) * 9])
def test_too_wide_a_window_is_refused(alleles):
    families = as_families(random_calls(4, alleles, 50))
    with pytest.raises(fh.InputError, match="at most 32 markers"):
        fh.haplotype_test(families, families.markers.index)
