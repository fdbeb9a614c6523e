"""The annotated proteins that most resemble a query, whether or not they align with it.

Likeness is the cosine between two embeddings, plus smaller terms for shared domains and species.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gozero.features.inputs import Inputs, unit_rows

_LOOKALIKES = 32
_DOMAINS_WEIGHT, _SPECIES_WEIGHT = 0.4, 0.1
# A language model's few loudest directions would decide every cosine. 0.5 would level them all.
_WHITENING = 0.4


@dataclass(frozen=True)
class Lookalikes:
    """`vectors` is proteins × width, and `domains` entries × proteins, both of unit length."""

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
        return cls(_unit(centred @ whitening), by_entry, taxa, centre, whitening, rarity)

    def nearest(
        self, queries: Inputs, taxa: np.ndarray, selves: np.ndarray, among: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays of queries × lookalikes: which of the proteins `among`, and how alike.

        `selves` gives each query's own row here, or -1. No protein is its own lookalike.
        """
        likeness = (
            unit_rows(queries.best_domains() @ self.rarity) @ self.domains[:, among]
        ).toarray()
        likeness *= _DOMAINS_WEIGHT
        vectors = _unit((queries.embeddings.astype(np.float32) - self.centre) @ self.whitening)
        likeness += vectors @ self.vectors[among].T
        likeness += np.float32(_SPECIES_WEIGHT) * (
            (taxa[:, None] == self.taxa[among]) & (taxa[:, None] > 0)
        )
        likeness[selves[:, None] == among] = -1e3
        count = min(_LOOKALIKES, len(among))
        best = np.argpartition(likeness, -count, axis=1)[:, -count:]
        return among[best], np.take_along_axis(likeness, best, axis=1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
