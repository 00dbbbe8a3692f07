"""The poster's mixture, against disclapmix and against its own formulas."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import famhap as fh
from famhap.laplace import discrete_laplace, fit
from famhap.ystr.em import Cells, climb


@pytest.mark.parametrize("name", ["danes", "germany", "simulated_5000", "europe"])
def test_every_disclapmix_fit_is_reached_or_beaten(real, reference, name):
    for row in (
        pd.read_csv(reference / "disclapmix_fits.tsv", sep="\t").query("database == @name").itertuples()
    ):
        mixture = fh.fit_laplace(real[name], clusters=row.clusters)
        assert (real[name].n_men, len(real[name].loci)) == (row.men, row.loci)
        assert mixture.loglik >= row.loglik - 1e-3 and mixture.n_parameters == row.parameters
        assert mixture.bic + 2 * mixture.loglik == pytest.approx(row.bic + 2 * row.loglik, abs=3e-3)


@pytest.mark.parametrize("seed", range(4))
def test_the_danes_have_disclapmix_s_four_clusters(real, reference, seed):
    theirs = json.loads((reference / "disclapmix_danes_4.json").read_text())
    mixture = fh.fit_laplace(real["danes"], seed=seed)
    assert mixture.n_clusters == 4 and mixture.search.index.max() > 4
    assert sorted(mixture.centres[theirs["loci"]].to_numpy().tolist()) == sorted(theirs["centres"])
    ours = mixture.frequency(pd.DataFrame(theirs["haplotypes"], columns=theirs["loci"]))
    assert ours == pytest.approx(theirs["frequencies"], rel=1e-3, abs=0)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 6))
def test_the_fit_is_the_model_that_it_reports(seed, loci, clusters):
    alleles = np.random.default_rng(seed).integers(-4, 5, size=(60, loci))
    mixture = fh.fit_laplace(pd.DataFrame(alleles).add_prefix("locus"), clusters=clusters)
    p = mixture.dispersions.to_numpy()
    joint = (
        discrete_laplace.pmf(alleles[:, None], p, loc=mixture.centres).prod(axis=2)
        * mixture.weights.to_numpy()
    )
    assert mixture.frequency(mixture.database) == pytest.approx(joint.sum(axis=1), rel=1e-9, abs=0)
    assert mixture.memberships().to_numpy() == pytest.approx(joint / joint.sum(axis=1, keepdims=True))
    assert mixture.loglik == pytest.approx(np.log(joint.sum(axis=1)).sum())
    assert p * p[0, 0] == pytest.approx(np.outer(p[:, 0], p[0]))  # log p is a sum of two effects


def test_one_cluster_is_eq_8_to_10():
    alleles = discrete_laplace.rvs([0.1, 0.6], loc=[3, -20], size=(501, 2), random_state=1)
    mixture = fh.fit_laplace(pd.DataFrame(alleles).add_prefix("locus"), clusters=1)
    for k in range(2):
        assert (mixture.dispersions.iloc[0, k], mixture.centres.iloc[0, k]) == pytest.approx(
            fit(alleles[:, k])
        )


def test_the_kernel_agrees_with_the_frequencies_on_every_form_of_call(model):
    mixture = model.laplace
    assert mixture.log_frequency(mixture.database).sum() == pytest.approx(mixture.loglik, abs=0.1)
    assert mixture.centres[["DYS385a", "DYS385b"]].sort_values("DYS385a").to_numpy().tolist() == [
        [11, 14],
        [13, 15],
    ]
    cells = Cells.of(mixture.database)
    for factor in 0.97, 1.03:
        moved = mixture.clusters.take(np.arange(2))
        moved.dispersions[:, mixture.database.locus_names.index("DYS385")] *= factor
        assert climb(cells, moved, steps=0).loglik < mixture.clusters.loglik


def test_the_fit_ignores_threads_and_the_order_of_rows_and_columns():
    table = pd.DataFrame(np.random.default_rng(1).integers(5, size=(2500, 14))).add_prefix("locus")
    first = fh.fit_match_model(table, clusters=3, threads=1)
    second = fh.fit_match_model(table.iloc[::-1, ::-1], clusters=3, threads=3)
    assert first.laplace.loglik == second.laplace.loglik
    assert np.array_equal(first.frequency(table[:1100]), second.frequency(table[:1100]))


def test_counts_are_the_same_as_rows(men):
    counted = men.drop(columns="Sample").value_counts().reset_index()
    assert fh.fit_laplace(counted, clusters=2).loglik == fh.fit_laplace(men, clusters=2).loglik


def test_bic_chooses_among_candidates(men):
    mixture = fh.fit_laplace(men, clusters=[1, 2, 4])
    assert mixture.search.index.tolist() == [1, 2, 4] and mixture.n_clusters == 2
    assert "still falling" in str(fh.fit_laplace(men, clusters=range(1, 3)))


def test_samples_follow_the_frequencies(model):
    sample = model.laplace.sample(40_000, seed=1)
    assert sample.equals(model.laplace.sample(40_000, seed=1))
    shares = sample[["DYS19", "DYS385"]].value_counts(normalize=True).head(4)
    assert shares.to_numpy() == pytest.approx(
        model.laplace.frequency(shares.index.to_frame(index=False)), rel=0.1
    )


@pytest.mark.parametrize("alleles", [[14, 14], [14, 15], [14] * 50, [9, 20, 0]])
def test_degenerate_databases_give_probabilities(alleles):
    model = fh.fit_match_model(pd.DataFrame({"DYS19": alleles}))
    match = model.match({"DYS19": 17.2})
    assert 0 < match.mixture < 1 and 0 < match.interval[0] <= match.probability <= match.interval[1] <= 1


def test_an_absurd_outlier_breaks_nothing():
    table = pd.DataFrame([[0] * 30] * 500 + [[999] * 30]).add_prefix("locus")
    model = fh.fit_match_model(table)
    assert np.isfinite(model.laplace.loglik)
    assert (model.laplace.frequency(-table) > 0).all() and (model.frequency(-table) > 0).all()


@pytest.mark.parametrize(
    "options", [{"clusters": c} for c in (0, 1.5, "2", [], 3, 201)] + [{"seed": -1}, {"threads": 0}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(fh.InputError, match=next(iter(options))):
        fh.fit_laplace(pd.DataFrame({"DYS19": [14, 15]}), **options)


@pytest.mark.parametrize(
    ("clusters", "theirs"), [(5, -39887.04), (6, -39251.54), (7, -38595.55), (8, -37995.70)]
)
def test_larger_german_fits_reach_disclapmix_1_7_4(real, clusters, theirs):
    assert fh.fit_laplace(real["germany"], clusters=clusters).loglik >= theirs - 0.005
