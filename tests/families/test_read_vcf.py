"""VCF and BCF files, compressed in each way."""

import gzip
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from cyvcf2 import VCF, Writer

import famhap as fh

PEDIGREE = pd.DataFrame([["A", "f", 0, 0, 1, 1], ["A", "m", 0, 0, 2, 1], ["A", "c", "f", "m", 1, 2]])
HEAD = """\
##fileformat=VCFv4.2
##contig=<ID=chr5>
##contig=<ID=chrX>
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT c m f
"""
BODY = """\
chr5 100 rs1 G A . PASS . GT 0/1 0|0 1|1
chr5 200 . t c,a . . . GT:DP 2/1:9 1/0:7 2/2
chr5 300 rs3 G A . . . GT:DP 0/.:1 0|.:1 .
chr5 400 rs4 G . . . . GT ./. 0/0 ./0
chrX 9000000 rs5 C T . . . GT 1 0/1 0
chrX 9000001 rs6 C T . . . GT 1 . 0
"""
CALLS = [[11, 22, 12], [11, 23, 12], [0, 0, 0], [0, 11, 0], [11, 12, 22], [11, 0, 22]]
MODES = {"bgzip": ("study.vcf.gz", "wz"), "BCF": ("study.bcf", "wb"), "raw BCF": ("study.bcf", "wbu")}


def write(folder, text=HEAD + BODY, form="text"):
    path = folder / "study.vcf"
    path.write_bytes(text.replace(" ", "\t").encode())
    if form == "text":
        return path
    if form == "gzip":
        (folder / "study.vcf.gz").write_bytes(gzip.compress(path.read_bytes()))
        return folder / "study.vcf.gz"
    name, mode = MODES[form]
    source = VCF(str(path))
    writer = Writer(str(folder / name), source, mode=mode)
    for record in source:
        writer.write_record(record)
    writer.close()
    return folder / name


def calls_of(path, pedigree=PEDIGREE):
    return (fh.read_families(path, pedigree).calls().codes @ [10, 1]).tolist()


@pytest.mark.parametrize("form", ["text", "gzip", *MODES])
def test_every_kind_of_call(tmp_path, form, capfd):
    path = write(tmp_path, form=form)
    families = fh.read_families(path, PEDIGREE)
    assert calls_of(path) == CALLS and list(families.calls().half_calls) == [0, 0, 2, 1, 0, 0]
    assert families.calls().alleles[:4] == [("A", "G"), ("A", "C", "T"), (), ("G",)]
    assert list(families.markers.index[:2]) == ["rs1", "5:200"] and list(families.locate("chr5:200")) == [1]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "text",
    [
        (HEAD + BODY).replace("\n", "\r\n"),
        "\ufeff" + HEAD + BODY,
        (HEAD + "#note\n" + BODY).replace("\n", "\n\n"),
        HEAD.splitlines()[-1] + "\n" + BODY.replace("chr", ""),
        HEAD.replace("c m f", "A_c A_m A_f") + BODY.rstrip(),
    ],
)
def test_awkward_text(tmp_path, text):
    assert calls_of(write(tmp_path, text)) == CALLS


@pytest.mark.parametrize("form", ["text", "gzip", *MODES])
def test_any_marker_of_a_file_of_many_blocks(tmp_path, form):
    truth = np.random.default_rng(0).integers(2, size=(6000, 2))
    lines = [f"chr5 {k + 1} s{k} A C . . . GT {a}/{b} 0/0 1/1\n" for k, (a, b) in enumerate(truth)]
    families = fh.read_families(write(tmp_path, HEAD + "".join(lines), form), PEDIGREE)
    chunks = [np.arange(1500, 3500), np.array([5999, 0, 3000, 2999]), np.arange(0, 6000, 97)]
    sent = [pickle.dumps(families.reader(chunk)) for chunk in chunks]
    assert len(sent[1]) < 2000
    with ThreadPoolExecutor(3) as pool:
        for chunk, calls in zip(chunks, pool.map(lambda reader: pickle.loads(reader)(), sent), strict=True):
            assert np.array_equal(calls.codes[:, 2], np.sort(truth[chunk]) + 1)


@pytest.mark.parametrize("cut", [3, 28, 40])
@pytest.mark.parametrize("form", ["text", "gzip", *MODES])
def test_truncation(tmp_path, form, cut):
    path = write(tmp_path, HEAD + "".join(BODY.splitlines(keepends=True)[:4]), form)
    path.write_bytes(path.read_bytes()[:-cut])
    with pytest.raises(fh.InputError, match=r"study.*truncated"):
        fh.read_families(path, PEDIGREE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no genotypes"),
        (HEAD, "holds no genotypes"),
        (BODY, "line 1: no #CHROM line"),
        (HEAD + BODY.replace("100", "x"), "line 7: position 'x'"),
        (HEAD + BODY.replace("0|0", "0/2"), "line 7: .* ALT does not list"),
        (HEAD + BODY.replace("0|0", "0/0/1"), "line 7: .* more than two"),
        (HEAD + BODY.replace("1/0:7", "A/C:7"), "line 8: cannot be read as calls"),
        (HEAD + "chr5 1 a A C . . . DP 1 2 3\n", "line 7: .* no GT"),
        (HEAD.replace("c m f", "x y z") + BODY, "no sample is in the pedigree"),
        (HEAD.replace("c m f", "c m A_c") + BODY, "sample A_c: is ambiguous"),
    ],
)
def test_bad_files_are_refused(tmp_path, text, message):
    with pytest.raises(fh.InputError, match=message):
        calls_of(write(tmp_path, text))


def test_different_people(tmp_path):
    families = fh.read_families(write(tmp_path, HEAD.replace("c m f", "c m guest") + BODY), PEDIGREE)
    assert not families.calls().codes[:, 0].any()
    assert "1 (guest)" in families.notes[0] and "1 (f)" in families.notes[1]


def test_an_id_in_two_families_is_ambiguous(tmp_path):
    with pytest.raises(fh.InputError, match="sample c: is ambiguous"):
        fh.read_families(write(tmp_path), pd.concat([PEDIGREE, PEDIGREE.replace("A", "B")]))


def test_a_pedigree_is_needed(tmp_path):
    with pytest.raises(fh.InputError, match="--pedigree"):
        fh.read_families(write(tmp_path))


def test_a_file_that_changes_is_not_read_at_stale_places(tmp_path):
    families = fh.read_families(write(tmp_path), PEDIGREE)
    write(tmp_path, HEAD + BODY * 2)
    with pytest.raises(fh.InputError, match="has changed"):
        families.calls()
