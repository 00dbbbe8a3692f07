"""The explorer of drift and mutation, in a browser."""

import pandas as pd
import pytest

from famhap.display import format_number
from famhap.evolution.alleles import allele_process

expect = pytest.importorskip("playwright.sync_api").expect


def test_drift_shows_and_saves_the_library_s_numbers(lab):
    shown = lab("Drift and mutation")
    shown.click("Simulate all the populations")
    process = allele_process(size=200, mutation_rate=0.02, generations=100, replicates=100)
    expect(shown.fact("Total variation, simulated")).to_have_text(
        format_number(process.distance("simulated"))
    )
    shown.picture("drift")

    shown.slide("Generations", 1)
    process = allele_process(size=200, mutation_rate=0.02, generations=200)
    expect(shown.fact("Total variation, Laplace")).to_have_text(format_number(process.distance()))
    expect(shown.code).to_contain_text("allele_process(size=200, mutation_rate=0.02, generations=200")

    saved = pd.read_csv(shown.save("Save table", "drift.csv"), index_col="difference")
    assert saved["exact"].to_numpy() == pytest.approx(process.pmf(saved.index))
    assert shown.save("Save figure", "drift.png").read_bytes().startswith(b"\x89PNG")
