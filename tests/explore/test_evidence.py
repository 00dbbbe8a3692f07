"""The explorer of Y-STR evidence."""

import pytest

import famhap as fh
from famhap.display import format_number

expect = pytest.importorskip("playwright.sync_api").expect


def test_evidence_follows_the_profile_and_the_database(lab, tmp_path):
    shown, model = lab("Y-STR evidence"), fh.fit_match_model(fh.datasets.simulated_ystr())
    boxes, ratio = shown.root.locator(".widget-gridbox input[type=text]"), shown.fact("Likelihood ratio")
    expect(boxes).to_have_count(len(model.database.loci))
    profile = dict(zip(model.database.locus_names, [box.input_value() for box in boxes.all()], strict=True))
    shown.click("Add the 95% interval")
    expect(shown.fact("95% interval")).to_contain_text(f"{model.match(profile).interval[0]:.3g} to")
    shown.picture("evidence")

    boxes.first.fill("41")
    boxes.first.press("Enter")
    expect(shown.message).to_contain_text("DYS19")
    expect(ratio).to_be_hidden()
    boxes.first.fill("17")
    boxes.first.press("Enter")
    profile["DYS19"] = "17"
    expect(ratio).to_have_text(format_number(model.match(profile).likelihood_ratio))
    shown.root.get_by_role("checkbox", name="DYS390").uncheck()
    expected = format_number(model.match(profile, omit="DYS390").likelihood_ratio)
    expect(ratio).to_have_text(expected)
    assert expected in shown.save("Save report", "evidence.html").read_text(encoding="utf-8")

    shown.control("Show").locator("select").select_option(label="Clusters and BIC")
    expect(shown.fact("BIC")).to_contain_text(f"{model.laplace.bic:.3f}")
    shown.picture("clusters")
    fh.datasets.simulated_ystr(120, seed=2).to_frame().to_csv(tmp_path / "men.csv", index=False)
    shown.upload(tmp_path / "men.csv")
    expect(shown.fact("BIC")).to_contain_text(f"{fh.fit_laplace(tmp_path / 'men.csv').bic:.3f}")
    shown.type("Database", "missing.csv")
    expect(shown.message).to_contain_text("missing.csv")


def test_large_database_waits_for_the_button_and_its_line_of_python_runs(tmp_path):
    fh.datasets.simulated_ystr(1200).to_frame().to_csv(tmp_path / "men.csv", index=False)
    explorer = fh.explore.evidence(tmp_path / "men.csv")
    assert explorer.outcome is None and "Fit the database" in explorer.message.value
    explorer.buttons["Fit the database"].click()
    explorer.controls["profile"].alleles["DYS19"].value = "16"
    explorer.controls["kit"].value = "Minimal"
    explorer.buttons["Fit the database"].click()
    fit, match = explorer.outcome.code.splitlines()
    names = {"fh": fh}
    exec(fit, names)
    assert "'DYS19': '16'" in match and eval(match, names).estimates.equals(explorer.outcome.table)
