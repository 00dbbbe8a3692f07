"""`fisher_wright` against a simulator that follows every man, and against exact moments."""

import _thread
import json
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import famhap as fh
from famhap.display import to_json
from famhap.evolution.stepping import Generation


def simulate(**settings):
    return fh.fisher_wright(
        **{"generations": 10, "initial_size": 100, "mutation_rates": [0.05] * 3, "seed": 1} | settings
    )


def man_by_man(size, rates, generations, growth, rng):
    men = np.zeros((size, len(rates)), int)
    for _ in range(generations):
        if growth is None:
            men = men[rng.integers(size, size=size)]
        else:
            men = men.repeat(rng.poisson(growth, len(men)), axis=0)
        men = men + (rng.random(men.shape) < rates) * rng.choice([-1, 1], men.shape)
    return np.unique(men, axis=0, return_counts=True)


def summaries(haplotypes, counts):
    by_locus = [*(counts @ haplotypes), *(counts @ haplotypes**2)]
    return [counts.sum(), len(counts), counts.max(initial=0), (counts == 1).sum(), counts @ counts, *by_locus]


@pytest.mark.parametrize(
    ("size", "rates", "generations", "growth"),
    [
        (3, [0.3, 0.1], 5, None),
        (60, [0.01, 0.0, 0.2], 20, None),
        (20, [0.02, 0.1], 15, 1.15),
        (200, [0.05] * 10, 6, 0.8),
        (1500, [0.2, 0.05, 0.3], 2, None),
    ],
)
def test_kernel_agrees_in_distribution_with_a_simulation_of_every_man(size, rates, generations, growth):
    rng = np.random.default_rng(2)
    settings = {"initial_size": size, "mutation_rates": rates, "generations": generations, "seed": rng}
    settings |= {"offspring": "poisson", "growth": growth} if growth else {}
    populations = [simulate(**settings) for _ in range(500)]
    ours = [summaries(each.haplotypes, each.counts) for each in populations]
    plain = [summaries(*man_by_man(size, rates, generations, growth, rng)) for _ in range(500)]
    assert stats.ks_2samp(ours, plain, method="asymp").pvalue.min() > 0.001


