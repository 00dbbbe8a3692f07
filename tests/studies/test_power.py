"""A small run of Li and Li's study, the committed full one, and planning."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, ncx2

import famhap as fh
from famhap.studies import trios
from famhap.studies.power import PUBLISHED, PowerStudy, power_study

SMALL = {"models": ["common"], "e": [2], "replicates": 150, "progress": False}


def test_the_published_values_are_those_of_the_paper(reference):
    table = pd.read_csv(reference / "li_li_table3.tsv", sep="\t")
    assert len(PUBLISHED) == 2 * len(table)
    for alpha, e, model, proposed, transmit in table.itertuples(index=False):
        assert (PUBLISHED[alpha, model, "paper", e], PUBLISHED[alpha, model, "clayton", e]) == (
            proposed,
            transmit,
        )


def test_a_small_study_agrees_with_the_full_one():
    small = power_study(replicates=300, e=[1.75], threads=1, progress=False)
    full = PowerStudy.load(Path(__file__).parents[2] / "nbs" / "validation" / "results")
    both = small.table.merge(full.table, on=["alpha", "model", "test", "e"], suffixes=("", "_full"))
    error = np.sqrt(both.power_full * (1 - both.power_full) / 300)
    assert len(both) == 24 and (abs(both.power - both.power_full) < 3.5 * error).all()


def test_simulated_tests_are_the_public_ones():
    design = fh.Design(relative_risk=1.5, one_parent=0.3, missing_calls=0.03, error_rate=0.02)
    (found,) = trios.simulate_studies([(design, 200)], ["robust", "paper", "clayton"], replicates=1, seed=7)
    families = fh.simulate_trios(design, 200, seed=np.random.default_rng((7, 0, 0)))
    public = {method: fh.haplotype_test(families, "M1,M2", method=method) for method in ("robust", "paper")}
    public["clayton"] = fh.clayton_test(families, "M1,M2", variance="model")
    for name, result in public.items():
        assert found[name][0] == pytest.approx([result.statistic, result.df, result.pvalue])


def test_workers_change_nothing():
    with ThreadPoolExecutor(3) as pool:
        assert power_study(**SMALL, executor=pool).table.equals(power_study(**SMALL, threads=1).table)


def test_a_killed_run_goes_on_and_other_settings_are_not_mixed_in(tmp_path, monkeypatch):
    expected, run_batch, ran = power_study(**SMALL).table, trios._run_batch, []

    def dies_once(batch):
        ran.append(batch.seed)
        if len(ran) == 3:
            raise KeyboardInterrupt
        return run_batch(batch)

    monkeypatch.setattr(trios, "_run_batch", dies_once)
    with pytest.raises(KeyboardInterrupt):
        power_study(**SMALL, threads=1, checkpoint=tmp_path)
    assert power_study(**SMALL, threads=1, checkpoint=tmp_path).table.equals(expected) and len(ran) == 5
    power_study(**SMALL | {"e": [2.5]}, threads=1, checkpoint=tmp_path)
    assert len(ran) == 9


@pytest.mark.parametrize(
    "settings",
    [{"e": [4.5]}, {"e": [-1]}, {"models": ["x"]}, {"replicates": 0}, {"n_families": -5}, {"seed": -1}],
)
def test_impossible_settings(settings):
    with pytest.raises(fh.InputError):
        power_study(**SMALL | settings)


@pytest.mark.parametrize("method", ["robust", "paper"])
def test_sample_size_of_one_snp_is_the_textbook_one(method):
    plan = fh.sample_size(
        fh.Design(frequencies={"A": 0.3, "G": 0.7}, relative_risk=1.5),
        method=method,
        replicates=500,
        threads=1,
    )
    # A heterozygous parent transmits A with probability 0.6, and 0.3 * 0.7 * 2.5 / 1.15 of parents are such.
    noncentrality = 2 * plan.n_families * 0.3 * 0.7 * 2.5 / 1.15 * 0.2**2
    assert ncx2.sf(chi2.isf(0.05, 1), 1, noncentrality) == pytest.approx(0.8, abs=0.06)
    assert plan.power == pytest.approx(0.8, abs=0.03)


def test_no_effect_has_no_sample_size():
    with pytest.raises(fh.InputError, match="no effect"):
        fh.sample_size(fh.Design())


def test_errors_part_the_two_methods():
    design = fh.Design(frequencies={"AAA": 0.5, "GGA": 0.3, "AGG": 0.2}, error_rate=0.02)
    result = fh.power(design, 400, method=["robust", "paper"], replicates=100, threads=1)
    robust, paper = result.table.false_positives
    assert robust < 0.13 and paper > 0.3 and "paper test has too many" in str(result).replace("\n", " ")


def test_a_study_too_small_to_test_finds_nothing():
    assert (
        fh.power(fh.Design(no_parents=1), 2, method=["robust", "paper"], replicates=20).table.power.max() == 0
    )


def test_commands(cli, tmp_path):
    options = "--model", "common", "--e", 2, "--replicates", 150, "--checkpoint", tmp_path / "parts"
    code, out, _ = cli("study", "power", *options, "--threads", 2, "--out", tmp_path, "--json")
    assert code == 0
    assert [row["power"] for row in json.loads(out)["table"]] == list(power_study(**SMALL).table.power)
    assert "published" in str(PowerStudy.load(tmp_path))
    assert cli("study", "power", *options, "--e", 5)[0] == 2

    design = "study", "plan", "--frequencies", "AC=0.3,GT=0.7", "--relative-risk", 2, "--replicates", 50
    code, out, _ = cli(*design, "--families", 100, "--threads", 1, "--json")
    assert code == 0 and json.loads(out)["table"][0]["power"] > 0.7
    assert cli("study", "plan", "--frequencies", "AC", "--relative-risk", 2)[0] == 2
