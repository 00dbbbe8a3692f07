"""The explorer of families, in a browser and without one."""

import pandas as pd
import pytest

import famhap as fh
from famhap.display import format_number

expect = pytest.importorskip("playwright.sync_api").expect


def snps(first, last):
    return [f"snp{number}" for number in range(first, last + 1)]


def expect_tests(shown, result):
    for name, test in (("Robust test", result.robust), ("Paper's test", result.paper)):
        expect(shown.fact(name)).to_contain_text(
            f"{test.statistic:.3f} on {test.df} df, p = {test.pvalue:.3g}"
        )


def write_study(folder, n_families=60, n_markers=8, chroms="12"):
    """The simulated example as PED, MAP, VCF and FAM files."""
    families = fh.datasets.simulated_families(n_families)
    calls = families.calls(slice(n_markers))
    people = [
        row
        for n in range(n_families)
        for row in (f"{n} f{n} 0 0 1 1", f"{n} m{n} 0 0 2 1", f"{n} c{n} f{n} m{n} 1 2")
    ]
    sites = [(chroms[k * len(chroms) // n_markers], 1000 * (k + 1), f"snp{k + 1}") for k in range(n_markers)]
    columns = ["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *(row.split()[1] for row in people)]
    files = {
        "fam": people,
        "map": [f"{chrom} {name} 0 {position}" for chrom, position, name in sites],
        "ped": [" ".join([row, *map(str, calls.codes[:, k].ravel())]) for k, row in enumerate(people)],
        "vcf": [
            "##fileformat=VCFv4.2",
            *(f"##contig=<ID={chrom}>" for chrom in chroms),
            '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
            "\t".join(columns),
        ],
    }
    for site, codes in zip(sites, calls.codes, strict=True):
        genotypes = [f"{a - 1}/{b - 1}" if a else "./." for a, b in codes]
        files["vcf"].append("\t".join([*map(str, site), "A", "G", ".", ".", ".", "GT", *genotypes]))
    for suffix, lines in files.items():
        (folder / f"study.{suffix}").write_text("\n".join(lines) + "\n")
    return {suffix: folder / f"study.{suffix}" for suffix in files}


def test_families_shows_and_saves_the_library_s_numbers(lab):
    shown, families = lab("Families"), fh.datasets.simulated_families()
    shown.type("Go to marker", "snp25")
    expect_tests(shown, fh.haplotype_test(families, snps(23, 27)))
    shown.picture("families")

    shown.slide("Window", 1)
    result = fh.haplotype_test(families, snps(24, 28))
    expect_tests(shown, result)
    saved = pd.read_csv(shown.save("Save table", "families.csv"), index_col="haplotype")
    pd.testing.assert_frame_equal(saved, result.haplotypes)
    assert shown.save("Save figure", "families.png").read_bytes().startswith(b"\x89PNG")

    phases = result.phases()
    family = phases.loc[phases["weight"].between(0.1, 0.45), "family"].iloc[0]
    shown.control("Family").locator("select").select_option(family)
    expect(shown.code).to_contain_text(f"result.phases('{family}')")
    weights = shown.root.locator(".famhap-numbers table").last.locator("td:last-child")
    expect(weights).to_have_text([format_number(weight) for weight in result.phases(family)["weight"]])


def test_families_loads_uploads_and_paths(lab, tmp_path):
    shown, files = lab("Families"), write_study(tmp_path, chroms="1", n_markers=5)
    shown.upload(files["map"], files["ped"])
    result = fh.haplotype_test(fh.read_families(files["ped"]), snps(1, 5))
    expect_tests(shown, result)

    shown.type("Genotypes", str(files["vcf"]))
    expect(shown.message).to_contain_text("study.vcf: does not say who is whose child")
    expect(shown.code).to_be_hidden()
    shown.upload(files["fam"], box=1)
    expect(shown.code).to_contain_text("study.fam")
    expect_tests(shown, result)

    shown.type("Genotypes", "")
    expect(shown.code).to_contain_text("simulated_families()")


def test_a_long_scan_waits_for_its_button(tmp_path):
    path = write_study(tmp_path, n_families=1500, n_markers=40)["ped"]
    explorer, scan = fh.explore.families(), fh.scan(fh.read_families(path))
    explorer.controls["file"].path.value = str(path)
    assert explorer.controls["window"].max == len(scan)
    explorer.controls["window"].value = len(scan)
    assert "snp36, snp37, snp38, snp39, snp40" in explorer.outcome.view.title
    explorer.buttons["Scan every window, and go to the best"].click()
    assert explorer.controls["window"].value - 1 == scan["pvalue"].idxmin()


def test_an_unknown_marker_is_a_message_until_the_next_move():
    explorer = fh.explore.families()
    explorer.controls["marker"].value = "rs1"
    assert explorer.outcome is None and "marker rs1: no marker has this name" in explorer.message.value
    explorer.controls["method"].value = "paper"
    assert "Robust test" not in explorer.outcome.view.facts


def test_the_python_shown_gives_the_result():
    outcome, names = fh.explore.families().outcome, {"fh": fh}
    exec(outcome.code, names)
    pd.testing.assert_frame_equal(names["result"].haplotypes, outcome.table)


def test_a_family_with_a_mendel_error_says_why_it_has_no_phases(data):
    explorer, path = fh.explore.families(), data / "families" / "t1d.ped"
    explorer.controls["file"].path.value = str(path)
    explorer.controls["window"].value = 1
    families = fh.read_families(path)
    cases = fh.haplotype_test(families, families.markers.index[:5]).families
    explorer.controls["family"].value = cases.query("paper == 'Mendel error'")["family"].iloc[0]
    assert "has no phases: Mendel error" in explorer.numbers.value
