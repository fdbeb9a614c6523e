"""The annotated proteins that most resemble a query, whether or not they align with it.

Likeness is the cosine between two embeddings, plus smaller terms for shared domains and species.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gozero.features.inputs import Inputs, unit_rows

_LOOKALIKES = 32
_DOMAINS_WEIGHT, _SPECIES_WEIGHT = 0.4, 0.1
# A language model's few loudest directions would decide every cosine. 0.5 would level them all.
_WHITENING = 0.4


@dataclass(frozen=True)
class Lookalikes:
    """Of the proteins in `rows`. `vectors` is proteins × width, and `domains` entries × proteins,
    both of unit length."""

    rows: np.ndarray
    vectors: np.ndarray
    domains: sparse.csr_array
    taxa: np.ndarray
    centre: np.ndarray
    whitening: np.ndarray
    rarity: sparse.dia_array

    @classmethod
    def build(
        cls, embeddings: np.ndarray, domains: sparse.csr_array, taxa: np.ndarray
    ) -> "Lookalikes":
        centre = embeddings.mean(axis=0)
        centred = embeddings - centre
        variances, axes = np.linalg.eigh((centred.T @ centred / len(centred)).astype(float))
        whitening = (axes / variances.clip(1e-5) ** _WHITENING).astype(np.float32)
        carriers = domains.sum(axis=0).clip(1)
        rarity = sparse.diags_array(np.log(len(taxa) / carriers).astype(np.float32))
        by_entry = unit_rows(domains @ rarity).T.tocsr()
        rows, vectors = np.arange(len(taxa)), _unit(centred @ whitening)
        return cls(rows, vectors, by_entry, taxa, centre, whitening, rarity)

    def among(self, kept: np.ndarray) -> "Lookalikes":
        """On the same scales, but only the `kept` proteins can be found."""
        return replace(
            self,
            rows=self.rows[kept],
            vectors=self.vectors[kept],
            domains=self.domains[:, kept],
            taxa=self.taxa[kept],
        )

    def nearest(
        self, queries: Inputs, taxa: np.ndarray, selves: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays of queries × lookalikes: their rows, and how alike they are.

        `selves` gives each query's own row, or -1. No protein is its own lookalike.
        """
        likeness = (unit_rows(queries.best_domains() @ self.rarity) @ self.domains).toarray()
        likeness *= _DOMAINS_WEIGHT
        vectors = _unit((queries.embeddings.astype(np.float32) - self.centre) @ self.whitening)
        likeness += vectors @ self.vectors.T
        likeness += np.float32(_SPECIES_WEIGHT) * (
            (taxa[:, None] == self.taxa) & (taxa[:, None] > 0)
        )
        likeness[selves[:, None] == self.rows] = -1e3
        count = min(_LOOKALIKES, len(self.rows))
        best = np.argpartition(likeness, -count, axis=1)[:, -count:]
        return self.rows[best], np.take_along_axis(likeness, best, axis=1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
