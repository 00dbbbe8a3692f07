"""The quality summary, on faults that were put there and on real files."""

import json
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

import famhap as fh
from famhap.families.genotypes import Families
from famhap.families.mendel import mendel_errors
from famhap.families.pedigree import nuclear_pedigree


def test_every_trio_of_four_alleles():
    calls = [(0, 0), *combinations_with_replacement(range(1, 5), 2)]
    trios = list(product(calls, repeat=3))

    def possible(child, father, mother):
        gametes = (parent if parent[0] else range(1, 5) for parent in (father, mother))
        return not child[0] or any(tuple(sorted(pair)) == child for pair in product(*gametes))

    errors = mendel_errors(*np.array(trios, np.uint8).transpose(1, 2, 0))
    assert list(~errors) == [possible(*trio) for trio in trios]


def trios(chrom="1", n_markers=500):
    codes = np.random.default_rng(0).integers(1, 3, (n_markers, 30, 3, 2))
    codes[:, :, 2] = codes[:, :, :2, 0]
    if chrom == "X":
        men = nuclear_pedigree(30).sex.reshape(30, 3) == 1
        codes[:, :, 0, 1] = codes[:, :, 0, 0]
        codes[:, men, 0] = codes[:, men, 1]
    return codes


def check(codes, chrom="1"):
    return fh.quality(
        Families.from_codes(nuclear_pedigree(30), codes.reshape(len(codes), -1, 2), chrom=chrom)
    )


@pytest.mark.parametrize("chrom", ["1", "X"])
def test_clean_trios(chrom):
    report = check(trios(chrom), chrom)
    assert report.mixups.empty and not report.markers.to_numpy().any()


@pytest.mark.parametrize("member", [0, 1, 2])
def test_exchanged_samples_are_named(member):
    codes = trios()
    codes[:, [3, 7], member] = codes[:, [7, 3], member]
    assert list(check(codes).mixups.index) == [("4", str(member + 1)), ("8", str(member + 1))]


def test_exchanged_spouses_show_on_x():
    codes = trios("X")
    codes[:, 0, [0, 1]] = codes[:, 0, [1, 0]]
    assert set(check(codes, "X").mixups.index) >= {("1", "1"), ("1", "2")}


def test_an_untyped_parent_is_not_missing_calls():
    codes = trios()
    codes[:, 0, 0] = codes[:5, 1, 2] = codes[0, 2, 1, 0] = 0
    report = check(codes)
    assert list(report.families.missing[:4]) == [0, 5, 1, 0] and report.families.typed.iloc[0] == 2
    assert report.markers.loc["M1", ["missing", "half_calls"]].tolist() == [2, 1]
    assert "no call" in report.notes[0] and report.plot().get_ylabel() == "Mendel errors"


def test_real_files(data, cli):
    families = fh.read_families(data / "families" / "t1d.ped")
    report, pedigree = fh.quality(families), families.pedigree
    both_parents = (pedigree.father >= 0) & (pedigree.mother >= 0)
    assert report.people.mendel_errors[both_parents].sum() == 217
    assert report.markers.mendel_errors.sum() == report.families.mendel_errors.sum()
    summary = json.loads(cli("quality", data / "families" / "hapmap_x.bed", "--json")[1])
    assert sum(marker["heterozygous_men"] for marker in summary["markers"]) == 9 and not summary["mixups"]
