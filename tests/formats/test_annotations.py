import gzip
import os

import pyarrow as pa
import pytest

from gozero.errors import UserError
from gozero.formats.annotations import read_annotations, read_ia
from gozero.formats.gaf import read_gaf


def gaf_row(protein, qualifier, evidence):
    ending = "\tF\t\t\tp\ttaxon:9|taxon:5\t20200131\tDB\n"
    return f"DB\t{protein}\tg\t{qualifier}\tGO:1\tR:1\t{evidence}\t{ending}"


@pytest.mark.parametrize("header", ["!gaf-version: 2.2\n", ""])
def test_a_gaf_gives_only_positive_rows_of_the_wanted_evidence(tmp_path, header):
    rows = [("P1", "NOT|enables", "IDA"), ("P2", "", "IDA"), ("P3", "enables", "IEA")]
    (tmp_path / "truth").write_text(header + "".join(gaf_row(*row) for row in rows))
    table, left_out = read_annotations(tmp_path / "truth", ["IDA"])
    assert table.to_numpy().tolist() == [["P2", "GO:1"]]
    assert left_out == {"negated with NOT": 1, "other evidence code": 1}
    assert read_annotations(tmp_path / "truth")[0]["protein"].tolist() == ["P2", "P3"]


def test_a_gaf_row_that_is_cut_short_is_an_error(tmp_path):
    row = gaf_row("P1", "enables", "IDA")
    (tmp_path / "a.gaf").write_text(row + row[:-8])
    with pytest.raises(UserError, match=r"line 2: .* date"):
        list(read_gaf(tmp_path / "a.gaf"))


def test_a_pipe_is_refused_and_not_half_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="pipe cannot"):
        read_annotations(tmp_path / "pipe")


def test_a_real_gaf_against_a_plain_split(shared):
    path = shared / "samples/gaf/goa_exampleDicty.gaf.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    expected = [
        (c[1], c[4], c[6], int(c[13]), "NOT" in c[3], int(c[12].split("|")[0][6:]), c[5])
        for c in (line.split("\t") for line in lines if not line.startswith("!"))
    ]
    found = pa.concat_tables(read_gaf(path)).to_pylist()
    assert [tuple(row.values()) for row in found] == expected


def test_information_accretion_has_one_value_a_term(tmp_path):
    path = tmp_path / "ia.tsv"
    path.write_text("term\tIA\nGO:1\t0\nGO:2\t3.5\nGO:2\t3.50\n")
    assert read_ia(path).to_dict("list") == {"term": ["GO:1", "GO:2"], "ia": [0, 3.5]}
    path.write_text("kinase\t1.5\nGO:2\t1\n")
    with pytest.raises(UserError, match="line 1: 'kinase' is not a valid term"):
        read_ia(path)
    path.write_text("GO:2\t3.5\nGO:2\t1\n")
    with pytest.raises(UserError, match="line 2: GO:2 has a second"):
        read_ia(path)
