"""Annotated proteins as a Parquet table, and the ways to read it."""

import logging
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gozero.errors import InputError
from gozero.files import atomic_file
from gozero.formats import parquet
from gozero.formats.kaggle import read_training
from gozero.formats.swissprot import ENTRIES, read_entries

log = logging.getLogger(__name__)


def parse(*, flat_file: Path, output: Path) -> None:
    """Write every entry of a UniProtKB flat file, in constant memory."""
    count = 0
    with atomic_file(output) as draft, pq.ParquetWriter(draft, ENTRIES) as writer:
        for batch in read_entries(flat_file):
            writer.write_batch(batch)
            count += len(batch)
    log.info("Read %s entries.", f"{count:,}")


def parse_kaggle(*, folder: Path, output: Path) -> None:
    """Write a competition's training proteins as entries, without evidence codes or domains."""
    table = pa.Table.from_pandas(read_training(folder), preserve_index=False)
    terms = table["terms"].combine_chunks().cast(pa.list_(pa.string()))
    fields = [terms.values, pa.nulls(len(terms.values), pa.string())]
    go = pa.StructArray.from_arrays(fields, ["term", "evidence"])
    table = table.append_column("go", pa.ListArray.from_arrays(terms.offsets, go))
    for name in ("secondary_accessions", "interpro", "papers"):
        table = table.append_column(name, pa.array([[]] * len(table), ENTRIES.field(name).type))
    parquet.write_table(output, table.select(ENTRIES.names).cast(ENTRIES))
    log.info("Read %s training proteins.", f"{len(table):,}")


def distinct_accessions(entries: Path) -> pd.Index:
    accessions = pd.Index(parquet.read_frame(entries, ["accession"])["accession"])
    if accessions.has_duplicates:
        place = f"entry {accessions[accessions.duplicated()][0]}"
        remedy = "Remove one of the two from the flat file."
        raise InputError(entries, "the accession is that of two entries", remedy, place)
    return accessions


def listed(entries: Path, column: str) -> pd.DataFrame:
    """The entries' `go` lines or `papers`, one a row, with the `row` of their entry."""
    lists = parquet.read_table(entries, [column])[column]
    items = pa.Table.from_struct_array(pc.list_flatten(lists)).to_pandas()
    return items.assign(row=pc.list_parent_indices(lists).to_numpy())


def rows_by_accession(entries: Path) -> pd.Series:
    """The row that each accession stands for, secondary ones included.

    An entry that was split leaves its accession to several, and then it stands for none.
    """
    primary = distinct_accessions(entries)
    older = parquet.read_table(entries, ["secondary_accessions"])[0]
    secondary = pd.Series(
        pc.list_parent_indices(older).to_numpy(), pc.list_flatten(older).to_pandas()
    )
    clear = ~secondary.index.duplicated(keep=False) & (primary.get_indexer(secondary.index) < 0)
    return pd.concat([pd.Series(range(len(primary)), primary), secondary[clear]])


def listed_in_release(other: Path, entries: Path, column: str) -> pd.DataFrame:
    """As `listed` of another release, with the `row` of the same protein in `entries`.

    Proteins that `entries` lacks are left out.
    """
    pairs = pd.concat(
        {"own": rows_by_accession(entries), "other": rows_by_accession(other)},
        axis=1,
        join="inner",
    )
    # A primary accession comes first, so it wins where entries were merged.
    same = pairs.drop_duplicates("own").drop_duplicates("other").set_index("other")["own"]
    items = listed(other, column)
    items = items[items["row"].isin(same.index)]
    return items.assign(row=same[items["row"]].to_numpy())