@pytest.mark.parametrize("men_per_haplotype", [1, 100, 200_000])
def test_loci_mutate_independently_at_their_own_rates(men_per_haplotype):
    rates = np.array([0.3, 0.0, 0.02, 0.6, 0.0])
    founders = np.zeros((200_000 // men_per_haplotype, 5))
    population = simulate(generations=1, initial_size=200_000, founders=founders, mutation_rates=rates)
    chances = np.where(population.haplotypes == 0, 1 - rates, rates / 2).prod(axis=1)
    assert len(chances) == 27
    assert stats.chisquare(population.counts, 200_000 * chances).pvalue > 0.001


@pytest.mark.parametrize(
    ("fathers", "growth"), [(1, 0.3), (1, 1.02), (7, 2.5), (63, 1.01), (64, 1.0), (2, 40.0)]
)
def test_sons_are_poisson(fathers, growth):
    rows, mean = 100_000, fathers * growth
    founders = {"founders": np.arange(rows)[:, None], "initial_size": rows * fathers, "mutation_rates": [0]}
    counts = simulate(generations=1, offspring="poisson", growth=growth, **founders).counts
    seen = np.bincount(counts)
    seen[0] = rows - len(counts)
    assert np.abs(seen.cumsum() / rows - stats.poisson.cdf(range(len(seen)), mean)).max() < 1.95 / rows**0.5


def test_sons_are_multinomial():
    rng, fathers = np.random.default_rng(3), np.array([1, 5, 14])
    draws = []
    for _ in range(20_000):
        men = Generation(np.arange(3, dtype=np.int32)[:, None], fathers, np.zeros(1))
        men.step(rng, None)
        haplotypes, counts = men.census()
        draws.append(np.bincount(haplotypes[:, 0], counts, 3))
    assert np.allclose(np.mean(draws, axis=0), fathers, atol=0.05)
    assert np.allclose(np.cov(draws, rowvar=False), stats.multinomial.cov(20, fathers / 20), atol=0.15)


@given(
    rates=st.lists(st.sampled_from([0, 1e-300, 0.01, 0.5, 1]), min_size=1, max_size=30),
    size=st.integers(1, 300),
    generations=st.integers(0, 12),
    offspring=st.sampled_from(["multinomial", "poisson"]),
)
def test_population_is_consistent(rates, size, generations, offspring):
    population = simulate(
        mutation_rates=rates, initial_size=size, generations=generations, offspring=offspring
    )
    haplotypes, rates = population.haplotypes, np.array(rates)
    assert population.counts.sum() == population.size and (population.counts > 0).all()
    assert len(population.sizes) == generations + 1 and population.sizes[0] == size
    assert offspring == "poisson" or (population.sizes == size).all()
    assert len(np.unique(haplotypes, axis=0)) == len(haplotypes)
    assert (np.abs(haplotypes) <= generations * (rates > 1e-100)).all()
    assert (haplotypes[:, rates == 1] % 2 == generations % 2).all()


@pytest.mark.parametrize("loci", [8, 9, 30])
def test_alleles_outgrow_their_bits_without_touching_their_neighbours(loci):
    rates = np.arange(loci) % 2
    population = simulate(
        initial_size=2, mutation_rates=rates, generations=60_000, snapshots=range(0, 60_000, 500)
    )
    path = np.array([each.haplotypes[0] for each in population.snapshots.values()])
    assert np.abs(path).max() > 128
    assert (path[:, rates == 0] == 0).all() and (path % 2 == 0).all()
    assert np.abs(np.diff(path, axis=0)).max() < 6 * 500**0.5


@pytest.mark.parametrize("far", [14, 127, 200, 40_000, -(10**6)])
def test_founders_keep_their_alleles(far):
    founders = pd.DataFrame([[0, far, 3], [far, 0, 3], [0, far, 3]])
    population = simulate(
        founders=founders,
        founder_counts=[500, 300, 200],
        initial_size=None,
        mutation_rates=[0, 0, 0.1],
        snapshots=[0],
    )
    assert population.snapshots[0].haplotypes.tolist() == [[0, far, 3], [far, 0, 3]]
    assert population.snapshots[0].counts.tolist() == [700, 300]
    assert {tuple(row) for row in population.haplotypes[:, :2]} == {(0, far), (far, 0)}


def test_founders_share_the_initial_size():
    assert simulate(generations=0, founders=np.eye(3)).counts.tolist() == [34, 33, 33]
    assert simulate(generations=0, founders=np.eye(3), initial_size=None).counts.tolist() == [1, 1, 1]


def test_snapshots_are_the_earlier_generations_and_change_nothing():
    watched = simulate(generations=30, offspring="poisson", growth=1.1, snapshots=[12, 30])
    for number, snapshot in watched.snapshots.items():
        plain = simulate(generations=number, offspring="poisson", growth=1.1)
        assert to_json(snapshot.to_dict()) == to_json(plain.to_dict())
    assert list(watched.snapshots) == [12, 30]
    assert simulate(seed=2).counts.tolist() != simulate(seed=1).counts.tolist()


def test_growth_can_differ_by_generation():
    growth = [2, 0.1, 1, 3]
    population = simulate(generations=4, initial_size=10**12, offspring="poisson", growth=growth)
    assert np.allclose(population.sizes[1:], 1e12 * np.cumprod(growth), rtol=1e-4)


def test_extinction_is_reported():
    population = simulate(generations=4, offspring="poisson", growth=[1, 0, 1, 1], snapshots=[1, 3])
    assert population.extinct and population.extinct_at == 2 and population.haplotypes.shape == (0, 3)
    assert not population.snapshots[1].extinct and population.snapshots[3].extinct
    assert "died out in generation 2" in repr(population)
    assert json.loads(to_json(population.to_dict()))["extinct_at"] == 2
    with pytest.raises(fh.InputError, match="died out"):
        population.sample(1)


def test_sample_draws_men_with_their_true_frequencies():
    population = simulate()
    everyone = population.sample(100, seed=1)
    assert np.allclose(everyone.groupby(population.loci).transform("size") / 100, everyone["frequency"])
    assert everyone.equals(population.sample(100, seed=1)) and not everyone.equals(
        population.sample(100, seed=2)
    )
    many = population.sample(50_000, replace=True, seed=1)
    assert np.allclose(many.groupby(population.loci).transform("size") / 50_000, many["frequency"], atol=0.01)
    with pytest.raises(fh.InputError, match="replace=True"):
        population.sample(101)


def test_ctrl_c_stops_a_run():
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        simulate(generations=10**6, initial_size=10**5)


def test_kernel_keeps_to_its_memory_limit():
    men = Generation(np.zeros((1, 20), np.int32), np.array([10**6]), np.full(20, 0.5), max_bytes=1e5)
    with pytest.raises(MemoryError):
        men.step(np.random.default_rng(1), None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"generations": -1}, "generations must be at least 0"),
        ({"generations": 2.5}, "whole number"),
        ({"initial_size": 0}, "initial_size must be at least 1"),
        ({"initial_size": None}, "give initial_size"),
        ({"mutation_rates": [0.1, -0.1]}, "mutation_rates must be at least 0"),
        ({"mutation_rates": [1.5]}, "at most 1"),
        ({"mutation_rates": [0.1, np.nan]}, "finite"),
        ({"mutation_rates": ["fast"]}, "only numbers"),
        ({"mutation_rates": []}, "1 to 30 loci"),
        ({"mutation_rates": [0.1] * 31}, "1 to 30 loci"),
        ({"offspring": "binomial"}, "offspring must be one of"),
        ({"growth": 1.1}, "offspring='poisson'"),
        ({"growth": -1, "offspring": "poisson"}, "growth must be at least 0"),
        ({"growth": [1, 1], "offspring": "poisson"}, "each of 10 generations"),
        ({"founders": [[1, 2]]}, "rows of 3 alleles"),
        ({"founders": [[1, 2, 3], [1]]}, "differ in length"),
        ({"founders": [14, 13.2, 12]}, "whole numbers, not 13.2"),
        ({"founders": np.eye(3), "founder_counts": [1, 2]}, "2 counts for 3"),
        ({"founders": np.eye(3), "founder_counts": [1, 2, 3]}, "add up to 6"),
        ({"snapshots": [11]}, "at most 10"),
        ({"seed": -1}, "seed"),
        ({"growth": 2, "offspring": "poisson", "generations": 5000}, "memory"),
        ({"initial_size": 10**13, "mutation_rates": [0.01] * 21, "generations": 500}, "GB of memory"),
        ({"initial_size": 10**7, "mutation_rates": [0.01] * 21, "max_gigabytes": 0.1}, "GB of memory"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(fh.InputError, match=message):
        simulate(**settings)
