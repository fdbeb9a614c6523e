"""The domain formats that are read line by line."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from gozero.errors import InputError
from gozero.formats.delimited import PROTEIN, Column, read_batches
from gozero.formats.domains.rows import ENTRY, REMEDY, Row
from gozero.formats.text import read_lines

GFF_LINE = re.compile(r"^##gff-version|\t(?:polypeptide|protein_match)\t[0-9]", re.MULTILINE)
# A sequence's hash and length, as in the second and third columns of InterProScan's TSV.
TSV_LINE = re.compile(r'(?P<delimiter>[\t,;])[ "]*[0-9a-fA-F]{32}[ "]*\1[ "]*[0-9]')

_TSV_COLUMNS = 11
_MD5 = re.compile("[0-9a-fA-F]{32}")
_NO_ENTRY = "-|NA|NULL|"
_ENTRIES = re.compile(ENTRY)
_GFF_MD5 = re.compile(rf"(?:^|;)md5=({_MD5.pattern})")
_GFF_ENTRY = re.compile(rf"InterPro:({ENTRY})\b")
_INTERPRO = Column(
    "interpro",
    # UniProt's tables list all of a protein's entries in one cell.
    rf"(?i:(?:(?:InterPro:)?{ENTRY}[,;| ]*)+|{_NO_ENTRY})",
    "IPR000719",
    ("interproid", "interproaccession", "interproentry", "ipr", "iprid", "domain", "domains"),
)


def tsv_rows(path: Path, delimiter: str) -> Iterator[Row]:
    """InterProScan 5's or 6's TSV, also after a spreadsheet has changed its delimiter."""
    protein = md5 = ""
    for number, line in read_lines(path):
        cells = _cells(line, delimiter)
        # A protein's rows are adjacent, and mostly need no second look at their first cells.
        if len(cells) < _TSV_COLUMNS or cells[1] != md5 or cells[0] != protein or not md5:
            if not line.strip(' \t,;"') or (not md5 and not TSV_LINE.search(line)):
                continue
            whole = len(cells) >= _TSV_COLUMNS and cells[0].strip(' "')
            if not whole or not _MD5.fullmatch(cells[1].strip(' "')):
                if line.startswith("#"):
                    continue
                raise InputError(path, "not a whole row of InterProScan's TSV", REMEDY, number)
            protein, md5 = cells[0].strip(' "'), cells[1].strip(' "')
        entry = _entry_in(cells[_TSV_COLUMNS]) if len(cells) > _TSV_COLUMNS else ""
        if entry is None:
            problem = f"{cells[_TSV_COLUMNS][:60]!r} in column 12 is not an InterPro id"
            raise InputError(path, problem, REMEDY, number)
        yield protein, md5, entry


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":
        # InterProScan quotes nothing, and its descriptions hold stray quotation marks.
        return line.split("\t", _TSV_COLUMNS + 1)
    # The pathways at a row's end can pass the csv module's limit on a cell.
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))


@lru_cache(maxsize=2**17)
def _entry_in(cell: str) -> str | None:
    found = re.fullmatch(f"({ENTRY})|{_NO_ENTRY}", cell.strip(' "'))
    return (found[1] or "") if found else None


def gff_rows(path: Path) -> Iterator[Row]:
    hashes: dict[str, str] = {}
    in_sequences = False
    for number, line in read_lines(path):
        if line.startswith(("##FASTA", "##gff-version")):
            in_sequences = line.startswith("##FASTA")
        if in_sequences or line.startswith("#") or not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) < 9:
            raise InputError(path, "the GFF3 row has fewer than nine columns", REMEDY, number)
        protein = unquote(cells[0].strip())
        if md5 := _GFF_MD5.search(cells[8]):
            hashes[protein] = md5[1]
        for entry in _GFF_ENTRY.findall(cells[8]) or [""]:
            yield protein, hashes.get(protein, ""), entry


def plain_rows(path: Path, tabbed: bool) -> Iterator[Row]:
    # As an entry may be missing, a whole row would otherwise pass for one protein's id.
    protein = PROTEIN if tabbed else PROTEIN._replace(pattern=r"[^\s,;]+")
    for batch in read_batches(path, [protein, _INTERPRO], ignore=r"[^\s,;]+ *\n"):
        cells = batch["interpro"].chunk(0)
        listed = [_ENTRIES.findall(cell.upper()) or [""] for cell in cells.dictionary.to_pylist()]
        names = batch["protein"].cast("string").to_pylist()
        for name, index in zip(names, cells.indices.to_pylist(), strict=True):
            for entry in listed[index]:
                yield name, "", entry
