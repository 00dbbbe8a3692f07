"""Scans against PLINK 1.07, and against themselves. `--genome` runs only the scan of 500,000 markers."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from bed_reader import open_bed, to_bed
from timing import data_folder, has_program, peak_megabytes, report, seconds

import famhap as fh
from famhap.studies.scenarios import Scenario, simulate_study


def scan(path, *, threads=2, **options):
    fh.scan(fh.read_families(path), threads=threads, progress=False, **options)


def plink_seconds(path, width, folder):
    if not has_program("plink1"):
        return np.nan
    command = [
        "plink1",
        "--noweb",
        "--silent",
        "--bfile",
        path.with_suffix(""),
        "--hap-window",
        str(width),
        "--hap-tdt",
    ]
    return seconds(partial(subprocess.run, command, cwd=folder, check=True), repeats=1)


def with_errors(source, path, rate):
    rng, bed = np.random.default_rng(1), open_bed(source)
    dosage = bed.read(dtype="int8")
    wrong = (rng.random(dosage.shape) < rate) & (dosage >= 0)
    dosage[wrong] = np.where(dosage[wrong] == 1, 2 * rng.integers(2, size=wrong.sum()), 1)
    to_bed(path, dosage, properties=bed.properties)
    return path


def repeated(source, path, copies):
    """The source's markers many times over, on 22 chromosomes."""
    body, markers = source.read_bytes()[3:], source.with_suffix(".bim").read_text().splitlines()
    with path.open("wb") as bed, path.with_suffix(".bim").open("w") as bim:
        bed.write(source.read_bytes()[:3])
        for copy in range(copies):
            bed.write(body)
            for n in range(copy * len(markers), (copy + 1) * len(markers)):
                bim.write(f"{1 + 22 * copy // copies}\ts{n}\t0\t{n + 1}\t1\t2\n")
    path.with_suffix(".fam").write_bytes(source.with_suffix(".fam").read_bytes())
    return path


def simulated(path, n_families):
    """New families, since copies would share their rows. 180 SNPs, ten times over."""
    scenario = Scenario(families=n_families, markers=180, missing=0.02, one_parent=(0.2, 0))
    families = simulate_study(scenario, np.random.default_rng(1))[0]
    dosage, people = np.tile(families.calls().codes.sum(axis=2, dtype=np.int8).T - 2, 10), families.pedigree
    fields = {"fid": people.family, "iid": people.person, "sex": people.sex, "pheno": people.status}
    fields |= {"father": ["0", "0", "1"] * n_families, "mother": ["0", "0", "2"] * n_families}
    to_bed(
        path,
        np.where(dosage < 0, np.int8(-127), dosage),
        properties=fields | {"bp_position": np.arange(1800)},
    )
    return path


def against_plink(source, folder):
    noisy = with_errors(source, folder / "noisy.bed", 0.005)
    for width in (3, 5, 8):
        clean_peer, noisy_peer = (plink_seconds(path, width, folder) for path in (source, noisy))
        for name, path, method, peer, target in [
            ("robust", source, "robust", clean_peer, 10),
            ("paper", source, "paper", clean_peer, 10),
            ("robust, 0.5% errors", noisy, "robust", noisy_peer, 1),
        ]:
            ours = seconds(partial(scan, path, width=width, method=method), repeats=2 if path == noisy else 3)
            job = f"scan, width {width}, {name}"
            yield {
                "job": job,
                "famhap_s": ours,
                "peer": "PLINK 1.07",
                "peer_s": peer,
                "ratio": peer / ours,
                "target": target,
            }


def against_itself(source, folder):
    plain, longer = partial(scan, source), repeated(source, folder / "long.bed", 10)
    few, many = (partial(scan, simulated(folder / f"{n}.bed", n)) for n in (1000, 10_000))
    jobs = {
        f"1,000 permutations against none, width {width}": (
            partial(plain, width=width, permutations=1000),
            partial(plain, width=width),
            "at most 3",
        )
        for width in (3, 5, 8)
    }
    jobs["One thread against two"] = partial(scan, longer, threads=1), partial(scan, longer), "at least 1.7"
    jobs["Ten times the markers"] = partial(scan, longer), plain, "at most 12"
    jobs["Ten times the families"] = many, few, "at most 12"
    for job, (first, second, target) in jobs.items():
        times = seconds(first, repeats=2), seconds(second)
        yield {
            "job": job,
            "first_s": times[0],
            "second_s": times[1],
            "ratio": times[0] / times[1],
            "target": target,
        }


def whole_genome(source, folder):
    path, start = repeated(source, folder / "genome.bed", 250), time.perf_counter()
    megabytes = peak_megabytes(partial(scan, path, permutations=1000, out=folder / "genome.tsv"))
    job = "500,000 markers, width 5, 1,000 permutations, written to a file"
    yield {"job": job, "famhap_s": time.perf_counter() - start, "megabytes": megabytes}


if __name__ == "__main__":
    parts = (
        {"genome": whole_genome}
        if "--genome" in sys.argv
        else {"scan": against_plink, "scaling": against_itself}
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            report(name, list(part(data_folder() / "families/simulated_1000.bed", Path(folder))))
