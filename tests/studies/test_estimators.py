"""A small version of the poster's study, through the code that runs the whole one."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import famhap as fh
from famhap.studies.estimators import (
    ESTIMATORS,
    MEASURES,
    Design,
    bias,
    estimator_study,
    kl_divergence,
    naive,
    score_database,
)

SMALL = Design(
    mutation_rates=(0.003, 0.01),
    generations=(100,),
    initial_sizes=(500,),
    final_size=50_000,
    populations=2,
    database_sizes=(200,),
    databases=2,
)
OPTIONS = ["--mutation-rate", 0.003, "--mutation-rate", 0.01, "--generations", 100, "--initial-size", 500]
OPTIONS += ["--final-size", 50_000, "--database-size", 200, "--databases", 2]


@pytest.fixture(scope="module")
def study():
    return estimator_study(SMALL, threads=1)


def test_equations_11_and_12():
    estimates, truth = np.array([0.002, 0.3, 0.0]), np.array([0.001, 0.5, 0.1])
    assert bias(estimates, truth) == pytest.approx((0.001 - 0.2 - 0.1) / 3)
    expected = stats.entropy([estimates, 1 - estimates], [truth, 1 - truth])
    assert kl_divergence(estimates, truth) == pytest.approx(expected)


def test_scores_are_over_singletons_against_their_own_frequencies():
    population = fh.fisher_wright(generations=80, initial_size=5000, mutation_rates=[0.01] * 5, seed=1)
    sample = population.sample(200, seed=1)
    singletons = sample.groupby(population.loci).filter(lambda men: len(men) == 1)
    mixture = fh.fit_laplace(sample, clusters=range(1, 6))
    expected = {
        "naive": 1 / 200,
        "kappa": (1 - len(singletons) / 200) / 200,
        "mixture": mixture.frequency(singletons),
        "calibrated": fh.fit_match_model(sample, mixture=mixture).frequency(singletons),
    }
    scores, truth = score_database(sample), singletons["frequency"]
    for name, estimates in expected.items():
        assert scores.loc[name, "bias"] == pytest.approx((estimates - truth).mean())
        assert scores.loc[name, "kl_median"] == pytest.approx(np.median(kl_divergence(estimates, truth)))
        assert scores.loc[name, "too_low"] == (10 * estimates < truth).mean()
    assert (scores["singletons"] == len(singletons)).all()


def test_undefined_estimates_are_left_out_and_counted():
    design = replace(
        SMALL, mutation_rates=(0, 0.5), loci=20, populations=1, database_sizes=(10,), final_size=1000
    )
    result = estimator_study(design)
    assert result.table["databases"].tolist() == [0, 0, 0, 0, 2, 0, 2, 2]
    assert "Left out for kappa: 4 databases" in repr(result)


def test_summary_is_the_mean_over_databases(study):
    rows = study.databases.query("mutation_rate == 0.01 and estimator == 'mixture'")
    (cell,) = study.table.query("mutation_rate == 0.01 and estimator == 'mixture'").itertuples()
    assert len(study.table) == 2 * len(ESTIMATORS) and cell.databases == len(rows) == 4
    assert cell.bias == pytest.approx(rows["bias"].mean())
    assert cell.bias_se == pytest.approx(abs(np.diff(rows.groupby("population")["bias"].mean())[0]) / 2)
    assert [study.plot(measure=measure).get_xlabel() for measure in MEASURES] == list(MEASURES.values())


def test_a_part_of_the_design_repeats_its_rows_on_any_executor(study):
    with ThreadPoolExecutor(2) as pool:
        part = estimator_study(replace(SMALL, mutation_rates=(0.01,)), executor=pool)
    assert part.table.equals(study.table.query("mutation_rate == 0.01").reset_index(drop=True))


def test_saved_work_is_used_only_under_the_same_settings(tmp_path):
    calls = []

    def run(design=SMALL, scale=1, seed=0):
        def estimator(trial):
            calls.append(trial.database.n_men)
            return scale * naive(trial)

        calls.clear()
        return estimator_study(design, estimators={"mine": estimator}, seed=seed, checkpoint=tmp_path).table

    first = run()
    part = min(tmp_path.glob("*/*.npz"))
    part.write_bytes(part.read_bytes()[:100])
    assert run().equals(first) and calls.count(200) == 2
    for other in ({"scale": 2}, {"seed": 1}, {"design": replace(SMALL, final_size=60_000)}):
        assert not run(**other).equals(first) and calls.count(200) == 8


def test_command_gives_the_library_s_numbers_on_two_processes(study, cli, tmp_path):
    files = ["--checkpoint", tmp_path, "--out", tmp_path / "table.tsv"]
    code, output, _ = cli(
        "study", "estimators", *OPTIONS, "--populations", 2, "--threads", 2, *files, "--json"
    )
    assert code == 0 and pd.DataFrame(json.loads(output)["table"]).equals(study.table)
    pd.testing.assert_frame_equal(
        pd.read_table(tmp_path / "table.tsv"), study.table, rtol=1e-4, check_dtype=False
    )


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopped_command_keeps_its_parts_and_leaves_no_worker(tmp_path, name):
    command = [sys.executable, "-c", "from famhap.cli.main import main; main()", "study", "estimators"]
    command += map(str, [*OPTIONS, "--populations", 100, "--threads", 2])
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(tmp_path.glob("*/*/0.npz")):
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        # The workers share this pipe, so it ends only once they have.
        _, error = process.communicate(timeout=60)
    assert process.returncode and any(tmp_path.glob("*/*/0.npz"))
    assert "Traceback" not in error, error


@pytest.mark.parametrize(
    "settings",
    [
        {"mutation_rates": (-0.1,)},
        {"mutation_rates": ()},
        {"generations": (0,)},
        {"database_sizes": (60_000,)},
        {"loci": 31},
        {"populations": 0},
        {"initial_sizes": (1,), "final_size": 200, "populations": 20},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(fh.InputError):
        estimator_study(replace(SMALL, **settings), estimators={"naive": naive})


def test_estimator_must_give_probabilities():
    with pytest.raises(fh.InputError, match="'odd' must give one probability"):
        estimator_study(SMALL, estimators={"odd": lambda trial: [0.1, 0.2]})


def test_command_refuses_a_negative_rate(cli):
    assert cli("study", "estimators", "--mutation-rate", -1) == (
        2,
        "",
        "famhap: mutation_rates must be at least 0, not -1\n",
    )
