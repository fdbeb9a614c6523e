"""A run's dataset together with its hits and embeddings, as the fitting steps read it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gozero.dataset.labels import Dataset, keep_columns
from gozero.features.homology import NO_HITS, Hits
from gozero.features.reference import Evidence, Reference
from gozero.features.stored_embeddings import read_for
from gozero.formats import parquet
from gozero.ontology.taxa import Taxonomy
from gozero.ontology.terms import Ontology

# A network that trained on closer hits would lean on them, and fail where there are none.
_REMOTE_IDENTITY = 50


def read_hits(paths: list[Path]) -> pd.DataFrame:
    hits = pd.concat(map(parquet.read_frame, paths)) if paths else NO_HITS
    # A split by time searches some proteins twice: for training, and for the test.
    return hits.drop_duplicates(["query", "subject"], ignore_index=True)


@dataclass(frozen=True)
class Corpus:
    """`hits` and `embeddings` are numbered by the dataset's rows."""

    ontology: Ontology
    taxonomy: Taxonomy
    dataset: Dataset
    hits: pd.DataFrame
    embeddings: np.ndarray | None

    @classmethod
    def load(
        cls, dataset: Path, terms: Path, taxonomy: Path, hits: list[Path], embeddings: Path | None
    ) -> "Corpus":
        ontology = Ontology.load(terms)
        data, vectors = Dataset.load(dataset, ontology), None
        if embeddings:
            keys = data.proteins.select(["accession", "md5"]).to_pandas()
            vectors = read_for(embeddings, keys["accession"], keys["md5"])
        return cls(ontology, Taxonomy(parquet.read_table(taxonomy)), data, read_hits(hits), vectors)

    def reference(self, rows: np.ndarray) -> Reference:
        proteins, labels = self.dataset.proteins.take(rows), self.dataset.labels[rows]
        return Reference(proteins, labels, self.ontology, self.taxonomy, self._embeddings(rows))

    def evidence(
        self, reference: Reference, rows: np.ndarray, subjects: np.ndarray, remote: bool = False
    ) -> Evidence:
        """For the proteins in `rows`, with hits among `subjects`. Those are the reference's rows,
        followed by any others that may lend their labels."""
        hits = self.hits[self.hits["identity"] < _REMOTE_IDENTITY] if remote else self.hits
        lenders = None
        if len(subjects) > len(reference):
            lenders = self.reference(subjects)
            # More proteins to borrow from, but no new term.
            lenders = replace(
                lenders, labels=keep_columns(lenders.labels, reference.term_counts > 0)
            )
        queries, found = self.dataset.proteins.take(rows), Hits.among(hits, rows, subjects)
        evidence = reference.evidence(queries, found, self._embeddings(rows), lenders)
        return replace(evidence, selves=pd.Index(subjects).get_indexer(rows))

    def _embeddings(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.embeddings is None else self.embeddings[rows]
