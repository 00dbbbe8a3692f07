"""Eq. 4 against its recurrence, its limit, and simulated men."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import famhap as fh
from famhap.evolution.alleles import (
    allele_process,
    difference_distribution,
    mutation_difference,
    pair_differences,
)


@given(size=st.integers(2, 10**12), rate=st.floats(0, 1), generations=st.integers(1, 150))
def test_equation_4_matches_its_recurrence(size, rate, generations):
    q = mutation_difference(rate).to_numpy()
    eta = q
    for _ in range(generations - 1):
        fathers = eta * (1 - 1 / size)
        fathers[len(eta) // 2] += 1 / size
        eta = np.convolve(q, fathers)
    exact = difference_distribution(size=size, mutation_rate=rate, generations=generations)
    assert np.allclose(exact, eta[2 * generations + exact.index], rtol=0, atol=1e-13)
    assert exact.sum() == pytest.approx(1, abs=1e-12)


def test_known_values():
    process = allele_process(size=100, mutation_rate=0.05, generations=60)
    assert process.pmf([0, 1, -2, 3, 999]) == pytest.approx(
        [0.24253202, 0.16576458, 0.10323935, 0.05850279, 0], abs=1e-8
    )


@pytest.mark.parametrize(("size", "rate"), [(2, 1.0), (50, 0.1), (10**6, 0.003)])
def test_limit_is_the_fixed_point_of_the_recurrence(size, rate):
    limit = difference_distribution(size=size, mutation_rate=rate)
    fathers = limit * (1 - 1 / size) + (limit.index == 0) / size
    assert np.allclose(np.convolve(fathers, mutation_difference(rate), "same"), limit, rtol=0, atol=1e-14)
    assert limit @ limit.index**2 == pytest.approx(2 * size * rate, rel=1e-6)


@pytest.mark.parametrize(("size", "rate", "generations"), [(2, 0.3, 4), (20, 0.1, 100), (1000, 0.05, 30)])
def test_simulated_differences_follow_equation_4(size, rate, generations):
    settings = {"generations": generations, "initial_size": size, "mutation_rates": [rate]}
    populations = [fh.fisher_wright(**settings, seed=seed) for seed in range(600)]
    shares = pd.DataFrame(map(pair_differences, populations)).fillna(0)[[0, 1, 2, 3]]
    exact = difference_distribution(size=size, mutation_rate=rate, generations=generations)
    assert ((shares.mean() - exact.loc[0:3]).abs() < 4 * shares.sem()).all()


def test_without_mutation_all_men_are_alike():
    process = allele_process(size=10, mutation_rate=0, generations=5, replicates=2)
    assert np.allclose(process.table.loc[0], 1) and process.distance() < 1e-12
    assert len(process.plot().get_legend().get_texts()) == 3


@pytest.mark.parametrize(
    "settings",
    [{"size": 1}, {"mutation_rate": -0.1}, {"generations": 0}, {"replicates": 1}, {"size": 10**14}],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(fh.InputError):
        allele_process(**{"size": 10, "mutation_rate": 0.1} | settings)
