"""Dividing proteins into train, valid and test, with homologues kept together."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse.csgraph import connected_components

from gozero.errors import InputError, UserError
from gozero.formats import parquet
from gozero.formats.delimited import PROTEIN, Column, read_columns
from gozero.ontology.graph import incidence

log = logging.getLogger(__name__)

_SPELLINGS = {
    "train": "train",
    "training": "train",
    "valid": "valid",
    "validation": "valid",
    "val": "valid",
    "test": "test",
    "testing": "test",
}
_SPLIT = Column("split", f"(?i:{'|'.join(_SPELLINGS)})", "train", ("set", "partition", "fold"))


def split(
    *,
    proteins: Path,
    given: Path | None,
    links: list[Path],
    settings: dict[str, Any],
    seed: int,
    output: Path,
) -> None:
    """Write `accession` and `split`, from a given table or from links between homologues.

    In a split by time, all that was known is in train or valid, and `test` marks the proteins
    of which nothing was.
    """
    table = parquet.read_table(proteins)
    by_time = "later_terms" in table.schema.names
    known = pc.list_value_length(table["terms"]).to_numpy() > 0
    names = np.full(len(table), "test", dtype=object)
    if given:
        names[known] = _read_split(given, table.filter(known))
    else:
        pairs = [parquet.read_frame(path) for path in links]
        pairs = [part[known[part["query"]] & known[part["subject"]]] for part in pairs]
        groups = np.unique(components(pairs, len(table))[known], return_inverse=True)[1]
        names[known] = divide(groups, settings["valid"], settings["test"], seed)
    if by_time:
        names[known & (names == "test")] = "train"
    names[np.isin(table["taxon"].to_numpy(), settings["test_species"])] = "test"
    for name in ("train", "valid"):
        if not (names == name).any():
            raise UserError(f"No protein is in the {name} split. Check data.split and split.")
    result = pd.DataFrame({"accession": table["accession"].to_pandas(), "split": names}).dropna()
    log.info("Split: %s", result["split"].value_counts().to_dict())
    parquet.write_table(output, result)


def components(links: list[pd.DataFrame], count: int) -> np.ndarray:
    """Each protein's connected component, under pairs of `query` and `subject`."""
    if not links:
        return np.arange(count)
    pairs = pd.concat(links)
    graph = incidence(pairs["query"].to_numpy(), pairs["subject"].to_numpy(), (count, count))
    return connected_components(graph, directed=False)[1]


def divide(groups: np.ndarray, valid: float, test: float, seed: int) -> np.ndarray:
    """Each protein's split, giving the stated shares of the groups to valid and test."""
    sizes = np.bincount(groups)
    order = np.random.default_rng(seed).permutation(len(sizes))
    # One giant family would make up most of a small split, so it trains.
    order = order[sizes[order] <= max(0.02 * len(groups), 20)]
    valid_count, test_count = (int(np.ceil(share * len(sizes))) for share in (valid, test))
    names = np.full(len(sizes), "train", dtype=object)
    names[order[:valid_count]] = "valid"
    names[order[valid_count : valid_count + test_count]] = "test"
    return names[groups]


def _read_split(path: Path, proteins: pa.Table) -> np.ndarray:
    """Each protein's split, or None for one that the file does not list."""
    rows = read_columns(path, (PROTEIN, _SPLIT))
    rows = rows.assign(
        protein=rows["protein"].str.upper(), split=rows["split"].str.lower().map(_SPELLINGS)
    ).drop_duplicates(["protein", "split"])
    for protein, _, line in rows[rows["protein"].duplicated()].itertuples(index=False):
        raise InputError(path, f"{protein} is in two splits", "Keep one of its rows.", line)
    listed = rows.set_index("protein")["split"]
    names = proteins["accession"].to_pandas().str.upper().map(listed)
    # A file made for an earlier release names merged entries by what are now secondary accessions.
    older = proteins["secondary_accessions"].to_pandas().explode().map(listed).dropna()
    unanimous = older.groupby(level=0).filter(lambda splits: splits.nunique() == 1)
    names = names.astype(object).fillna(unanimous.groupby(level=0).first())
    if names.isna().all():
        example = proteins["accession"][0]
        problem = f"no id matches: it has {listed.index[0]}, and the data has {example}"
        raise InputError(path, problem, "List UniProt accessions.")
    if unlisted := names.isna().sum():
        log.warning("%s does not list %s annotated proteins, which are left out.", path, unlisted)
    return names.to_numpy(dtype=object, copy=True)
