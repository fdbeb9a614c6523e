import pandas as pd
import pytest

from gozero.errors import InputError, UserError
from gozero.formats import parquet

CUTOFF = "2017-01-01"
KNOWN = [("A", 2, "IDA", 20161231), ("B", 3, "IDA", 20100101), ("C", 11, "IMP", 20100101)]
LATER = [
    ("A", 4, "IDA", 20170101),
    ("B", 2, "IDA", 20180101),
    ("OLD", 5, "IDA", 20180101),
    ("D", 12, "IDA", 20180101),
    ("E", 3, "IDA", 20180101, "NOT|enables"),
    ("E", 3, "IEA", 20180101),
    ("E", 13, "IDA", 20180101),
    ("SPLIT", 3, "IDA", 20180101),
    ("ELSEWHERE", 3, "IDA", 20180101),
]


@pytest.fixture
def five(run):
    older = {"C": ["OLD"], "D": ["SPLIT"], "E": ["SPLIT"]}
    run.entries(dict.fromkeys("ABCDE", "13"), secondary_accessions=older)
    return run


def test_a_gaf_trains_on_what_was_known_and_tests_on_what_was_added(five):
    five.select(five.dated(*KNOWN, *LATER), cutoff=CUTOFF, exclude=["GO:0000013"])
    names = five.split("A train\nB test\nC valid\nD train\n")
    assert names == {"A": "train", "B": "train", "C": "valid", "D": "test"}
    data = five.label()
    known = {"A": {1, 2}, "B": {1, 2, 3}, "C": {10, 11}, "D": set()}
    assert five.column("dataset", "labels") == five.column("dataset", "truth") == known
    added = {"A": {3, 4}, "B": set(), "C": {1, 5}, "D": {10, 11, 12}}
    assert five.column("dataset", "added") == added
    assert (data.scored("test").tolist(), data.scored("valid").tolist()) == ([0, 2, 3], [2])
    assert data.rows("train", "valid", "test").tolist() == [0, 1, 2]


def test_later_rows_change_neither_the_split_nor_the_weights(five):
    outcomes = []
    for later in (LATER[:1], LATER):
        five.select(five.dated(*KNOWN, *later), cutoff=CUTOFF)
        # Where D is present, it aligns with A, B and C.
        pairs = pd.DataFrame({"query": [0, 1, 2], "subject": 3 if later is LATER else [0, 1, 2]})
        parquet.write_table(five.path("links"), pairs)
        names = five.split(links=[five.path("links")])
        five.label()
        outcomes.append(([names[name] for name in "ABC"], five.weights()))
    assert outcomes[0] == outcomes[1]


def test_two_releases_are_joined_through_secondary_accessions(run):
    run.entries({"A": "2", "B": "3", "C": "11:IEA", "D": "5"})
    later = {"A": "3 5", "RENAMED": "3 12", "C": "11", "NEW": "4"}
    older = {"RENAMED": ["B"], "A": ["D"]}
    run.select(later=run.entries(later, "later", secondary_accessions=older))
    added = {"A": {3, 5}, "B": {12}, "C": {11}, "D": set()}
    assert run.column("proteins", "later_terms") == added


def test_a_split_by_time_needs_something_on_each_side(five):
    dated = five.dated(*KNOWN, LATER[1])
    with pytest.raises(UserError, match=r"Nothing was added.*earlier labels\.cutoff"):
        five.select(dated, cutoff=CUTOFF)
    with pytest.raises(UserError, match=r"Nothing was added.*later data\.later_uniprot"):
        five.select(later=five.path("entries"))
    with pytest.raises(InputError, match="no annotation from before 2001-01-01"):
        five.select(dated, cutoff="2001-01-01")
    assert not five.path("proteins").exists()


def test_a_gaf_of_other_proteins_is_refused(five):
    with pytest.raises(InputError, match="it has ELSEWHERE, and the data has A"):
        five.dated(LATER[-1])
