"""Every notebook runs, and the package is exactly what the notebooks export."""

import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbdev.test
import pytest

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted(path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.relative_to(ROOT).as_posix())


@each_notebook
def test_notebook_runs(path):
    has_data = "FAMHAP_TEST_DATA" in os.environ
    # Each notebook gets a process of its own, forked from one that has already paid for the imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["nbdev.test", "pandas", "scipy.stats", "matplotlib.figure"])
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        passed, _ = pool.submit(nbdev.test.test_nb, path, skip_flags=[] if has_data else ["shared"]).result()
    assert passed
    if not has_data and "#| shared" in path.read_text(encoding="utf-8"):
        pytest.skip("ran, but for the cells that need the shared data: set FAMHAP_TEST_DATA to its folder")


@each_notebook
def test_saved_outputs_hold_no_error_or_local_path(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r'"output_type": "error"|"name": "stderr"|[ "\'(]/(tmp|home|root|work|Users)/', text)


def sources(package):
    paths = [path for path in package.rglob("*") if path.suffix in {".py", ".pyx", ".pxd", ".pyi"}]
    return {path.relative_to(package).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def test_package_equals_the_export(tmp_path):
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    # -P keeps the half-written copy off the import path, so that the installed exporter runs.
    export = "from nbdev.doclinks import nbdev_export; nbdev_export.__wrapped__()"
    subprocess.run([sys.executable, "-P", "-c", export], cwd=tmp_path, check=True)
    assert sources(tmp_path / "famhap") == sources(ROOT / "famhap")
