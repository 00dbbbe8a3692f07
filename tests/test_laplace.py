"""The discrete Laplace distribution, against its formulas and a numerical maximum."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from famhap import InputError
from famhap.laplace import cumulant, discrete_laplace, dispersion, fit, mean_deviation, natural_parameter

STEPS = np.arange(-400, 401)


@given(st.floats(1e-6, 0.9), st.integers(-30, 30))
def test_functions_agree_with_sums_of_eq_7(p, centre):
    law, alleles = discrete_laplace(p, loc=centre), STEPS + centre
    pmf = (1 - p) / (1 + p) * p ** np.abs(STEPS)
    assert law.pmf(alleles) == pytest.approx(pmf)
    assert law.cdf(alleles) == pytest.approx(pmf.cumsum())
    assert law.sf(alleles) == pytest.approx(1 - pmf.cumsum(), abs=1e-9)
    assert law.median() == law.mean() == centre
    assert law.var() == pytest.approx(pmf @ STEPS**2)
    assert discrete_laplace.moment(4, p) == pytest.approx(pmf @ STEPS**4)
    assert mean_deviation(p) == pytest.approx(pmf @ np.abs(STEPS))
    assert dispersion(mean_deviation(p)) == pytest.approx(p)
    theta = natural_parameter(p)
    assert law.logpmf(alleles) == pytest.approx(theta * np.abs(STEPS) - cumulant(theta))


@given(st.lists(st.integers(8, 20), min_size=2, max_size=30).filter(lambda sample: len(set(sample)) > 1))
def test_no_grid_point_beats_the_fit(sample):
    p, centre = np.linspace(0.01, 0.99, 99)[:, None, None], np.arange(8, 21)[:, None]
    grid = discrete_laplace.logpmf(sample, p, loc=centre).sum(axis=-1)
    assert discrete_laplace(*fit(sample)).logpmf(sample).sum() >= grid.max() - 1e-9


def test_sampling_repeats_and_follows_the_pmf():
    first, second = (discrete_laplace.rvs(0.4, size=50_000, random_state=3) for _ in range(2))
    assert (first == second).all()
    shares = [(first == step).mean() for step in range(-3, 4)]
    assert shares == pytest.approx(discrete_laplace.pmf(range(-3, 4), 0.4), abs=0.006)


@pytest.mark.parametrize("sample", [[], [1.5, 2], [np.nan], [np.inf], ["a"], [[1, 2]]])
def test_fit_refuses_what_is_not_whole_numbers(sample):
    with pytest.raises(InputError, match="whole numbers"):
        fit(sample)
