"""Closing annotations into labels, and the dataset that training and scoring read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from gozero.dataset.withholding import withheld_terms
from gozero.errors import InputError
from gozero.formats import parquet
from gozero.formats.annotations import read_ia
from gozero.formats.ragged import to_lists, to_matrix
from gozero.ontology.graph import incidence, reachable
from gozero.ontology.information import information_accretion
from gozero.ontology.terms import Ontology


@dataclass(frozen=True)
class Dataset:
    """Proteins with their splits and closed terms, roots included.

    `labels` is all that may be fitted. `truth` is for scoring alone: it also holds the withheld
    annotations. In a split by time both are of what was known, and `added` has what came later.
    """

    proteins: pa.Table
    split: np.ndarray
    labels: sparse.csr_array
    withheld: np.ndarray
    hidden: np.ndarray

    @classmethod
    def load(cls, path: Path, ontology: Ontology) -> "Dataset":
        table, facts = parquet.read_table(path), parquet.read_facts(path)
        return cls(
            table.drop_columns("labels"),
            table["split"].to_numpy(),
            to_matrix(table["labels"], ontology.live["id"]),
            ontology.ids.isin(facts["withheld"]),
            ontology.ids.isin(facts["hidden"]),
        )

    def truth(self, ontology: Ontology) -> sparse.csr_array:
        return to_matrix(self.proteins["truth"], ontology.live["id"])

    @property
    def by_time(self) -> bool:
        return "added" in self.proteins.schema.names

    def added(self, ontology: Ontology) -> sparse.csr_array:
        """The terms that later annotations imply, and known ones do not."""
        return to_matrix(self.proteins["added"], ontology.live["id"])

    def scored(self, split: str) -> np.ndarray:
        """The proteins that are scored under this split's name.

        The test of a split by time has all that gained a term, training proteins among them.
        """
        if self.by_time and split == "test":
            return np.flatnonzero(pc.list_value_length(self.proteins["added"]).to_numpy())
        return np.flatnonzero(self.split == split)

    def rows(self, *splits: str) -> np.ndarray:
        """The proteins of these splits that have a label to learn from."""
        return np.flatnonzero(np.isin(self.split, splits) & (np.diff(self.labels.indptr) > 0))


def term_counts(labels: sparse.csr_array) -> np.ndarray:
    """The number of proteins that have each term."""
    return np.bincount(labels.indices, minlength=labels.shape[1])


def keep_columns(matrix: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """`matrix`, with the columns that are not `kept` emptied."""
    matrix = matrix.copy()
    matrix.data *= kept[matrix.indices]
    matrix.eliminate_zeros()
    return matrix


def closure(ontology: Ontology, propagation: str) -> sparse.csr_array:
    """Boolean terms × terms: what an annotation to each term implies."""
    if propagation == "sound":
        return ontology.graph.ancestors
    # The published code follows every relation, across aspects, and its scores rest on that.
    child, parent = (ontology.links[end].to_numpy() for end in ("child", "parent"))
    return reachable(incidence(child, parent, (len(ontology), len(ontology))))


def label(
    *,
    proteins: Path,
    split: Path,
    terms: Path,
    domains: Path | None,
    prior: Path | None = None,
    settings: dict[str, Any],
    output: Path,
    counts: Path,
) -> None:
    """Join proteins, splits and closed labels into the dataset."""
    ontology = Ontology.load(terms)
    ids = ontology.live["id"]
    table, splits = parquet.read_table(proteins), parquet.read_table(split)
    if prior:
        knowledge = parquet.read_table(prior)
        for name in knowledge.schema.names:
            table = table.append_column(name, knowledge[name])
    accessions = pd.Index(table["accession"].to_pandas())
    table = table.take(accessions.get_indexer(splits["accession"].to_pandas()))
    table = table.append_column("split", splits["split"])
    if domains:
        table = table.drop_columns("interpro").append_column("interpro", _scanned(domains, table))
    names = table["split"].to_numpy()
    implied = closure(ontology, settings["propagation"])
    direct = to_matrix(table["terms"], ids)
    truth = direct @ implied
    withheld = withheld_terms(settings["withhold"], ontology, term_counts(truth[names == "train"]))
    hidden = ontology.graph.ancestors @ withheld
    labels = keep_columns(keep_columns(direct, ~hidden) @ implied, ~hidden)
    columns = {"labels": labels, "truth": truth}
    sizes = {f"{name} split": direct[names == name] for name in ("train", "valid", "test")}
    if "prior_terms" in table.schema.names:
        columns["prior_terms"] = keep_columns(to_matrix(table["prior_terms"], ids), ~hidden)
    if "later_terms" in table.schema.names:
        later = to_matrix(table["later_terms"], ids)
        columns["added"] = later @ implied > truth
        sizes["test split"] = later[np.diff(columns["added"].indptr) > 0]
    spent = ("terms", "later_terms", "prior_terms", "secondary_accessions")
    table = table.select([name for name in table.schema.names if name not in spent])
    for name, matrix in columns.items():
        matrix.sort_indices()
        table = table.append_column(name, to_lists(matrix, ids))
    tally = [(step, part.shape[0], part.nnz) for step, part in sizes.items()]
    parquet.write_table(counts, pd.DataFrame(tally, columns=["step", "proteins", "annotations"]))
    facts = {"withheld": list(ontology.ids[withheld]), "hidden": list(ontology.ids[hidden])}
    parquet.write_table(output, table, facts)


def weigh_terms(*, dataset: Path, terms: Path, given: Path | None, output: Path) -> None:
    """Write each term's information accretion: as given, or from the train and valid splits."""
    ontology = Ontology.load(terms)
    if given:
        table = read_ia(given)
        ia = table.set_index("term")["ia"].reindex(ontology.ids).fillna(0).to_numpy()
        if not ia.any():
            problem = f"no live term of GO {ontology.release} has a weight above zero"
            raise InputError(given, problem, "Give GO ids with their information accretion.")
    else:
        data = Dataset.load(dataset, ontology)
        ia = information_accretion(data.truth(ontology)[data.split != "test"], ontology.graph)
    parquet.write_table(output, pd.DataFrame({"term": ontology.ids, "ia": ia}))


def _scanned(domains: Path, proteins: pa.Table) -> pa.Array:
    found = pd.read_csv(domains, sep="\t", dtype=str, keep_default_na=False)
    lists = found[found["interpro"] != ""].groupby("protein")["interpro"].agg(list).to_dict()
    return pa.array(
        [lists.get(name, []) for name in proteins["accession"].to_pylist()], pa.list_(pa.string())
    )
