"""The Y-STR fits against disclapmix, and the match model's own targets."""

import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import data_folder, has_r_package, peak_megabytes, report, seconds

import famhap as fh
from famhap.studies.calibration import real_databases

DISCLAPMIX = """
arguments <- commandArgs(TRUE)
men <- as.matrix(read.csv(arguments[1]))
set.seed(1)
for (clusters in as.integer(arguments[-(1:2)])) {
  time <- system.time(fit <- disclapmix::disclapmix(men, clusters, init_y_method = arguments[2]))
  cat("fit", time[["elapsed"]], format(fit$logL_marginal, digits = 15), "\\n")
}
"""


def disclapmix(path: Path, clusters: Sequence[int], start: str) -> np.ndarray:
    """The seconds and the log-likelihood of each fit, without the time that R takes to start and to read."""
    if not has_r_package("disclapmix"):
        return np.full((len(clusters), 2), np.nan)
    command = ["Rscript", "-e", DISCLAPMIX, str(path), start, *map(str, clusters)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("fit ")], dtype=float)


def mixture_row(path: Path, clusters: Sequence[int], start: str = "pam") -> dict[str, object]:
    """Time a fit, with its reading. The least gain in log-likelihood is over all the numbers of clusters."""
    job = partial(fh.fit_laplace, path, clusters=clusters, progress=False)
    ours, logliks = seconds(job), job().search["loglik"].to_numpy()
    times, theirs = disclapmix(path, clusters, start).T
    sizes = f"{clusters[0]} to {clusters[-1]}" if len(clusters) > 1 else clusters[0]
    return {
        "job": f"fit_laplace, {path.stem}, {sizes} clusters",
        "famhap_s": ours,
        "peer": f"disclapmix ({start.upper()} start)",
        "peer_s": times.sum(),
        "ratio": times.sum() / ours,
        "target": "at least 20, in under 300 MB",
        "megabytes": peak_megabytes(job),
        "loglik": logliks[-1],
        "peer_loglik": theirs[-1],
        "least_gain": round((logliks - theirs).min(), 3),
    }


def row(job: str, ours: float, peer: str, theirs: float, target: str) -> dict[str, object]:
    return {
        "job": job,
        "famhap_s": ours,
        "peer": peer,
        "peer_s": theirs,
        "ratio": theirs / ours,
        "target": target,
    }


def model_rows(path: Path, disclapmix_seconds: float) -> list[dict[str, object]]:
    """The whole default fit, its growth with the number of men, and one match from a saved model."""
    fit, saved, men = (
        partial(fh.fit_match_model, progress=False),
        path.with_suffix(".json"),
        pd.read_csv(path),
    )
    models = []
    whole = seconds(lambda: models.append(fit(path)), repeats=1)
    fh.save_model(models[0], saved)
    loaded = fh.load_model(saved)
    first = seconds(lambda: loaded.match(men.iloc[0]).probability, repeats=1)
    rows = [
        row(
            "fit_match_model, europe",
            whole,
            "disclapmix, 20 clusters",
            disclapmix_seconds,
            "over 1, in under 1,000 MB",
        )
        | {"megabytes": peak_megabytes(partial(fit, path))},
        row("The first match from a loaded model, europe", first, "the fit", whole, "over 100"),
    ]
    tenth = men.sample(len(men) // 10, random_state=1)
    for clusters in 5, 20:
        small, large = (seconds(partial(fit, table, clusters=clusters)) for table in (tenth, men))
        job = f"fit_match_model, a tenth of europe, {clusters} clusters"
        rows.append(row(job, small, "all of europe", large, "at most 15"))
    return rows


def main() -> None:
    folder = data_folder() / "ystr"
    databases = real_databases(folder)
    with tempfile.TemporaryDirectory() as scratch:
        germany, europe = Path(scratch, "germany.csv"), Path(scratch, "europe.csv")
        for path in germany, europe:
            databases[path.stem].to_frame().drop(columns="Population").to_csv(path, index=False)
        rows = [
            mixture_row(germany, range(1, 9)),
            mixture_row(folder / "simulated_5000.csv", range(1, 6)),
            mixture_row(europe, [20], "clara"),  # PAM needs all pairwise distances
        ]
        report("ystr", rows + model_rows(europe, rows[-1]["peer_s"]))


if __name__ == "__main__":
    main()
