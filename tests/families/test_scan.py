"""Scans: their windows, their agreement with single tests, interruptions and Dask."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future

import numpy as np
import pandas as pd
import pytest
from bed_reader import to_bed

import famhap as fh
from famhap.families.genotypes import Families, marker_table
from famhap.studies.scenarios import Scenario, simulate_study

CHROMS = ["1"] * 20 + ["2"] * 3 + ["X"] * 12 + ["Y"] * 2


@pytest.fixture(scope="module")
def genome():
    rng, flaws = (
        np.random.default_rng(1),
        {"families": 150, "missing": 0.02, "one_parent": (0.2, 0), "unaffected": 1},
    )
    autosomes = simulate_study(Scenario(markers=23, error_rate=0.005, **flaws), rng)[0]
    x = simulate_study(Scenario(markers=14, x_linked=True, **flaws), rng)[0]
    codes = np.concatenate([autosomes.calls().codes, x.calls().codes])
    codes[:5] = 1
    markers = marker_table([f"s{n}" for n in range(37)], CHROMS, 1000 * np.arange(1, 38))
    return Families.from_codes(x.pedigree, codes, markers=markers)


@pytest.fixture(scope="module")
def bed(tmp_path_factory):
    """A simulated file of 24 chunks."""
    families = simulate_study(Scenario(families=400, markers=150, missing=0.05), np.random.default_rng(2))[0]
    people, dosage = families.pedigree, np.tile(families.calls().codes.sum(axis=2, dtype=np.int8).T - 2, 20)
    fields = {"fid": people.family, "iid": people.person, "sex": people.sex, "pheno": people.status}
    fields |= {"father": ["0", "0", "1"] * 400, "mother": ["0", "0", "2"] * 400}
    fields |= {"chromosome": ["1"] * 3000, "bp_position": np.arange(1, 3001)}
    path = tmp_path_factory.mktemp("scan") / "genome.bed"
    to_bed(path, np.where(dosage < 0, np.int8(-127), dosage), properties=fields)
    return path


@pytest.mark.parametrize("method", ["robust", "paper"])
def test_each_window_agrees_with_a_single_test(genome, method):
    table = fh.scan(genome, width=4, method=method)
    assert table["chrom"].tolist() == ["1"] * 17 + ["X"] * 9
    assert table["pvalue"].isna().equals(table["status"] != "tested") and "no contrast" in table["status"][0]
    assert table["pvalue_adjusted"].isna().all() and len(table.attrs["notes"]) == 2
    for row in table.itertuples():
        single = fh.haplotype_test(genome, genome.markers.loc[row.first : row.last].index, method=method)
        assert (row.pvalue, row.df) == pytest.approx((single.pvalue, single.df), rel=1e-9, nan_ok=True)


def test_step_span_and_order(genome):
    table = fh.scan(genome, width=3, step=5, max_span=1999)
    assert table["first"].tolist() == ["s0", "s5", "s10", "s15", "s20", "s23", "s28"]
    assert set(table["status"]) == {"longer than max_span"}
    order = np.r_[19:-1:-1, 20:37]
    shuffled = Families.from_codes(
        genome.pedigree, genome.calls(order).codes, markers=genome.markers.iloc[order]
    )
    pd.testing.assert_frame_equal(fh.scan(shuffled, error_rate=0), fh.scan(genome, error_rate=0))


def test_listed_windows(genome, tmp_path):
    table = fh.scan(genome, windows=[["s7", "s9"], "1:11000-13000", ["s19", "s20"], ["s35", "s36"]])
    assert (
        table["status"].tolist()[:3] == ["tested", "tested", "spans chromosomes"]
        and "Y and" in table["status"][3]
    )
    assert table["pvalue"][0] == pytest.approx(fh.haplotype_test(genome, ["s7", "s9"]).pvalue)
    (tmp_path / "genes.bed").write_text("chrom\tstart\tend\nchr1\t10000\t13000\tA\n\nchr9\t0\t5\tB\n")
    genes = fh.scan(genome, windows=tmp_path / "genes.bed")
    assert genes["pvalue"][0] == table["pvalue"][1] and genes["status"][1] == "holds no marker"
    (tmp_path / "list.txt").write_text("s7 s9\ns7, rs0\n")
    with pytest.raises(fh.InputError, match=r"list.txt, line 2.*rs0"):
        fh.scan(genome, windows=tmp_path / "list.txt")


@pytest.mark.parametrize("line", ["1\t1,500\t90,000", "1\tNA\t13000", "1 13000 10000"])
def test_a_doubtful_interval_is_refused(genome, tmp_path, line):
    (tmp_path / "genes.bed").write_text(f"{line}\n1;1e+04;13000\n")
    with pytest.raises(fh.InputError, match="line 1: expected a chromosome"):
        fh.scan(genome, windows=tmp_path / "genes.bed")


def test_one_window_adjusted_is_its_permutation_p_value(genome):
    table = fh.scan(genome, windows=[["s7", "s8", "s9"]], permutations=3000, seed=5)
    assert (
        table["pvalue_adjusted"][0] == fh.haplotype_test(genome, "s7,s8,s9", permutations=3000, seed=5).pvalue
    )
    with pytest.raises(fh.InputError, match="only with the robust"):
        fh.scan(genome, method="paper", permutations=10)


def test_plots_take_a_table_read_back(genome, tmp_path):
    table = fh.scan(genome, permutations=200, out=tmp_path / "scan.tsv")
    back = pd.read_csv(tmp_path / "scan.tsv", sep="\t")
    pd.testing.assert_frame_equal(back, table, check_dtype=False)
    assert [path.name for path in tmp_path.iterdir()] == ["scan.tsv"]
    assert [label.get_text() for label in fh.plot_manhattan(back).get_xticklabels()] == ["1", "X"]
    assert f"{table.attrs['inflation']:.2f}" in fh.plot_qq(back).texts[0].get_text()
    assert "chromosome X" in fh.plot_region(back, chrom="chrX").get_xlabel()


class Counting(Executor):
    """Runs chunks at once, and is interrupted after `limit` of them."""

    def __init__(self, limit=1000):
        self.count, self.limit = 0, limit

    def submit(self, function, item):
        future, self.count = Future(), self.count + 1
        future.set_result(function(item)) if self.count <= self.limit else future.set_exception(
            KeyboardInterrupt()
        )
        return future


def test_saved_chunks_serve_only_the_same_scan(bed, tmp_path):
    families, options = fh.read_families(bed), {"width": 2, "permutations": 50, "out": tmp_path / "scan.tsv"}
    with pytest.raises(KeyboardInterrupt):
        fh.scan(families, executor=Counting(10), **options)
    assert not options["out"].exists()
    fh.scan(families, executor=(other := Counting()), seed=1, **options)
    resumed = fh.scan(families, executor=(same := Counting()), **options)
    assert (other.count, same.count) == (24, 14)
    pd.testing.assert_frame_equal(resumed, fh.scan(families, width=2, permutations=50, threads=3))


def test_a_killed_command_gives_the_same_file(bed, tmp_path, cli):
    arguments = ["scan", str(bed), "--width", "7", "--threads", "1", "--permutations", "100", "--out"]
    program = [sys.executable, "-c", "from famhap.cli.main import main; main()"]
    with subprocess.Popen([*program, *arguments, tmp_path / "a.tsv"]) as process:
        while process.poll() is None and len(list(tmp_path.glob("a.tsv.parts/*/[0-9]*.npz"))) < 2:
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "a.tsv").exists()
    assert cli(*arguments, tmp_path / "a.tsv")[0] == 0
    assert json.loads(cli(*arguments, tmp_path / "b.tsv", "--json")[1])["windows"]["tested"] > 2900
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes()


def test_dask_survives_a_killed_worker(bed, tmp_path, cli):
    from distributed import Client, LocalCluster

    arguments = ["scan", bed, "--width", 7, "--permutations", 100, "--out"]
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        Client(cluster).close()
        victim, killed = cluster.workers[0].process.process, []

        def kill_when_busy():
            deadline = time.monotonic() + 120
            while time.monotonic() < deadline and not killed:
                if list(tmp_path.glob("dask.tsv.parts/*/[0-9]*.npz")):
                    cluster.loop.add_callback(victim.kill)
                    killed.append(not (tmp_path / "dask.tsv").exists())
                time.sleep(0.005)

        (killer := threading.Thread(target=kill_when_busy, daemon=True)).start()
        assert cli(*arguments, tmp_path / "dask.tsv", "--scheduler", cluster.scheduler_address)[0] == 0
        killer.join()
        assert killed == [True] and not victim.is_alive()
    cli(*arguments, tmp_path / "threads.tsv")
    assert (tmp_path / "dask.tsv").read_bytes() == (tmp_path / "threads.tsv").read_bytes()
