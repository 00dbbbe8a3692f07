"""Profiles on which other programs give wrong answers without a warning, for both models."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import famhap as fh
from famhap.ystr.database import Database
from famhap.ystr.loci import LOCI


@pytest.fixture(params=["mixture", "default"])
def fitted(request, model):
    return model.laplace if request.param == "mixture" else model


@pytest.fixture
def frequency(fitted, profile):
    return lambda **changes: fitted.frequency(profile | changes)[0]


def test_loci_are_matched_by_name(fitted, profile, frequency):
    table = pd.DataFrame([profile]).iloc[:, ::-1].rename(columns=str.lower)
    assert fitted.frequency(table)[0] == fitted.frequency(pd.Series(profile))[0] == frequency()


@pytest.mark.parametrize(("name", "copies"), [("DYS458", 1), ("DYS385", 2), ("DYS393", 1)])
def test_outcomes_sum_to_one_and_an_untyped_locus_is_their_sum(fitted, profile, frequency, name, copies):
    alleles = [10 * repeats + bases for repeats in range(7, 23) for bases in (0, 2)]
    whole = [allele for allele in alleles if allele % 10 == 0]
    outcomes = [call for size in range(copies + 2) for call in combinations(alleles, size)]
    outcomes += combinations(whole, copies + 2)
    alone = fitted.frequency(Database.from_calls({LOCI[name]: outcomes}, np.ones(len(outcomes))))
    assert (alone > 0).all() and 1 - 2e-4 < alone.sum() <= 1

    columns = {
        locus: calls * len(outcomes)
        for locus, calls in fh.read_ystr(pd.DataFrame([profile])).columns().items()
    }
    within = fitted.frequency(Database.from_calls(columns | {LOCI[name]: outcomes}, np.ones(len(outcomes))))
    assert within.sum() == pytest.approx(frequency(**{name: None}), rel=2e-4)


@pytest.mark.parametrize("allele", [14.2, 0, "del", "14,15"])
def test_an_unseen_form_is_its_own_allele_with_a_small_probability(frequency, allele):
    assert 1e-7 < frequency(DYS19=allele) / frequency() < 0.01


def test_a_seen_form_is_likelier_than_an_unseen_one(frequency):
    assert frequency() > frequency(DYS458=17.2) > 100 * frequency(DYS458=17.1)
    assert frequency(DYS458=0) > 100 * frequency(DYS390=0)


def test_dys389_has_one_convention(fitted, profile, frequency):
    subtracted = {"DYS389II.I": 16} | {name: call for name, call in profile.items() if name != "DYS389II"}
    assert fitted.frequency(subtracted)[0] == frequency()
    with pytest.raises(fh.InputError, match="DYS389II"):
        frequency(DYS389II=16)


def test_a_count_column_is_not_a_locus(frequency):
    assert frequency(n=14) == frequency()


def test_a_locus_without_variation_allows_a_step(frequency):
    assert 0.1 / 300 < frequency(DYS393=14) / frequency() < 1 / 300


def test_pairs_however_they_are_written(frequency):
    assert frequency(DYS385="12-13") == frequency(DYS385="13,12") == frequency(DYS385=(12, 13)) > 0
    assert frequency(DYS385=12) == frequency(DYS385="12,12") > 0


def test_a_locus_that_the_database_lacks_is_left_out_aloud(model, profile, frequency):
    with pytest.warns(UserWarning, match="DYS576"):
        assert frequency(DYS576=18) == frequency()
    match = model.match(profile | {"DYS576": 18, "DYS19": ""}, omit="dys 390", interval=False)
    assert match.left_out == {
        "DYS19": "not typed in the profile",
        "DYS576": "not in the database",
        "DYS390": "on request",
    }
    assert match.probability == model.match(profile | {"DYS19": None, "DYS390": np.nan}).probability
    assert "DYS576" in str(match)


@pytest.mark.parametrize("slip", [{"DYS390": 42}, {"DYS19": 140}, {"DYS385": "11,41"}, {"DYS39O": 24}])
def test_slips_are_refused_by_name(model, profile, frequency, slip):
    for ask in lambda: frequency(**slip), lambda: model.match(profile | slip):
        with pytest.raises(fh.InputError, match=next(iter(slip))):
            ask()
