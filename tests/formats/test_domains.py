import csv
import gzip
import io
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gozero.errors import UserError
from gozero.formats.domains import documents, read_domains

A, B = "a1" * 16, "b2" * 16
EXPECTED = [["sp|P1|x", A, "IPR000001"], ["sp|P1|x", A, "IPR000002"], ["P2", B, ""]]
MATCH = ["99", "Pfam", "PF00001", 'a "5, odd', "1", "9", "1E-5", "T", "01-01-2025"]
ROWS = [
    ["sp|P1|x", A, *MATCH, "IPR000002", "Name"],
    ["sp|P1|x", A, *MATCH],
    ["P2", B, *MATCH, "-", "-", "-", "-"],
    ["sp|P1|x", A.upper(), *MATCH, "IPR000001", "Name", "GO:0005515(InterPro)", "-"],
]
TSV = "".join("\t".join(row) + "\n" for row in ROWS)
ENTRIES = [None, {"accession": "IPR000002"}, {"accession": "IPR000001"}]
RESULTS = [
    {
        "md5": A,
        "matches": [{"signature": {"entry": e}} for e in ENTRIES],
        "xref": [{"id": "sp|P1|x"}],
    },
    {"md5": B, "matches": [], "xref": [{"id": "P2"}]},
]
JSON = json.dumps({"interproscan-version": "5.63-95.0", "results": RESULTS})
XML = f"""<?xml version="1.0"?><protein-matches xmlns="urn:schema">
<protein><sequence md5="{A}">M</sequence><xref id="sp|P1|x"/><matches>
<hmmer3-match><signature><entry ac="IPR000002"><go-xref/></entry></signature></hmmer3-match>
<panther-match><signature><entry ac="IPR000001"/></signature></panther-match></matches></protein>
<protein><sequence md5="{B}">M</sequence><xref id="P2"/><matches/></protein></protein-matches>"""
GFF = f"""##gff-version 3
sp%7CP1|x\t.\tpolypeptide\t1\t9\t.\t+\t.\tID=x;md5={A}
sp%7CP1|x\tPfam\tprotein_match\t1\t9\t.\t+\t.\tDbxref="InterPro:IPR000002","Reactome:R-1"
sp%7CP1|x\tPfam\tprotein_match\t1\t9\t.\t+\t.\tDbxref="InterPro:IPR000001"
P2\t.\tpolypeptide\t1\t9\t.\t+\t.\tID=P2;md5={B}
##FASTA
>P2
MKV
"""
PLAIN = "protein\tinterpro\nsp|P1|x\tIPR000002\nsp|P1|x\tIPR000001\nP2\t\n"


def read(folder, content):
    (folder / "domains").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_domains(folder / "domains").values.tolist()


def spreadsheet(delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([["Protein", "MD5"], *ROWS])
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        spreadsheet(","),
        spreadsheet(";"),
        JSON,
        json.dumps(RESULTS, indent=1),
        XML,
        GFF,
        GFF * 2,
    ],
    ids=["tsv", "commas", "semicolons", "json", "bare json", "xml", "gff", "joined gff"],
)
def test_interproscan_formats_agree(tmp_path, text):
    windows = "\ufeff" + text.replace("\n", "\r\n")
    for content in (text, windows, gzip.compress(text.encode())):
        assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\t", ","),
        "Domains\n\n" + PLAIN,
        "sp|P1|x IPR000001\nsp|P1|x ipr000002\nP2 -",
        "Entry\tLength\tInterPro\nsp|P1|x\t99\tIPR000002;IPR000001;\nP2\t99\t\n",
    ],
)
def test_plain_tables(tmp_path, text):
    assert read(tmp_path, text) == [[protein, "", entry] for protein, _, entry in EXPECTED]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "empty"),
        (TSV + f"P3\t{B}\t99\tPf", "line 5: not a whole row"),
        (TSV.replace("IPR000001", "IPR00"), "line 4: 'IPR00' in column 12"),
        (JSON[:-20], "result 2: the JSON is cut short"),
        (JSON + JSON, "joined"),
        ('{"results": [' + "[" * 100_000, "malformed"),
        ('{"results": [{"md5": 1}]}', "result 1: not a protein"),
        (XML[:-30], "cut short"),
        ('<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>', "entities"),
        ("<html></html>", "no protein"),
        (GFF[:60] + "\nP3\t.", "fewer than nine"),
        (PLAIN + "P3\tPF00001\n", "line 5: 'PF00001'"),
        (">P1\nMKV\n", "no data row"),
        (gzip.compress(XML.encode())[:-9], "cut short"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_place(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, content)


def test_json_results_may_straddle_blocks(tmp_path, monkeypatch):
    for size in range(50, 150):
        monkeypatch.setattr(documents, "_BLOCK_BYTES", size)
        assert read(tmp_path, JSON) == EXPECTED


@pytest.mark.parametrize(
    ("name", "protein"),
    [
        ("E_coli_K12.tsv.gz", r"(?m)^(\w+)\t"),
        ("T7_INTERPRO.gff3.gz", r"##sequence-region (\S+)"),
        ("isp5-sfld-output.json.gz", r'"id" : "([^"]+)"'),
        ("test_proteins_convert_mode.xml.gz", r'<xref id="(\w+)"'),
    ],
)
def test_real_outputs(shared, name, protein):
    path = shared / "samples/interproscan" / name
    text, table = gzip.decompress(path.read_bytes()).decode(), read_domains(path)
    assert set(table.protein) == set(re.findall(protein, text))
    assert set(table.interpro) - {""} == set(re.findall(r"IPR\d{6}", text))
    assert table.md5.str.fullmatch("[0-9a-f]{32}").all()
    assert not table.duplicated().any()


@pytest.mark.parametrize("text", [TSV, JSON, XML, GFF, PLAIN], ids=lambda text: text[:5])
@given(
    st.integers(0, 400),
    st.integers(0, 40),
    st.binary(max_size=3) | st.text('\t\n,"<[{1').map(str.encode),
)
def test_damage_gives_valid_rows_or_a_message(tmp_path, text, start, length, filling):
    content = text.encode()
    with suppress(UserError):
        rows = read(tmp_path, content[:start] + filling + content[start + length :])
        assert all(re.fullmatch(r"IPR\d{6}|", entry) for _, _, entry in rows)
