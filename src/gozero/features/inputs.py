"""A network's inputs."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Inputs:
    """One row for each protein. The sparse blocks' columns are the vocabularies of `Reference`."""

    domains: sparse.csr_array
    borrowed_domains: sparse.csr_array
    borrowed_terms: sparse.csr_array
    lineage: sparse.csr_array
    prior_terms: sparse.csr_array
    words: sparse.csr_array
    numbers: np.ndarray
    embeddings: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: np.ndarray | slice) -> "Inputs":
        return Inputs(*(block[rows] for block in vars(self).values()))

    @property
    def has_domains(self) -> np.ndarray:
        return np.diff(self.domains.indptr) > 0

    def best_domains(self) -> sparse.csr_array:
        """A protein without domains of its own stands on those of its hits."""
        return self.domains + scale_rows(self.borrowed_domains, ~self.has_domains)

    @property
    def has_species(self) -> np.ndarray:
        return np.diff(self.lineage.indptr) > 0


def scale_rows(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    scaled = matrix.astype(np.float32)
    scaled.data *= np.repeat(factors, np.diff(matrix.indptr))
    scaled.eliminate_zeros()
    return scaled


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length one."""
    matrix = matrix.astype(np.float32)
    return scale_rows(matrix, 1 / np.sqrt(matrix.power(2).sum(axis=1)).clip(1e-9))
