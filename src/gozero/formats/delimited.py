"""Text tables as people save them: tabs, commas, semicolons or blanks, with or without a header.

The caller describes a row as a list of `Column`. Title rows, comments and empty rows are passed
over. From the first data row on, a row that does not fit is an error with its line.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gozero.errors import InputError
from gozero.formats.text import read_blocks


class Column(NamedTuple):
    """`pattern` must match a whole cell, and `example` is such a cell.

    A header places the column by `name` or one of `aliases`, compared in lower case without
    punctuation. Otherwise it is at `position`, which defaults to its place among the columns.
    """

    name: str
    pattern: str
    example: str
    aliases: tuple[str, ...] = ()
    position: int | None = None


PROTEIN = Column(
    "protein",
    r"\S+",
    "P12345",
    ("proteinid", "accession", "entry", "entryid", "target", "targetid", "gene", "geneid", "id"),
)
TERM = Column(
    "term", r"[A-Za-z][\w.-]*:[^\s,;]+", "GO:0005737", ("termid", "go", "goid", "goterm", "id")
)

_DELIMITERS = "\t;,| "
_BLANKS = " \t\n\xa0"
_NO_DATA = r"""[\s,;"\x{a0}]*$|\s*"?[#!]"""
_ENCODED = pa.dictionary(pa.int32(), pa.string())


class _Layout(NamedTuple):
    delimiter: str
    positions: list[int]


def read_columns(path: Path, columns: Sequence[Column]) -> pd.DataFrame:
    """A whole table: each column as text, and `line`."""
    schema = pa.schema({column.name: pa.string() for column in columns} | {"line": pa.int64()})
    return pa.concat_tables(b.cast(schema) for b in read_batches(path, columns)).to_pandas()


def read_batches(
    path: Path, columns: Sequence[Column], ignore: str | None = None
) -> Iterator[pa.Table]:
    """Yield the table in parts: each column as one dictionary array of text, and `line`.

    Lines that start with a match of `ignore` are passed over.
    """
    layout, found = None, False
    for lines, numbers in _lines_with_data(path, ignore):
        if layout is None:
            layout, start = _find_layout(path, lines, numbers, columns)
            lines, numbers = lines[start:], numbers[start:]
        if len(lines):
            found = True
            cells = zip(columns, _split_lines(lines, layout), strict=True)
            checked = {c.name: _checked(path, c, values, numbers) for c, values in cells}
            yield pa.table(checked | {"line": numbers})
    if not found:
        raise InputError(path, "the file has no data row", _remedy(columns))


def to_numbers(path: Path, batch: pa.Table, name: str, highest: float) -> np.ndarray:
    """A column of a batch as float64 from 0 to `highest`. A decimal comma is read as a point."""
    cells = batch[name].chunk(0)
    text = pc.replace_substring(cells.dictionary, ",", ".")
    numeric = pc.match_substring_regex(text, r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$")
    values = pc.if_else(numeric, text, "nan").cast(pa.float64()).take(cells.indices).to_numpy()
    if not (valid := (values >= 0) & (values <= highest)).all():
        row = int(valid.argmin())
        raise InputError(
            path,
            f"the {name} {cells[row].as_py()[:60]!r} is not a number from 0 to {highest:g}",
            "Correct or remove the row.",
            batch["line"][row].as_py(),
        )
    return values


def _lines_with_data(path: Path, ignore: str | None) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """Yield blocks of lines, with their ends, and their numbers."""
    skipped = f"^(?:{_NO_DATA}|{ignore})" if ignore else f"^(?:{_NO_DATA})"
    done = 0
    for block in read_blocks(path):
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        offsets = pa.py_buffer(np.append(0, ends + 1).astype(np.int32))
        lines = pa.StringArray.from_buffers(len(ends), offsets, pa.py_buffer(block))
        kept = np.flatnonzero(~np.asarray(pc.match_substring_regex(lines, skipped)))
        if len(kept):
            yield lines if len(kept) == len(lines) else lines.take(kept), kept + done + 1
        done += len(lines)


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [cell.strip('"') for cell in line.split()]
    try:
        quoted = '"' in line
        cells = (
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if quoted
            else line.split(delimiter)
        )
    except csv.Error:
        return []
    return [cell.strip(_BLANKS) for cell in cells]


def _pick(cells: list[str], positions: list[int]) -> list[str]:
    return [cells[position] if position < len(cells) else "" for position in positions]


def _find_layout(
    path: Path, lines: pa.Array, numbers: np.ndarray, columns: Sequence[Column]
) -> tuple[_Layout, int]:
    """How rows are split, and the index of the first data row."""
    usual = [i if column.position is None else column.position for i, column in enumerate(columns)]
    opening = lines[:100].to_pylist()
    for row, line in enumerate(opening):
        for delimiter in _DELIMITERS:
            cells = _split(line, delimiter)
            if _fits(_pick(cells, usual), columns):
                # A faulty first row must not pass for a title.
                while row and _resembles_data(_split(opening[row - 1], delimiter), len(columns)):
                    row -= 1
                # A lone cell shows no delimiter, and later lines may have words after theirs.
                layout = _Layout(delimiter if len(cells) > 1 else " ", usual)
                if columns[-1] == TERM:
                    _refuse_term_lists(path, opening, numbers, layout)
                return layout, row
        for delimiter in _DELIMITERS:
            named = _named_positions(_split(line, delimiter), columns)
            following = [_split(later, delimiter) for later in opening[row + 1 : row + 3]]
            if named and any(_fits(_pick(cells, named), columns) for cells in following):
                return _Layout(delimiter, named), row + 1
    problem = f"{opening[0].strip()[:60]!r} is not a data row, and none follows it"
    raise InputError(path, problem, _remedy(columns), int(numbers[0]))


def _refuse_term_lists(path: Path, lines: list[str], numbers: np.ndarray, layout: _Layout) -> None:
    """Further columns are passed over, which would lose all but the first of a row's terms."""
    last = layout.positions[-1]
    for line, number in zip(lines, numbers.tolist(), strict=False):
        term, following = _pick(_split(line, layout.delimiter), [last, last + 1])
        if ":" in term and following.startswith(term[: term.index(":") + 1]):
            raise InputError(path, "the row has several terms", "Give each its own row.", number)


def _fits(cells: list[str], columns: Sequence[Column]) -> bool:
    pairs = zip(columns, cells, strict=True)
    return all(re.fullmatch(column.pattern, cell, re.ASCII) for column, cell in pairs)


def _resembles_data(cells: list[str], width: int) -> bool:
    """Unlike a title or a header, a data row opens with an id or ends in a fraction."""
    filled = [cell for cell in cells if cell]
    # R calls unnamed columns V1, V2 and so on.
    if len(filled) < max(width - 1, 1) or filled[:2] == ["V1", "V2"]:
        return False
    ends_in_fraction = len(filled) == width and re.fullmatch(r"\d\.\d+", filled[-1])
    return bool(ends_in_fraction or re.fullmatch(r"[A-Z]\S*\d\S*", filled[0]))


def _named_positions(cells: list[str], columns: Sequence[Column]) -> list[int] | None:
    free = {re.sub(r"[\W_]", "", cell.lower()): i for i, cell in reversed(list(enumerate(cells)))}
    positions = []
    for column in columns:
        names = [name for name in (column.name, *column.aliases) if name in free]
        if not names:
            return None
        positions.append(free.pop(names[0]))
    return positions


def _split_lines(lines: pa.Array, layout: _Layout) -> list[pa.Array]:
    """The wanted columns. Arrow reads regular blocks, and Python those with ragged rows."""
    names = [f"f{position}" for position in layout.positions]
    offsets = np.frombuffer(lines.buffers()[1], np.int32)[lines.offset :]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(lines.buffers()[2][offsets[0] : offsets[len(lines)]]),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=2**30, autogenerate_column_names=True
            ),
            pyarrow.csv.ParseOptions(delimiter=layout.delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, _ENCODED), include_columns=names
            ),
        )
        arrays = [column.combine_chunks() for column in table.columns]
        untidy = r'^\s+"|\t' + ("|^$" if layout.delimiter == " " else "")
        if len(table) == len(lines) and not any(
            pc.match_substring_regex(array.dictionary, untidy).true_count for array in arrays
        ):
            return arrays
    except (pa.ArrowInvalid, pa.ArrowKeyError):
        pass
    rows = []
    for line in lines.to_pylist():
        cells = _split(line, layout.delimiter)
        # Typed tables mix tabs with blanks.
        if len(cells) <= max(layout.positions) and layout.delimiter == "\t":
            cells = _split(line, " ")
        rows.append(_pick(cells, layout.positions))
    return [pa.array(cells, pa.string()).dictionary_encode() for cells in zip(*rows, strict=True)]


def _checked(path: Path, column: Column, cells: pa.Array, numbers: np.ndarray) -> pa.Array:
    distinct = pc.utf8_trim(cells.dictionary, _BLANKS)
    valid = pc.match_substring_regex(distinct, f"^(?:{column.pattern})$")
    if valid.false_count:
        row = pc.index(valid.take(cells.indices), False).as_py()
        cell = distinct[cells.indices[row].as_py()].as_py()
        problem = f"{cell[:60]!r} is not a valid" if cell else "the row has no"
        remedy = f"Give one such as {column.example}, or remove the row."
        raise InputError(path, f"{problem} {column.name}", remedy, int(numbers[row]))
    return pa.DictionaryArray.from_arrays(cells.indices, distinct)


def _remedy(columns: Sequence[Column]) -> str:
    described = ", ".join(f"{column.name} (such as {column.example})" for column in columns)
    return f"Give a table of {described}."
