"""Single windows against UNPHASED."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import data_folder, has_program, report, seconds

import famhap as fh

STARTS = [0, 500, 1000, 1500]


def write_ped(families, markers, path):
    """The window alone, so that UNPHASED spends no time on reading other markers."""
    people, codes = families.pedigree, families.calls(markers).codes
    parents = [np.where(rows < 0, "0", people.person[rows]) for rows in (people.father, people.mother)]
    fields = [people.family, people.person, *parents, people.sex, people.status, np.hstack(codes)]
    np.savetxt(path, np.column_stack(fields), fmt="%s")


def unphased_seconds(families, width):
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for start in STARTS:
            write_ped(families, slice(start, start + width), Path(folder, "window.ped"))
            command = ["unphased", "window.ped", "-window", str(width), "-hhrr", "-missing"]
            run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
            times.append(seconds(run, repeats=1))
    return np.mean(times)


def main():
    path = data_folder() / "families/simulated_1000.bed"
    families, rows = fh.read_families(path), []

    def test(width, method):
        for start in STARTS:
            result = fh.haplotype_test(families, families.markers.index[start : start + width], method=method)
            assert len(result.haplotypes)  # UNPHASED computes intervals too

    def scan(width):
        return fh.scan(fh.read_families(path), width=width, method="paper", progress=False)

    for width in (3, 5):
        peer = unphased_seconds(families, width) if has_program("unphased") else np.nan
        jobs = {
            f"haplotype_test, {width} SNPs, {method}": (
                seconds(partial(test, width, method)) / len(STARTS),
                100,
            )
            for method in ("robust", "paper")
        }
        jobs[f"scan, one window of {width} SNPs, paper"] = (
            seconds(partial(scan, width)) / len(scan(width)),
            1000,
        )
        for job, (ours, target) in jobs.items():
            rows.append(
                {
                    "job": job,
                    "famhap_s": ours,
                    "peer": "UNPHASED",
                    "peer_s": peer,
                    "ratio": peer / ours,
                    "target": target,
                }
            )
    report("families", rows)


if __name__ == "__main__":
    main()
