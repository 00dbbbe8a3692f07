"""Cases, siblings and independent units, against a slow statement of the rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from famhap import InputError
from famhap.families.pedigree import build_pedigree


@st.composite
def pedigrees(draw):
    """Even IDs are men and odd IDs women. Parents have smaller IDs, and some have no row."""
    records = []
    for family in "AB":
        for person in draw(st.sets(st.integers(1, 12), min_size=1)):
            father = draw(st.sampled_from(range(0, person, 2)))
            mother = draw(st.sampled_from([0, *range(1, person, 2)]))
            records.append((family, person, father, mother, 1 + person % 2, draw(st.integers(0, 2))))
    return draw(st.permutations(records))


def relatives_of(record, records):
    found = {record[1]}
    for _ in records:
        for family, *trio, _, _ in records:
            if family == record[0] and found & set(trio):
                found |= set(trio) - {0}
    return record[0], frozenset(found)


@given(pedigrees())
def test_trios_follow_the_rules(records):
    rows = {record[:2]: row for row, record in enumerate(records)}
    parents = {(record[0], parent) for record in records for parent in record[2:4]}
    cases = [
        row
        for row, (family, person, father, mother, _, status) in enumerate(records)
        if status == 2
        and ((family, father) in rows or (family, mother) in rows or (family, person) not in parents)
    ]
    couple = [(r[0], *r[2:4]) if r[2:4] != (0, 0) else row for row, r in enumerate(records)]

    trios = build_pedigree(records).trios
    assert sorted(trios.child) == cases
    assert list(trios.unit) == sorted(trios.unit) and list(trios.nuclear) == sorted(trios.nuclear)
    for case, row in enumerate(trios.child):
        family, _, father, mother, _, _ = records[row]
        assert trios.father[case] == rows.get((family, father), -1)
        assert trios.mother[case] == rows.get((family, mother), -1)
        siblings = trios.sibling_rows[trios.sibling_start[case] : trios.sibling_start[case + 1]]
        assert list(siblings) == [k for k in rows.values() if couple[k] == couple[row] and k not in cases]
        for other, other_row in enumerate(trios.child):
            assert (trios.nuclear[case] == trios.nuclear[other]) == (couple[row] == couple[other_row])
            related = relatives_of(records[row], records) == relatives_of(records[other_row], records)
            assert (trios.unit[case] == trios.unit[other]) == related


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["A 1 1 0 1 2"], "row 1: person 1 of family A is their own ancestor"),
        (["A 9 1 0 1 2", "A 1 2 0 1 1", "A 2 3 0 1 1", "A 3 1 0 1 1"], "person 1 .* own ancestor"),
        (["A 1 0 0 1 1", "A 1 0 0 1 1"], "row 2: .* listed twice"),
        (["A 3 1 1 1 2"], "also named as a mother"),
        (["A 0 1 2 1 2"], "stands for an absent parent"),
        (["A 3 1 2 3 2"], "sex '3'"),
        (["A 3 1 2 1 27.4"], "phenotype '27.4'"),
        ([], "no people"),
    ],
)
def test_impossible_pedigrees_are_refused(lines, message):
    with pytest.raises(InputError, match=message):
        build_pedigree(line.split() for line in lines)


def test_codes_and_roles():
    lines = ["A 1 0 0 0 -9", "A 2 NA . 1 NA", "A 3 1 2 F Affected", "A 4 1 2 m 1"]
    pedigree = build_pedigree(line.split() for line in lines)
    assert list(pedigree.sex) == [1, 2, 2, 1] and list(pedigree.status) == [0, 0, 2, 1]
    assert pedigree.miscast == (1,)
