"""Fisher-Wright populations of 7 loci that grow from 10,000 to 20 million men, against fwsim."""

import subprocess
from functools import partial

from timing import has_r_package, peak_megabytes, report, seconds

import famhap as fh

FWSIM = """
library(fwsim)
set.seed(1)
cat(system.time(fwsim(
    G = {generations}L, H0 = matrix(0L, 1, 7), N0 = 10000L, mutmodel = rep({rate}, 7),
    alpha = 2000^(1 / {generations}), progress = FALSE
))[["elapsed"]])
"""


def simulate(rate: float, generations: int) -> None:
    fh.fisher_wright(
        generations=generations,
        initial_size=10_000,
        mutation_rates=[rate] * 7,
        offspring="poisson",
        growth=2000 ** (1 / generations),
        seed=1,
        progress=False,
    )


def fwsim_seconds(rate: float, generations: int) -> float:
    """The time of the simulation alone, without R's start."""
    script = FWSIM.format(rate=rate, generations=generations)
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout)


def measure(rate: float, generations: int, *, target: str, peer: bool, repeats: int) -> dict[str, object]:
    job = partial(simulate, rate, generations)
    ours = seconds(job, repeats=repeats)
    theirs = fwsim_seconds(rate, generations) if peer else None
    return {
        "job": f"mu = {rate}, {generations:,} generations",
        "famhap_s": ours,
        "peer": "fwsim" if peer else None,
        "peer_s": theirs,
        "ratio": theirs and theirs / ours,
        "target": target,
        "megabytes": peak_megabytes(job),
    }


if __name__ == "__main__":
    peer = has_r_package("fwsim")
    rows = [measure(rate, 500, target="25 times faster", peer=peer, repeats=3) for rate in (0.001, 0.003)]
    report("evolution", [*rows, measure(0.01, 1000, target="under 1 GB", peer=False, repeats=1)])
