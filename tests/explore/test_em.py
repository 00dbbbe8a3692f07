"""The explorer of the EM's iterations, in a browser and without one."""

import pandas as pd
import pytest

import famhap as fh

expect = pytest.importorskip("playwright.sync_api").expect


def result_of(code):
    names = {"fh": fh}
    exec(code, names)
    return names["result"]


def test_em_plays_the_library_s_iterations(lab):
    shown = lab("EM, step by step")
    trace = result_of(shown.code.inner_text()).trace
    shown.slide("Iteration", 2)
    expect(shown.fact("Log-likelihood")).to_have_text(f"{trace.loc[('alternative', 2), 'loglik']:.6f}")
    shown.picture("em")

    shown.control("Hypothesis").locator("select").select_option("null (eq. 7)")
    expect(shown.fact("Log-likelihood")).to_have_text(f"{trace.loc[('null', 2), 'loglik']:.6f}")
    saved = pd.read_csv(shown.save("Save table", "em.csv"), index_col="iteration")
    pd.testing.assert_frame_equal(saved, trace.loc["null"])

    last = len(saved) - 1
    shown.slide("Iteration", last - 4)
    shown.root.locator(".widget-play button").first.click()
    expect(shown.code).to_contain_text(f"result.trace.loc['null', {last}]")


@pytest.mark.parametrize("n_families, one_parent", [(10, 0), (10, 0.75), (100, 0.5)])
def test_weights_start_even_and_end_at_the_library_s(n_families, one_parent):
    explorer = fh.explore.em()
    controls = explorer.controls
    controls["n_families"].value, controls["one_parent"].value = n_families, one_parent

    def weights():
        return next(table for table in explorer.outcome.view.tables.values() if "weight" in table)["weight"]

    assert len(weights()) > 1 and weights().to_numpy() == pytest.approx(1 / len(weights()))
    controls["iteration"].value = controls["iteration"].max
    phases = result_of(explorer.outcome.code).phases(controls["family"].value, min_weight=0)
    assert sorted(weights()) == pytest.approx(sorted(phases["weight"]))
