"""The explorer of study design, in a browser and without one."""

import pandas as pd
import pytest

import famhap as fh
from famhap.display import format_number

expect = pytest.importorskip("playwright.sync_api").expect


def result_of(code):
    names, (*lines, last) = {"fh": fh}, code.splitlines()
    exec("\n".join(lines), names)
    return eval(last, names)


def test_design_shows_the_two_tests_part_ways(lab):
    shown = lab("Study design")
    shown.slide("Studies", -2)
    shown.root.get_by_text("Genotyping error").click()
    expect(shown.code).to_contain_text("error_rate=0.01")
    shown.click("Simulate all the studies")
    expect(shown.code).to_contain_text("replicates=100)")
    table = result_of(shown.code.inner_text()).table
    for method in ("robust", "paper"):
        for name, label in (("power", "Power"), ("false_positives", "False positives")):
            number = format_number(table.loc[(method, 400), name])
            expect(shown.fact(f"{label}, {method}")).to_contain_text(f"{number} ±")
    assert table.loc[("robust", 400), "false_positives"] < 0.12 < table.loc[("paper", 400), "false_positives"]
    shown.picture("design")
    saved = pd.read_csv(shown.save("Save table", "design.csv"), index_col=["method", "n_families"])
    pd.testing.assert_frame_equal(saved, table)


def test_every_control_reaches_the_design():
    explorer = fh.explore.design()
    settings = {"n_families": 100, "model": "dominant", "association": 2.2, "no_parents": 0.1, "fst": True}
    for name, value in settings.items():
        explorer.controls[name].value = value
    assert "model='dominant', e=2.2, one_parent=0.4, no_parents=0.1, fst=0.16" in explorer.outcome.code
    pd.testing.assert_frame_equal(result_of(explorer.outcome.code).table, explorer.outcome.table)
    explorer.controls["one_parent"].value = 1
    assert explorer.outcome is None and "one_parent + no_parents must be at most 1" in explorer.message.value
