"""Choosing the annotations that count, and the proteins that have any."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gozero.errors import InputError
from gozero.formats import parquet
from gozero.formats.fasta import sequence_md5, write_fasta
from gozero.formats.ragged import to_lists
from gozero.ontology.graph import incidence
from gozero.ontology.terms import OBSOLETE, UNKNOWN, Ontology

log = logging.getLogger(__name__)


def select(
    *,
    entries: Path,
    terms: Path,
    settings: dict[str, Any],
    proteins: Path,
    fasta: Path,
    counts: Path,
) -> None:
    """Write the proteins that have a usable annotation, and what each filter kept."""
    ontology = Ontology.load(terms)
    accessions = distinct_accessions(entries)
    kept, tally = filter_annotations(listed_annotations(entries), ontology, settings)
    tally.insert(0, ("entries", len(accessions), tally[0][2]))
    if kept.empty:
        raise InputError(
            entries,
            f"no annotation has one of the codes {', '.join(settings['evidence'])} and a live term",
            "Check data.uniprot, data.ontology and labels.evidence.",
        )
    rows, owner = np.unique(kept["row"], return_inverse=True)
    table = _take_rows(entries, rows).drop_columns("go")
    direct = incidence(owner, kept["index"].to_numpy(), (len(rows), len(ontology)))
    table = table.append_column("terms", to_lists(direct, ontology.live["id"]))
    table = table.sort_by("accession")
    sequences = table["sequence"].to_pylist()
    table = table.append_column("md5", pa.array(map(sequence_md5, sequences)))
    for step, protein_count, annotation_count in tally:
        log.info("%s: %s proteins, %s annotations", step, protein_count, annotation_count)
    parquet.write_table(counts, pd.DataFrame(tally, columns=["step", "proteins", "annotations"]))
    write_fasta(fasta, table["accession"].to_pylist(), sequences)
    parquet.write_table(proteins, table)


def distinct_accessions(entries: Path) -> pd.Index:
    accessions = pd.Index(parquet.read_frame(entries, ["accession"])["accession"])
    if accessions.has_duplicates:
        place = f"entry {accessions[accessions.duplicated()][0]}"
        remedy = "Remove one of the two from the flat file."
        raise InputError(entries, "the accession is that of two entries", remedy, place)
    return accessions


def listed_annotations(entries: Path) -> pd.DataFrame:
    """The entries' GO lines: `row` of the entry, `term` and `evidence`."""
    lists = parquet.read_table(entries, ["go"])["go"]
    annotations = pa.Table.from_struct_array(pc.list_flatten(lists)).to_pandas()
    return annotations.assign(row=pc.list_parent_indices(lists).to_numpy())


def filter_annotations(
    annotations: pd.DataFrame, ontology: Ontology, settings: dict[str, Any]
) -> tuple[pd.DataFrame, list[tuple[str, int, int]]]:
    """The rows that count, with their term's `index`, and the size after each filter."""
    tally = []

    def keep(step: str, rows: pd.DataFrame) -> pd.DataFrame:
        tally.append((step, rows["row"].nunique(), len(rows)))
        return rows

    rows = keep("with GO terms", annotations)
    rows = keep("accepted evidence", rows[rows["evidence"].isin(settings["evidence"])])
    rows = rows.assign(index=ontology.resolve(pa.array(rows["term"])))
    rows = keep("term in this release of GO", rows[rows["index"] != UNKNOWN])
    rows = keep("term live, merged or replaced", rows[rows["index"] != OBSOLETE])
    dropped = np.append(ontology.resolve(settings["exclude"]), np.flatnonzero(ontology.graph.roots))
    return keep("term not a root or excluded", rows[~rows["index"].isin(dropped)]), tally


def _take_rows(entries: Path, rows: np.ndarray) -> pa.Table:
    """Ascending rows of a table that need not fit in memory."""
    parts, start = [], 0
    for batch in pq.ParquetFile(entries).iter_batches(8192):
        first, last = np.searchsorted(rows, [start, start + len(batch)])
        parts.append(batch.take(rows[first:last] - start))
        start += len(batch)
    return pa.Table.from_batches(parts)
