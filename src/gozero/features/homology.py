"""What a protein's DIAMOND hits among annotated proteins say about it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.features.diamond import HITS, HITS_PER_QUERY

NO_HITS = HITS.empty_table().to_pandas()


@dataclass(frozen=True)
class Hits:
    """A `HITS` table, by query and best first, for `shape` = (queries, subjects)."""

    table: pd.DataFrame
    shape: tuple[int, int]

    @classmethod
    def among(cls, table: pd.DataFrame, queries: np.ndarray, subjects: np.ndarray) -> "Hits":
        """The best hits between two lists of dataset rows, renumbered by place in those lists."""
        table = table.assign(
            query=pd.Index(queries).get_indexer(table["query"]),
            subject=pd.Index(subjects).get_indexer(table["subject"]),
        )
        table = table[(table["query"] >= 0) & (table["subject"] >= 0)]
        best = table.sort_values("query", kind="stable").groupby("query").head(HITS_PER_QUERY)
        return cls(best, (len(queries), len(subjects)))

    def __getitem__(self, queries: np.ndarray) -> "Hits":
        """The hits of some queries, in ascending order, renumbered."""
        place = pd.Index(queries).get_indexer(self.column("query"))
        return Hits(self.table.assign(query=place)[place >= 0], (len(queries), self.shape[1]))

    def where(self, kept: np.ndarray) -> "Hits":
        return Hits(self.table[kept], self.shape)

    def column(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Queries × subjects, with one value for each hit."""
        cells = (self.column("query").astype(np.int32), self.column("subject").astype(np.int32))
        return sparse.csr_array((values.astype(np.float32), cells), shape=self.shape)

    def shares(self, power: float = 1) -> sparse.csr_array:
        """Each hit's share of its query's bit scores. A higher `power` favours the best hits."""
        return self.matrix(self.share_of_each(power))

    def share_of_each(self, power: float) -> np.ndarray:
        query, weights = self.column("query"), self.column("bits").astype(float) ** power
        return weights / np.bincount(query, weights)[query]

    def best(self, name: str) -> np.ndarray:
        """Each query's highest value in a column, or 0 without a hit."""
        highest = np.zeros(self.shape[0], dtype=np.float32)
        np.maximum.at(highest, self.column("query"), self.column(name))
        return highest

    def top(self, name: str, missing: float = np.nan) -> np.ndarray:
        """A column's value for each query's best hit."""
        queries, first = np.unique(self.column("query"), return_index=True)
        values = np.full(self.shape[0], missing)
        values[queries] = self.column(name)[first]
        return values

    def count(self) -> np.ndarray:
        return np.bincount(self.column("query"), minlength=self.shape[0])


def annotated_hits(hits: Hits, labels: sparse.csr_array) -> Hits:
    """The hits that have any of these labels. The others say nothing about this aspect."""
    return hits.where((np.diff(labels.indptr) > 0)[hits.column("subject")])


def diamond_score(hits: Hits, labels: sparse.csr_array) -> sparse.csr_array:
    """Queries × terms: the bit score of the hits with a term, over the bit score of all hits."""
    scores = annotated_hits(hits, labels).shares() @ labels
    scores.data = scores.data.clip(max=1)
    return scores
