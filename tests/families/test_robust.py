"""The robust test: its symmetries, its level, and what its result says."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import famhap as fh
from famhap.families.genotypes import Families
from famhap.families.misreads import estimate_error_rate
from famhap.families.pedigree import build_pedigree, nuclear_pedigree
from famhap.studies import false_positives as checks
from famhap.studies.scenarios import Scenario, simulate_study


def simulated(seed=0, **flaws):
    return simulate_study(Scenario(**flaws), np.random.default_rng(seed))[0]


def run(families, **options):
    return fh.haplotype_test(families, families.markers.index, **options)


def recoded(families, codes):
    return Families.from_codes(families.pedigree, codes.reshape(len(codes), -1, 2), markers=families.markers)


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.integers(1, 12))
def test_swapping_families_negates_their_scores(seed, markers):
    families = simulated(
        seed, families=120, markers=markers, stratified=True, one_parent=(0.2, 0.6), missing=0.03
    )
    codes = families.calls().codes.reshape(markers, 120, 3, 2).copy()
    typed = codes.any(axis=3)
    present = typed.any(axis=0)
    codes *= (typed | ~present).all(axis=2)[..., None, None] & present[:, 2:, None]
    swapped, chosen = codes.copy(), np.random.default_rng(seed).random(120) < 0.5
    for family in np.flatnonzero(chosen):
        father, mother, child = codes[:, family].transpose(1, 0, 2)
        if present[family, :2].all():
            total = father.sum(axis=1) + mother.sum(axis=1) - child.sum(axis=1)
            swapped[:, family, 2] = np.column_stack([total // 2, (total + 1) // 2])
        elif present[family, :2].any():
            parent = int(present[family, 1])
            swapped[:, family, [parent, 2]] = codes[:, family, [2, parent]]
    before, after = (
        run(recoded(families, calls), error_rate=0).robust.scores[:120] for calls in (codes, swapped)
    )
    assert np.allclose(after, np.where(chosen, -1, 1)[:, None] * before, atol=0.02)


@pytest.mark.parametrize(
    "name",
    [
        "Two populations, 20% and 70% with one parent",
        "Two affected siblings who share 75%, 200 families",
        "Two populations, absent parents, an unaffected sibling",
        "1% errors",
        "X, two populations, single parents, gaps and errors",
    ],
)
def test_level_holds_in_flawed_studies(name):
    scenario = replace(checks.NULL[name], markers=4, families=min(checks.NULL[name].families, 500))
    rates = checks.run(checks.rejections, {name: scenario}, replicates=300).loc[name]
    assert 1.5 <= rates["robust"] <= 9  # Three standard errors around 5
    assert rates["paper"] > rates["robust"]


def test_validation_writes_every_check(tmp_path):
    checks.validate(tmp_path / "table.tsv", replicates=2)
    table = pd.read_csv(tmp_path / "table.tsv", sep="\t")
    assert set(table["check"]) == {"level", "tail", "power", "coverage", "scan"}
    assert table["robust"].between(0, 100).all()


def test_intervals_cover_under_stratification():
    scenario = Scenario(families=400, markers=3, stratified=True, one_parent=(0.2, 0.7), relative_risk=1.8)
    assert 91 <= checks.run(checks.coverage, {"": scenario}, replicates=150)["robust_single"].iloc[0] <= 99


@pytest.mark.parametrize("rate", [0, 0.002, 0.01])
@pytest.mark.parametrize("x_linked", [False, True])
def test_error_rate_is_recovered(rate, x_linked):
    families = simulated(markers=100, error_rate=rate, x_linked=x_linked)
    assert (0.4 if x_linked else 0.6) * rate <= estimate_error_rate(families) <= 1.25 * rate
    assert fh.haplotype_test(families, "M1,M2", error_rate=0.02).error_rate == 0.02


def test_error_model_takes_many_alleles():
    frequencies = dict(zip(["7-1", "8-1", "9-2", "10-3", "11-4"], [0.3, 0.25, 0.2, 0.15, 0.1], strict=True))
    design = fh.Design(frequencies=frequencies, error_rate=0.01)
    results = [run(fh.simulate_trios(design, 1000, seed=seed)) for seed in range(60)]
    assert np.mean([result.error_rate for result in results]) == pytest.approx(0.01, rel=0.2)
    assert 0.35 < np.mean([result.pvalue for result in results]) < 0.65


def test_a_sibling_settles_phase():
    # The last trio is heterozygous throughout, and has a sibling who is homozygous 1-1.
    families = simulated(families=200, markers=2, unaffected=1)
    codes = np.random.default_rng(0).integers(1, 3, (2, 200, 4, 2))
    codes[:, :, 2], codes[:, :, 3] = codes[:, :, :2, 0], 0
    codes[:, -1, :3] = [1, 2]
    weights = []
    for sibling in (0, 1):
        codes[:, -1, 3] = sibling
        test = run(recoded(families, codes), error_rate=0).robust
        weights.append(np.sort(test.weights[slice(*test.start[test.item_of[199] + np.arange(2)])]))
    assert weights[0][-2:].sum() < 0.8 and weights[1][-2:].sum() > 0.999


def test_unaffected_siblings_stand_in_for_absent_parents():
    alone, with_sibling = (run(simulated(no_parents=(1, 1), unaffected=n, relative_risk=2.5)) for n in (0, 1))
    assert np.isnan(alone.pvalue) and set(alone.families["robust"]) == {"no typed parent or sibling"}
    assert with_sibling.pvalue < 1e-4 and set(with_sibling.families["robust"]) == {"used"}


def test_copies_of_a_child_add_no_evidence():
    one = simulated(families=200, relative_risk=2)
    codes = one.calls().codes.reshape(5, 200, 3, 2)[:, :, [0, 1, 2, 2]]
    twins = Families.from_codes(nuclear_pedigree(200, affected=2), codes.reshape(5, -1, 2))
    assert run(twins, min_count=20).statistic == pytest.approx(run(one).statistic, rel=1e-3)


def test_half_siblings_are_one_family():
    rows = [(1, 0, 0, 1, 1), (2, 0, 0, 2, 1), (3, 0, 0, 2, 1), (4, 1, 2, 1, 2), (5, 1, 3, 1, 2)]
    pedigree = build_pedigree([(family, *row) for family in range(30) for row in rows])
    codes = np.tile([[1, 2], [1, 1], [1, 1], [1, 2], [1, 2]], (1, 30, 1))
    result = run(Families.from_codes(pedigree, codes))
    assert (result.n_families, result.robust.n_families, result.statistic) == (60, 30, pytest.approx(30))


def test_balancing_is_reported_and_optional():
    families = simulated(one_parent=(0.5, 0.5), absent_fathers=1)
    balanced, free = run(families), run(families, balance=False)
    assert "balance=False" in " ".join(balanced.view().notes)
    assert balanced.robust.n_families == (balanced.families["robust"] == "used").sum() < 600
    assert free.robust.n_families == 1000


def test_sign_flips_are_seeded_and_never_zero():
    assert run(simulated(relative_risk=4), permutations=99).pvalue == 0.01
    families = simulated(families=200)
    first, again, other = (run(families, permutations=5000, seed=seed).pvalue for seed in (1, 1, 2))
    assert first == again != other and first == pytest.approx(run(families).pvalue, abs=0.03)


def test_every_case_is_accounted_for():
    families = simulated(families=100, markers=2)
    codes = families.calls().codes.reshape(2, 100, 3, 2).copy()
    codes[:, 0], codes[:, 1, :2], codes[:, 2, 2] = 0, 0, 0
    codes[0, 3] = [[1, 1], [1, 1], [2, 2]]
    result = run(recoded(families, codes), error_rate=0)
    assert result.families["paper"][:5].tolist() == ["no calls", "used", "used", "Mendel error", "used"]
    assert result.families["robust"][:4].tolist() == [
        "no calls",
        "no typed parent or sibling",
        "the child has no call",
        "used",
    ]
    assert result.n_families == 98 and "report this one" in repr(result)


def test_a_monomorphic_window_has_no_p_value():
    families = Families.from_codes(nuclear_pedigree(20), np.ones((2, 60, 2), int))
    for method in ("robust", "paper"):
        result = run(families, method=method)
        assert np.isnan(result.pvalue) and result.df == 0 and "nothing to test" in repr(result)
        result.plot()


def test_allele_names_stay_text():
    families = simulated(markers=1)
    named = Families.from_codes(families.pedigree, families.calls().codes, alleles=[("<b>", r"$\oops$")])
    assert "<b>" not in run(named)._repr_html_()
    run(named).plot().figure.canvas.draw()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "exact"}, "method must be"),
        ({"method": "paper", "permutations": 10}, "only with the robust"),
        ({"permutations": -1}, "permutations must be"),
        ({"error_rate": 0.5}, "error_rate must be"),
        ({"reference": "nothing"}, "is no haplotype"),
        ({"seed": 1.5}, "seed must be"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(fh.InputError, match=cause):
        run(simulated(families=50), **options)


@pytest.mark.parametrize(
    ("stem", "forms"), [("crohn", ["ped", "bed", "vcf.gz"]), ("hapmap_x", ["bed", "vcf.gz"])]
)
def test_every_format_gives_the_same_result(data, stem, forms):
    results = []
    for form in forms:
        pedigree = data / f"families/{stem}.fam" if form == "vcf.gz" else None
        families = fh.read_families(data / f"families/{stem}.{form}", pedigree)
        result = fh.haplotype_test(families, families.markers.index[25:28], min_count=3)
        results.append([result.statistic, result.pvalue, result.loglik, result.error_rate])
    assert np.allclose(results, results[0])


def test_one_marker_of_complete_trios_is_the_sibling_robust_tdt(data, reference):
    expected = pd.read_csv(reference / "t1d_snpstats_tdt.tsv", sep="\t", index_col="snp")["chisq_1df_robust"]
    families = fh.read_families(data / "families/t1d.ped")
    trios, codes = families.pedigree.trios, families.calls().codes.copy()
    complete = (codes[:, trios.father] * codes[:, trios.mother] > 0) & (
        np.minimum(trios.father, trios.mother) >= 0
    )[:, None]
    codes[:, trios.child] *= complete
    table = fh.scan(recoded(families, codes), width=1, error_rate=0).set_index("first")
    dosage = codes.sum(axis=2, dtype=int) - 2
    father, mother, child = (dosage[:, people] for people in (trios.father, trios.mother, trios.child))
    possible = (child >= father // 2 + mother // 2) & (child <= (father + 1) // 2 + (mother + 1) // 2)
    scores = np.array([np.bincount(trios.unit, row) for row in (2 * child - father - mother) * possible])
    assert np.allclose(table["statistic"], scores.sum(axis=1) ** 2 / (scores**2).sum(axis=1))
    assert table["statistic"].corr(expected) > 0.99  # snpStats has another estimate of the variance


def test_every_window_of_crohn_has_risks(data):
    crohn = fh.read_families(data / "families/crohn.ped")
    for first in range(101):
        result = fh.haplotype_test(crohn, crohn.markers.index[first : first + 3])
        table = result.haplotypes.dropna(subset="pvalue")
        assert len(table) == result.df + (result.df > 0)
        assert table["relative_risk"].between(table["ci_low"], table["ci_high"]).all()


def test_assoc_prints_the_same_result(data, cli, tmp_path):
    path, markers = data / "families/crohn.ped", "IGR2055a_1,IGR2060a_1"
    result = fh.haplotype_test(fh.read_families(path), markers)
    assert cli("assoc", path, "--markers", markers, "--plot", tmp_path / "a.png")[1] == f"{result}\n"
    assert json.loads(cli("assoc", path, "--markers", markers, "--json")[1])["pvalue"] == result.pvalue
    code, _, message = cli("assoc", path, "--markers", "rs0")
    assert code == 2 and "rs0" in message and (tmp_path / "a.png").stat().st_size
