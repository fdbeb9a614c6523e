"""The workflow's all-against-all searches, each cut into `parts` jobs by query."""

from pathlib import Path

import numpy as np
import pandas as pd

from gozero.dataset.labels import Dataset
from gozero.features.diamond import HITS_PER_QUERY, Database
from gozero.formats import parquet
from gozero.ontology.terms import Ontology

# Spare hits, so that enough are left when the query itself and held-out proteins are removed.
_NEIGHBOURS = HITS_PER_QUERY + 5


def link(
    *,
    proteins: Path,
    identity: float,
    sensitivity: str,
    part: int,
    parts: int,
    threads: int,
    output: Path,
) -> None:
    """Write the pairs of proteins that align at `identity` percent or more, as row numbers."""
    sequences = parquet.read_table(proteins, ["sequence"])["sequence"].to_numpy()
    rows = np.arange(len(sequences))
    hits = _search(sequences, rows, rows[part::parts], threads, sensitivity, 0, identity)
    parquet.write_table(output, hits[["query", "subject"]])


def search(
    *,
    dataset: Path,
    terms: Path,
    splits: list[str],
    scored: str | None = None,
    sensitivity: str,
    part: int,
    parts: int,
    threads: int,
    output: Path,
) -> None:
    """Write hits among the labelled proteins of `splits`, as rows of the dataset.

    The queries are those proteins, less their own hit, or else the `scored` split's, searched as
    `gozero predict` would.
    """
    data = Dataset.load(dataset, Ontology.load(terms))
    rows, sequences = data.rows(*splits), data.proteins["sequence"].to_numpy()
    queries, limit = (data.scored(scored), HITS_PER_QUERY) if scored else (rows, _NEIGHBOURS)
    hits = _search(sequences, rows, queries[part::parts], threads, sensitivity, limit, 0)
    parquet.write_table(output, hits if scored else hits[hits["query"] != hits["subject"]])


def _search(
    sequences: np.ndarray,
    subjects: np.ndarray,
    queries: np.ndarray,
    threads: int,
    sensitivity: str,
    limit: int,
    identity: float,
) -> pd.DataFrame:
    with Database(sequences[subjects].tolist(), threads) as database:
        hits = database.search(sequences[queries].tolist(), sensitivity, limit, identity)
    return hits.assign(query=queries[hits["query"]], subject=subjects[hits["subject"]])
