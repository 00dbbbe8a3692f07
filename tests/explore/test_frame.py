"""What the explorers share, without a browser."""

import datetime
import subprocess
import sys
import warnings
from pathlib import Path

import ipywidgets
import pandas as pd
import pytest
from matplotlib.figure import Figure
from tqdm import tqdm

import famhap as fh
from famhap.display import View
from famhap.explore.frame import Explorer, FileBox, Outcome


def explorer_of(work):
    text = ipywidgets.Text("a")

    def compute():
        work(text.value)
        table = pd.DataFrame({f"{text.value}!": [-1.5]}, index=pd.Index([text.value], name="name"))
        return Outcome(repr(text.value), View("Text", {"Text": text.value}), table, Figure.add_subplot)

    return Explorer("text", "Text", "Type.", {"text": text}, compute)


@pytest.mark.parametrize("problem", [fh.InputError("<b>"), KeyError("<b>"), KeyboardInterrupt()])
def test_failure_is_a_message_and_takes_the_result_away(problem):
    def work(text):
        if text == "bad":
            raise problem

    explorer = explorer_of(work)
    explorer.controls["text"].value = "bad"
    assert explorer.outcome is None and explorer.message.value and "<b>" not in explorer.message.value
    explorer.controls["text"].value = "<i>"
    assert explorer.message.value == "" and "&lt;i&gt;" in explorer.numbers.value
    assert "<i>" not in explorer.code.value


def test_warnings_are_shown_beside_the_result():
    explorer = explorer_of(lambda text: warnings.warn(f"{text} was left out", stacklevel=1))
    assert explorer.outcome and "a was left out" in explorer.message.value


def test_library_progress_moves_the_bar():
    explorer, seen = explorer_of(lambda _: list(tqdm(range(4), desc="Parts", mininterval=0))), []
    explorer._progress.bar.observe(lambda change: seen.append(change.new), "value")
    explorer.refresh()
    assert seen == [0, 25, 50, 75, 100]


def test_saving_replaces_nothing_and_keeps_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = explorer_of(str)
    explorer.buttons["Save table"].click()
    explorer.controls["text"].value = "=1+1"
    explorer.buttons["Save table"].click()
    assert Path("text.csv").read_text() == "name,a!\na,-1.5\n"
    assert Path("text-2.csv").read_text() == "name,'=1+1!\n'=1+1,-1.5\n"


def test_files_uploaded_together_lie_together():
    box = FileBox("File", [".bed", ".bim"], multiple=True)
    details = {"type": "", "size": 1, "last_modified": datetime.datetime.now(), "content": memoryview(b"x")}
    box.upload.value = [{"name": name, **details} for name in ("a.bim", "a.bed")]
    assert box.value.endswith("a.bed") and Path(box.value).with_suffix(".bim").read_text() == "x"


def test_lab_says_how_to_install_jupyterlab(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    code, _, error = cli("lab")
    assert code == 2 and "famhap[lab]" in error and not any(tmp_path.iterdir())


def test_only_the_explorers_load_the_widgets():
    script = (
        "import sys, famhap.cli.main; sys.exit('ipywidgets' in sys.modules or 'matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
