"""Laboratories' files, in every form that is read and every form that is refused."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import famhap as fh
from famhap.ystr import tables
from famhap.ystr.loci import KITS, LOCI, format_call, parse_call, parse_header

CLEAN = (
    'Sample,DYS19,DYS385,DYS389I,DYS389II,DYS458,YGATAH4\na,14,"11,14",13,29,17.2,9\nb,0,"12,12",12,30,,12\n'
)
EXPECTED = [["14", "11,14", "13", "16", "17.2", "9"], ["del", "12,12", "12", "18", "", "12"]]
LONG = "Sample Name\tMarker\tDye\tAllele 1\tAllele 2\tSize 1\tLane\n" + "".join(
    f"{sample}\t{marker}\tB\t{first}\t{second}\t{100 + len(marker)}\t12\n"
    for sample, marker, first, second in [
        ("a", "G_DYS19", 14, ""),
        ("b", "G_DYS19", 0, ""),
        ("a", "G_DYS385", 11, 14),
        ("b", "G_DYS385", 12, ""),
        ("a", "B_DYS389I", 13, ""),
        ("b", "B_DYS389I", 12, ""),
        ("a", "B_DYS389II", 29, ""),
        ("b", "B_DYS389II", 30, ""),
        ("a", "G_DYS458", 17.2, ""),
        ("a", "R_Y_GATA_H4", 9, ""),
        ("b", "R_Y_GATA_H4", 12, ""),
    ]
)


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", **options):
        (tmp_path / "men.csv").write_bytes(text.encode(encoding))
        return fh.read_ystr(tmp_path / "men.csv", **options)

    return from_text


def calls(database):
    return database.to_frame(text=True)[database.locus_names].to_numpy().tolist()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        "Men typed at DYS19, 2024\n,,,\n" + CLEAN.replace("\nb", "\n\n,,,,,,\nb"),
        CLEAN.replace("\nb", "\n" + CLEAN.split()[0] + "\nb"),
        "Sample;DYS19;DYS385 a/b;DYS389 I;DYS389ii;DYS458;Y GATA H4\n"
        "a;14;11,14;13;29;17,2;09\nb;del;12;12;30;;12\n",
        "Sample\tGATAH4\tDYS19\tDYS385ab\tDYS389I\tDYS389II-I\tDYS458\n"
        "a\t9\t14.0\t14-11\t13\t16\t17.2\nb\t12\t0\t12\t12\t18\tNA\n",
        "Sample DYS19 DYS385a DYS385b DYS389I DYS389II DYS389II.I DYS458 Y-GATA-H4\n"
        "a  14 14 11 13 29 16 17.2 9\nb 0 12 - 12 30 18 - 12\n",
        LONG,
    ],
)
def test_every_layout_gives_the_same_men(read, text):
    database = read(text)
    assert calls(database) == EXPECTED
    assert database.sample_names() == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(read, encoding):
    assert calls(read(CLEAN, encoding)) == EXPECTED


def test_a_dataframe_reads_as_its_file(read, tmp_path):
    database = read(CLEAN)
    assert calls(fh.read_ystr(pd.read_csv(tmp_path / "men.csv"))) == EXPECTED
    assert fh.read_ystr(pd.read_csv(tmp_path / "men.csv", index_col=0).convert_dtypes()).sample_names() == [
        "a",
        "b",
    ]
    assert fh.read_ystr(database.to_frame()).checksum == database.checksum


def test_a_sheet_a_population(tmp_path):
    north = [["Title"], [], ["DYS19", "DYS458", "n"], [14.0, 17.2, 3]]
    path = workbook(tmp_path / "men.xlsx", North=north, Notes=[["Typed in May"]], South=[["dys19"], [15]])
    both = fh.read_ystr(path)
    assert calls(both) == [["14", "17.2"], ["15", ""]] and both.n_men == 4
    assert "Sheet Notes is left out" in str(both)
    south = fh.read_ystr(path, population="south")
    assert calls(south) == [["15"]] and "no man has an allele there: DYS458" in str(south)


def test_a_date_in_a_workbook_is_refused_with_its_place(tmp_path):
    path = workbook(
        tmp_path / "men.xlsx", Men=[[], ["DYS19", "DYS385"], [], [14, datetime.date(2024, 11, 14)]]
    )
    with pytest.raises(fh.InputError, match=r"men\.xlsx, sheet Men, row 4, column DYS385: .* date"):
        fh.read_ystr(path)


@pytest.mark.parametrize(
    ("locus", "cell", "cause"),
    [
        *[("DYS385", cell, "date") for cell in ("14-Nov", "Nov-14", "2024-11-14", "11/14/24", "14.11.2024")],
        *[("DYS385", cell, "ambiguous") for cell in ("11.14", "13,2", "13.20")],
        *[("DYS19", cell, "outside the range of DYS19") for cell in ("41", "140", "1", "14,41", "45610")],
        *[("DYS19", cell, "not an allele") for cell in ("OL", "14?", "-14", "1e1", "True")],
        ("DYS19", "14.7", "partial repeats"),
        ("DYS19", "10,11,12,13,14,15,16", "7 alleles"),
        ("DYS389II", "16", "name the locus DYS389II.I"),
        ("DYS389II.I", "29", "less DYS389I"),
        ("YGATAH4", "21", "9 repeats higher"),
    ],
)
def test_bad_cells_are_refused_with_their_place(read, locus, cell, cause):
    with pytest.raises(fh.InputError, match=f"men.csv, row 3, column {locus}: .*{cause}"):
        read(f"DYS390;{locus}\n24;\n24;{cell}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("DYS19,DYS390\n", "no man"),
        ("a,b\n1,2\n", "no header names a known locus"),
        ("DYS19,DYS390\n14,24\n14\n", "row 3: 1 cells, but the header has 2"),
        ("DYS19,DYS385\n14,11,14\n", "row 2: 3 cells"),
        ("DYS19,DYS39O\n14,24\n", "column DYS39O: unknown locus"),
        ('DYS19,Name\n14,"Abel\n15,Ben\n', "row 2: a quotation mark"),
        ("DYS19,Extra\n14,24\n15,23\n", "column Extra: unknown locus"),
        ("DYS385,\n11,14\n", r"column 2 \(no header\): unknown locus"),
        ("DYS19,dys 19\n14,14\n", "also in column DYS19"),
        ("DYS19,DYS385a\n14,11\n", "other copy"),
        ("DYS389I,DYS389II,DYS389II.I\n13,29,17\n", "row 2, column DYS389II: .*difference"),
        ("DYS19,n\n14,1.5\n", "row 2, column n: a count"),
        ("DYS19,n\n14,-1\n", "row 2, column n: a count"),
        ("DYS19,n\n14,999999999\n", "more than 100,000,000 men"),
        ("DYS19,n,Count\n14,1,2\n", "holds counts too"),
        ("N,DYS19\n1,14\n2,14\n3,15\n4,13\n", "row numbers or counts"),
        ("DYS19,Frequency\n14,0.75\n15,0.25\n", "how many men"),
        ("Sample,Marker,Allele 1\na,DYS19,14\na,DYS19,15\n", "row 3, column Marker: row 2 gives"),
        ("Sample,Marker,Allele 1\na,DYS19,14\na,DYS39O,24\n", "DYS39O: unknown locus"),
    ],
)
def test_bad_tables_are_refused(read, text, message):
    with pytest.raises(fh.InputError, match=f"men.csv.*{message}"):
        read(text)


@pytest.mark.parametrize("name", ["absent.csv", "absent.xlsx", "text.xlsx", "."])
def test_unreadable_files_are_refused(tmp_path, name):
    (tmp_path / "text.xlsx").write_text(CLEAN)
    with pytest.raises(fh.InputError, match="cannot be read"):
        fh.read_ystr(tmp_path / name)


def test_limits(read, monkeypatch):
    with pytest.raises(fh.InputError, match="101 loci"):
        fh.read_ystr(pd.DataFrame({f"locus{k}": [1] for k in range(101)}))
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    with pytest.raises(fh.InputError, match="more than 1 rows"):
        read(CLEAN)


@pytest.mark.parametrize("header", ["n", "N", "Count", "Frequency"])
def test_a_count_column_is_counts_and_not_a_locus(read, header):
    database = read(f"DYS19,{header}\n14,12\n15,11\n16,0\n")
    assert database.locus_names == ["DYS19"] and database.counts.tolist() == [12, 11]
    assert "count of 0" in str(database)


def test_other_columns_are_labels(read):
    database = read("ID,Haplotype,Age,Town,Height,DYS19\n11,12,34,Aarhus,180,14\n12,13,51,Ribe,175,15\n")
    assert list(database.labels) == ["ID", "Haplotype", "Age", "Town", "Height"]
    assert list(read("Shoe,DYS19\n43,14\n", labels="shoe").labels) == ["Shoe"]


def test_loci_adds_unknown_loci_and_chooses_known_ones(read):
    text = "DYS19,DYS388,DYS389I,DYS389II\n14,12,13,29\n"
    assert read(text, loci=["DYS388"]).locus_names == ["DYS19", "DYS388", "DYS389I", "DYS389II.I"]
    assert calls(read(text, loci=["DYS388", "dys389ii"])) == [["12", "16"]]
    with pytest.raises(fh.InputError, match="no column for the locus DYS390"):
        read(text, loci=["DYS388", "DYS390"])


def test_dys389ii_without_dys389i_is_left_out_with_a_note(read):
    database = read("DYS19,DYS389I,DYS389II\n14,,29\n14,13,29\n")
    assert calls(database) == [["14", "", ""], ["14", "13", "16"]]
    assert "DYS389II is left out of 1" in str(database)


def test_a_simulated_sample_survives_a_file(read):
    sample = fh.fisher_wright(generations=50, initial_size=500, mutation_rates=[0.05] * 3, seed=1).sample(
        40, seed=1
    )
    for database in fh.read_ystr(sample), read(sample.to_csv()):
        assert database.n_men == 40 and "frequency" in database.labels
        assert np.array_equal(database.to_frame()[database.locus_names], sample.iloc[:, :3])


def test_every_european_man_is_read(data):
    path = data / "ystr" / "europe_ppy23.csv"
    everyone = fh.read_ystr(path)
    assert everyone.n_men == 11_501 and (everyone.codes >= 0).all()
    assert fh.read_ystr(pd.read_csv(path, dtype=str).drop(columns="DYS389II.I")).same_men(everyone)
    chosen = fh.read_ystr(everyone, population=["germany", "Finland"], kit="yfiler")
    assert chosen.n_men == 1718 + 254 + 162 and set(chosen.locus_names) == set(KITS["Yfiler"])
    for options in {"population": "Atlantis"}, {"kit": "Yfiler Minus"}:
        with pytest.raises(fh.InputError, match=next(iter(options.values()))):
            fh.read_ystr(everyone, **options)


def test_kits_rates_and_alleles_are_those_on_record(data):
    for kit, markers in pd.read_csv(data / "ystr" / "kits.csv").groupby("Kit")["Marker"]:
        assert {parse_header(name)[0].name for name in markers} == {
            name.removesuffix(".I") for name in KITS[kit]
        }
    for row in pd.read_csv(data / "ystr" / "mutation_rates.csv").itertuples():
        locus = parse_header(row.Marker)[0]
        assert locus.mutation_rate == pytest.approx(row.MutProb)
        for allele in set(row.Alleles.split()) - ({"20"} if locus == LOCI["YGATAH4"] else set()):
            assert format_call(parse_call(allele, locus), locus).split(",")[0] == allele


@pytest.mark.parametrize("text", ["DYS385a;DYS385b\n13,2;\n", "Marker;Allele 1;Allele 2\nDYS385;13,2;\n"])
def test_a_decimal_comma_is_safe_in_a_column_for_one_copy(read, text):
    assert calls(read(text)) == [["13.2,13.2"]]
