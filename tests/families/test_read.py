"""PED and BED files and DataFrames, clean and awkward, and every real file."""

import gzip
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from bed_reader import to_bed

import famhap as fh
from famhap.families.genotypes import Families, marker_table
from famhap.families.pedigree import nuclear_pedigree

PED = """\
A 1 0 0 1 1 A G C C T T
A 2 0 0 2 1 G G C T 0 0
A 3 1 2 2 2 G A T C T T
B 1 0 0 2 1 A A T T T T
B 2 0 1 1 2 A G C T T T
"""
MAP = "5 rs1 0 100\n5 rs2 0 200\n7 rs3 0 50\n"
HEADER = "FID IID PAT MAT SEX PHENO"
CALLS = [[12, 22, 12, 11, 12], [11, 12, 12, 22, 12], [11, 0, 11, 11, 11]]


@pytest.fixture
def read(tmp_path):
    def write_and_read(ped=PED, marker_map=MAP, **options):
        for name, text in {"study.ped": ped, "study.map": marker_map}.items():
            if text is not None:
                (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return fh.read_families(tmp_path / "study.ped", **options)

    return write_and_read


def calls_of(families):
    return (families.calls().codes @ [10, 1]).tolist()


def joined(separator):
    return re.sub(r" ([ACGT]) ([ACGT])| (0) (0)$", rf" \1\3{separator}\2\4", PED, flags=re.MULTILINE)


FORMS = {
    "clean": PED,
    "tabs": PED.replace(" ", "\t"),
    "CRLF": PED.replace("\n", "\r\n"),
    "CR": PED.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PED,
    "UTF-16": PED.encode("utf-16"),
    "blank and comment lines": "# made by us, in 2020\n\n" + PED.replace("\n", "\n \n# next\n"),
    "header": f"{HEADER} rs1_1 rs1_2 rs2_1 rs2_2 rs3_1 rs3_2\n{PED}",
    "short header": f"{HEADER}\n{PED}",
    "commented header": f"#{HEADER} rs1 rs2 rs3\n{PED}",
    "LINKAGE header": f"pid id fid mid sex status\n{PED}",
    "title": f"Our trios\n\n{HEADER}\n{PED}",
    "lower case": re.sub(r" [ACGT]", lambda allele: allele[0].lower(), PED),
    "one column": joined(""),
    "slashes": joined("/"),
    "commas": PED.replace(" ", ",") + ",,,,\n",
    "empty cells": PED.replace(" 0 0 1", "   1").replace(" ", ";"),
    "quotes": re.sub(r"([A-Z])", r'"\1"', PED),
    "floats": re.sub(r" (\d)", r" \1.0", PED),
    "prose": "# The columns are family id father mother sex status\n" + PED,
    "dashes": PED.replace("T 0 0", "T - -"),
    "no last line end": PED.rstrip(),
}


@pytest.mark.parametrize("marker_map", [MAP, None])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_ped_file(read, form, marker_map):
    families = read(FORMS[form], marker_map)
    assert calls_of(families) == CALLS
    assert families.calls().alleles == [("A", "G"), ("C", "T"), ("T",)]
    assert list(families.pedigree.family) == list("AAABB") and list(families.pedigree.trios.child) == [2, 4]


@pytest.mark.parametrize(
    "text",
    [MAP.replace(" 0 ", " "), "CHR SNP CM BP\n" + MAP, re.sub("^(?=.)", "chr", MAP, flags=re.MULTILINE)],
)
def test_forms_of_a_map(read, text):
    assert read(PED, text).markers.equals(read().markers)


def test_gzip(tmp_path):
    for name, text in {"study.ped.gz": PED, "study.map.gz": MAP}.items():
        (tmp_path / name).write_bytes(gzip.compress(text.encode()))
    families = fh.read_families(tmp_path / "study.ped.gz")
    assert calls_of(families) == CALLS and list(families.markers.index) == ["rs1", "rs2", "rs3"]


def test_people_with_the_names_of_columns_are_no_header(read):
    text = "fam sample father mother F case A G\nfam father 0 0 M control A A\n"
    assert list(read(text, None).pedigree.father) == [1, -1]


def test_half_calls_are_missing_and_counted(read):
    families = read(PED.replace("T 0 0", "T A 0"))
    assert calls_of(families) == CALLS and list(families.calls().half_calls) == [0, 0, 1]
    assert "Half calls in the whole file, read as missing: 1." in families.notes


def test_a_dash_beside_an_allele_is_a_deletion(read):
    assert read(PED.replace(" G", " -")).calls().alleles[0] == ("-", "A")


def test_a_negative_position_leaves_a_marker_out(read):
    families = read(PED, MAP.replace("200", "-200"))
    assert calls_of(families) == CALLS[::2] and "rs2" in families.notes[0]


def test_phenotypes_of_zero_and_one(read):
    text = re.sub(r"^((?:\S+ ){5})(\d)", lambda row: f"{row[1]}{int(row[2]) - 1}", PED, flags=re.MULTILINE)
    with pytest.raises(fh.InputError, match=r"study\.ped.*2 affected.*one_is_affected=True"):
        read(text)
    assert read(text, one_is_affected=True).fingerprint() == read().fingerprint()


@pytest.mark.parametrize(
    ("ped", "marker_map", "message"),
    [
        (
            PED.replace("C C T T", "C C T"),
            MAP,
            r"line 1: 5 alleles, but study.map lists 3 markers \(6 expected\)",
        ),
        (PED.replace("C C T T", "C C"), None, "line 1: 4 alleles"),
        (PED, MAP * 2, r"line 1: 6 alleles, .* \(12 expected\)"),
        (PED.replace("A A", "A #DIV/0!"), MAP, "line 4: '#DIV/0!' is not an allele"),
        (PED, MAP.replace("200", "274.044"), "not a whole number"),
        (PED + "C 1 0\n", MAP, "line 6: 3 fields"),
        ("", MAP, "study.ped: lists no people"),
        (PED, "", "study.map: lists no markers"),
        (PED, MAP.replace("200", "far"), "study.map, line 2: position 'far'"),
        (PED, MAP.replace("0 200", "200"), "study.map, line 2: 3 fields"),
        ("A 1 0 0 1 2 A A\nA 2 1 0 1 1 A A\n", None, "no affected child"),
        ("A 1 0 0 1 2\n", None, "no genotypes"),
        ("A 1 0 0 1 2 12 22\n", None, "one allele or a call of two"),
        (joined("").replace("GG", "GGG"), MAP, "line 2: 'GGG' is not a call"),
        (f"{HEADER} x y\nA 1 0 0 1 2 1 2\n", None, "allele_counts=True"),
        (
            PED.replace("A 1 0 0 1", "A 1 0 0 2"),
            MAP.replace("7", "X"),
            "person 1 of family A: is a female father",
        ),
        ("".join(f"{k} 1 0 0 1 2 {k + 100} {k + 100}\n" for k in range(256)), None, "256 alleles"),
    ],
)
def test_bad_files_are_refused(read, ped, marker_map, message):
    with pytest.raises(fh.InputError, match=message):
        read(ped, marker_map)


@pytest.mark.parametrize("name", ["absent.ped", "absent.bed", "absent.vcf.gz", ""])
def test_absent_files(tmp_path, name):
    with pytest.raises(fh.InputError, match="cannot be read"):
        fh.read_families(tmp_path / name)


def test_dataframes():
    frame = pd.DataFrame(line.split() for line in PED.splitlines()).astype(dict.fromkeys(range(1, 6), float))
    named = frame.rename(columns=dict(enumerate(HEADER.split()))).replace({"PAT": {0: np.nan}})
    one_column = named.iloc[:, :6].assign(
        **{f"rs{k}": frame[4 + 2 * k] + " " + frame[5 + 2 * k] for k in (1, 2, 3)}
    )
    for form in (frame, named, one_column, one_column.iloc[:, [6, 5, 4, 3, 2, 1, 0, 7, 8]].set_index("IID")):
        families = fh.read_families(form)
        assert calls_of(families) == CALLS and list(families.pedigree.father) == [-1, -1, 0, -1, -1]
    counts = named.iloc[:, :6].assign(rs1=[1, 2, 1, 0, 1], rs2=[0, 1, 1, 2, 1], rs3=[0, None, 0, 0, 0])
    assert calls_of(fh.read_families(counts, allele_counts=True)) == CALLS


def test_locate(read):
    families = read(PED, MAP)
    for asked in (["rs1", "rs2"], "rs1, rs2", "5:100-200", "chr5:1-1,000", ["5:100", "chr5:200"]):
        assert list(families.window(asked)) == [0, 1]
    for asked, message in [
        (["rs9"], "study.ped, marker rs9: no marker"),
        (["RS1"], "did you mean rs1"),
        (["rs1", "rs1"], "more than once"),
        ("5:300-400", "no marker lies there"),
        ([], "at least one"),
        (["rs2", "rs3"], "span chromosomes 5 and 7"),
    ]:
        with pytest.raises(fh.InputError, match=message):
            families.window(asked)
    with pytest.raises(fh.InputError, match="2 markers have this name"):
        read(PED, MAP.replace("rs2", "rs1")).locate(["rs1"])


def test_chromosome_names():
    table = marker_table(list("abcdef"), ["Chr01", "23", "chrY", "25", "chrM", "PAR1"])
    assert list(table.chrom) == ["1", "X", "Y", "XY", "MT", "XY"]
    assert list(table.inheritance) == ["autosomal", "X", "Y", "autosomal", "MT", "autosomal"]
    assert set(marker_table(["a", "b"], ["23", "38"]).inheritance) == {"autosomal"}


@pytest.mark.parametrize("codes", [np.ones((1, 2, 2), int), np.full((1, 3, 2), 256), np.ones((1, 3, 2))])
def test_arrays_are_checked(codes):
    with pytest.raises(fh.InputError, match="codes must"):
        Families.from_codes(nuclear_pedigree(1), codes)


@pytest.fixture
def bed(tmp_path):
    counts = np.array([[1, 2, 1, 0, 1], [2, 1, 1, 0, 1], [0, -127, 0, 0, 0]], np.int8)
    to_bed(tmp_path / "study.bed", counts.T)
    (tmp_path / "study.bim").write_text("5 rs1 0 100 g a\n5 rs2 0 200 C T\n7 rs3 0 50 0 T\n")
    (tmp_path / "study.fam").write_text("".join(line[:11] + "\n" for line in PED.splitlines()))
    return tmp_path / "study.bed"


def test_bed_equals_ped(bed, read):
    families = fh.read_families(bed, bed.with_suffix(".fam"))
    assert calls_of(families) == CALLS and families.calls().alleles == read().calls().alleles
    reader = pickle.loads(pickle.dumps(families.reader(np.array([2, 0]))))
    assert np.array_equal(reader().codes, read().calls().codes[[2, 0]])


@pytest.mark.parametrize("n_people", [4, 5, 6, 7])
def test_bed_against_bed_reader(tmp_path, n_people):
    rng = np.random.default_rng(n_people)
    counts = rng.choice(np.array([0, 1, 2, -127], np.int8), (n_people, 600), p=[0.3, 0.05, 0.3, 0.35])
    first, second = rng.permuted(np.tile(["A", "G"], (600, 1)), axis=1).T
    properties = {"pheno": ["2"] * n_people, "allele_1": first, "allele_2": second}
    to_bed(tmp_path / "a.bed", counts, properties=properties)
    asked = np.concatenate([rng.permutation(300), np.arange(300, 600)])
    calls = fh.read_families(tmp_path / "a.bed").calls(asked)
    for marker, codes, alleles in zip(asked, calls.codes, calls.alleles, strict=True):
        written = [
            sorted([first[marker]] * n + [second[marker]] * (2 - n)) if n >= 0 else []
            for n in counts[:, marker]
        ]
        assert [[alleles[code - 1] for code in call if code] for call in codes] == written
        assert set(alleles) == set().union(*written)


def test_the_fingerprint_follows_the_calls(bed):
    before = fh.read_families(bed).fingerprint()
    assert fh.read_families(bed).fingerprint() == before
    bed.write_bytes(bed.read_bytes()[:-1] + b"\x00")
    assert fh.read_families(bed).fingerprint() != before


@pytest.mark.parametrize(("keep", "message"), [(-1, "truncated"), (2, "does not begin"), (0, "empty")])
def test_a_truncated_bed(bed, keep, message):
    bed.write_bytes(bed.read_bytes()[:keep])
    with pytest.raises(fh.InputError, match=f"study.bed: .*{message}"):
        fh.read_families(bed)


def open_real(data, name):
    path = data / "families" / name
    return fh.read_families(path, path.with_name(name.replace("vcf.gz", "fam")) if "vcf" in name else None)


@pytest.mark.parametrize(
    ("name", "cases", "markers"),
    [
        ("crohn.ped", 129, 103),
        ("t1d.ped", 1506, 43),
        ("ceu_mhc.bed", 30, 5316),
        ("hapmap_x.bed", 14, 1100),
        ("ceph_str.vcf.gz", 1, 9532),
        ("microsatellites.ped", 30, 10),
        ("simulated_1000.bed", 1000, 2000),
    ],
)
def test_real_files_open(data, name, cases, markers):
    families = open_real(data, name)
    assert len(families.pedigree.trios) == cases and len(families.calls().codes) == markers


@pytest.mark.parametrize(
    "names", [("crohn.ped", "crohn.bed"), ("crohn.ped", "crohn.vcf.gz"), ("hapmap_x.bed", "hapmap_x.vcf.gz")]
)
def test_real_formats_agree(data, names):
    one, other = (open_real(data, name) for name in names)
    assert one.markers.equals(other.markers) and np.array_equal(one.calls().codes, other.calls().codes)


def test_pseudo_autosomal_markers_left_on_x(data, tmp_path):
    text = gzip.decompress((data / "families" / "hapmap_x.vcf.gz").read_bytes())
    (tmp_path / "x.vcf").write_bytes(text.replace(b"\nXY\t", b"\nX\t"))
    markers = fh.read_families(tmp_path / "x.vcf", data / "families" / "hapmap_x.fam").markers
    at_a_tip = ~markers.position.between(2_709_521, 154_584_237)
    assert at_a_tip.sum() == 76 and (at_a_tip == (markers.inheritance == "autosomal")).all()


def test_a_small_position_alone_is_not_pseudo_autosomal(read):
    ped = "".join(f"{k} 1 0 0 1 2 {'AG'[k % 2]} {'AG'[k % 2]}\n" for k in range(30))
    assert list(read(ped, "X rs1 0 100000\n").markers.inheritance) == ["X"]
