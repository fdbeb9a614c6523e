import pytest

from gozero.errors import InputError
from gozero.formats import parquet
from gozero.formats.fasta import read_fasta


def test_each_filter_is_applied_and_counted(run):
    run.entries(
        {
            "MERGED": "30",
            "REPLACED": "6:IMP 7",
            "OBSOLETE": "7",
            "UNKNOWN": "99",
            "ELECTRONIC": "3:IEA",
            "ROOT": "1",
            "EXCLUDED": "2 12",
            "BARE": "",
        }
    )
    run.select(exclude=["go:0000002"])
    assert run.column("proteins", "terms") == {"EXCLUDED": {12}, "MERGED": {3}, "REPLACED": {5}}
    counts = parquet.read_frame(run.path("counts"))
    assert counts["proteins"].tolist() == [8, 7, 6, 5, 4, 3]
    assert counts["annotations"].tolist() == [9, 9, 8, 7, 5, 3]
    written = read_fasta(run.folder / "proteins.fasta")
    assert written["protein"].tolist() == ["EXCLUDED", "MERGED", "REPLACED"]


@pytest.mark.parametrize("annotations", ["3:IEA", ""])
def test_data_without_a_usable_annotation_is_refused(run, annotations):
    run.entries({"A": annotations})
    with pytest.raises(InputError, match="no annotation has one of the codes IDA, IMP"):
        run.select()
    assert not run.path("proteins").exists()


def test_an_accession_of_two_entries_is_refused(run):
    run.entries({"A": "3", "B": "3"}, accession={"B": "A"})
    with pytest.raises(InputError, match="entry A: the accession is that of two entries"):
        run.select()
