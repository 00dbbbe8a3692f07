"""What the benchmarks share: clocks, peers, and the tables that the book's benchmark page shows."""

import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent.parent / "nbs" / "validation" / "results"


def data_folder() -> Path:
    """The folder of benchmark inputs."""
    if "FAMHAP_TEST_DATA" not in os.environ:
        sys.exit("Set FAMHAP_TEST_DATA to the folder of shared data.")
    return Path(os.environ["FAMHAP_TEST_DATA"]).resolve()


def seconds(job: Callable[[], object], *, repeats: int = 3) -> float:
    """The shortest wall time of `repeats` runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def _with_peak(job: Callable[[], object]) -> float:
    job()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def peak_megabytes(job: Callable[[], object]) -> float:
    """The peak resident memory of a picklable job, in a new process that counts Python and its imports."""
    # A spawned child would inherit this process's peak; one forked from the small server does not.
    with ProcessPoolExecutor(1, mp_context=get_context("forkserver")) as pool:
        return pool.submit(_with_peak, job).result()


def has_program(name: str) -> bool:
    """Whether a peer is on PATH. Says so if it is not."""
    found = shutil.which(name) is not None
    if not found:
        print(f"{name} is not installed: its times are left blank.")
    return found


def has_r_package(name: str) -> bool:
    """Whether R can load a peer. Says so if it cannot."""
    if not has_program("Rscript"):
        return False
    found = subprocess.run(["Rscript", "-e", f"library({name})"], capture_output=True).returncode == 0
    if not found:
        print(f"The R package {name} is not installed: its times are left blank.")
    return found


def report(name: str, rows: Sequence[dict[str, object]]) -> None:
    """Print a benchmark's table, and with `--save` keep it for the book."""
    table = pd.DataFrame(rows)
    print(table.to_string(index=False, float_format="{:.4g}".format))
    if "--save" in sys.argv:
        table.to_csv(RESULTS / f"benchmark_{name}.tsv", sep="\t", index=False, float_format="%.7g")
