"""The TDT against PLINK 1.9, and against counting parent by parent."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

import famhap as fh
from famhap.families.genotypes import Families
from famhap.families.pedigree import nuclear_pedigree


@pytest.mark.parametrize(("name", "unlike"), [("crohn.ped", 0), ("t1d.ped", 0), ("hapmap_x.bed", 4)])
def test_counts_equal_plink(data, reference, name, unlike):
    families = fh.read_families(data / "families" / name)
    ours = fh.tdt(families)
    plink = pd.read_csv(
        reference / f"{name[:-4]}_plink19_tdt.tsv", sep="\t", index_col="SNP", dtype={"A1": str}
    )
    flipped = ours.allele.notna() & (ours.allele != plink.A1)
    expected = np.where(flipped.to_numpy()[:, None], plink[["U", "T"]], plink[["T", "U"]])
    differ = (ours[["n_transmitted", "n_untransmitted"]] != expected).any(axis=1)
    assert differ.sum() == unlike
    assert (fh.quality(families).markers.heterozygous_men[differ] > 0).all()
    np.testing.assert_allclose(ours.pvalue[~differ], plink.P[~differ], rtol=1e-3)


@pytest.mark.parametrize("chrom", ["1", "X"])
@pytest.mark.parametrize("n_alleles", [2, 5])
def test_against_known_transmissions(chrom, n_alleles):
    rng = np.random.default_rng(n_alleles)
    pedigree = nuclear_pedigree(80, affected=2)
    codes = rng.integers(1, n_alleles + 1, (80, 4, 2))
    one_hot, parts = np.eye(n_alleles + 1), np.zeros((80, 2, 2, n_alleles + 1))
    if chrom == "X":
        codes[:, 0, 1] = codes[:, 0, 0]
    for family, child, parent in np.ndindex(80, 2, 2):
        given, kept = rng.permutation(codes[family, parent])
        codes[family, 2 + child, parent] = given
        parts[family, child, parent] = one_hot[given] - one_hot[kept]
    if chrom == "X":
        sons = (pedigree.sex.reshape(80, 4) == 1) & [False, False, True, True]
        codes[sons, 0] = codes[sons, 1]
    codes[:10, 0] = parts[:10] = 0

    row = fh.tdt(Families.from_codes(pedigree, codes.reshape(1, -1, 2), chrom=chrom)).iloc[0]
    of_allele = parts[..., int(row.allele)]
    assert (row.n_transmitted, row.n_untransmitted) == ((of_allele > 0).sum(), (of_allele < 0).sum())
    assert (row.df, row.n_trios, row.mendel_errors) == (n_alleles - 1, 140, 0)
    for pvalue, rows in [(row.pvalue, parts.reshape(320, -1)), (row.pvalue_robust, parts.sum(axis=(1, 2)))]:
        total = rows.sum(axis=0)
        assert pvalue == pytest.approx(chi2.sf(total @ np.linalg.pinv(rows.T @ rows) @ total, n_alleles - 1))


def test_y_is_left_out_and_no_information_is_nan(tmp_path):
    (tmp_path / "a.ped").write_text("A 1 0 0 1 1 AA CC GG\nA 2 0 0 2 1 AA 00 GG\nA 3 1 2 1 2 AA CC GG\n")
    (tmp_path / "a.map").write_text("1 a 0 1\nY b 0 1\nMT c 0 1\n")
    families = fh.read_families(tmp_path / "a.ped")
    table = fh.tdt(families)
    assert list(table.index) == ["a"] and table.pvalue.isna().all()
    assert "Y and mitochondrial markers, left out of every test: 2." in table.attrs["notes"]
    with pytest.raises(fh.InputError, match="mitochondrial"):
        fh.tdt(families, ["b"])


def test_command(cli, tmp_path):
    (tmp_path / "a.ped").write_text("A 1 0 0 1 1 A G\nA 2 0 0 2 1 G G\nA 3 1 2 1 2 A G\n")
    (tmp_path / "a.map").write_text("1 =rs1 0 5\n")
    code, out, _ = cli("tdt", tmp_path / "a.ped", "--json", "--out", tmp_path / "a.tsv")
    assert code == 0 and json.loads(out)["markers"][0]["n_transmitted"] == 1
    assert (tmp_path / "a.tsv").read_text().splitlines()[1].startswith("'=rs1\tA\t1\t0")
    assert "=rs1" in cli("tdt", tmp_path / "a.ped")[1]
    assert cli("tdt", tmp_path / "a.ped", "--markers", "rs2")[0] == 2
