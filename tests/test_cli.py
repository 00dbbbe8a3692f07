"""The demo, and what importing the package costs."""

import json
import subprocess
import sys


def test_demo_runs_both_jobs_on_simulated_data(cli):
    code, text, _ = cli("demo")
    assert code == 0 and "Robust test" in text and "simulated database" in text
    found = json.loads(cli("demo", "--json")[1])
    assert found["families"]["pvalue"] < 0.001 and 0 < found["ystr"]["probability"] < 0.1


def test_the_analyses_load_no_plotting_or_build_tools():
    program = (
        "import sys, famhap as fh; fh.haplotype_test, fh.scan, fh.fit_match_model, fh.fisher_wright;"
        "print({'matplotlib', 'ipywidgets', 'nbdev', 'fastcore'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
