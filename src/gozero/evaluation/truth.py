"""One aspect's right answers, and the tally of a method's scores against them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from gozero.ontology.graph import Graph


class Truth:
    """`labels` and `known` are closed and boolean, proteins × terms.

    Cells that were known earlier count neither as truth nor as predictions. A protein that is left
    without truth is not scored: `kept` lists the rows that remain, and all else follows its order.
    `weights` has a row of ones and, given `ia`, a row of that: the two weightings.
    """

    def __init__(
        self,
        graph: Graph,
        labels: sparse.csr_array,
        ia: np.ndarray | None = None,
        known: sparse.csr_array | None = None,
        roots: bool = False,
    ):
        labels = labels if known is None else labels > known
        self.kept = np.flatnonzero(np.diff(labels.indptr))
        self.labels = labels[self.kept]
        self.labels.sort_indices()
        self.known = None if known is None else known[self.kept]
        self.counted: np.ndarray = roots | ~graph.roots
        self.weights = np.array([self.counted] if ia is None else [self.counted, ia], dtype=float)
        self.sizes: np.ndarray = self.labels @ self.weights.T

    def __len__(self) -> int:
        return len(self.kept)

    @cached_property
    def by_term(self) -> sparse.csc_array:
        return self.labels.tocsc()

    def without_known(self, scores: sparse.csr_array) -> sparse.csr_array:
        return scores if self.known is None else scores - scores.multiply(self.known)

    def tally(self, scores: sparse.csr_array, rows: slice, grid: np.ndarray) -> np.ndarray:
        """The weight predicted, and predicted rightly, at or above each threshold of `grid`.

        `scores` are those of the proteins `rows`. The result is proteins × 2 × weightings × grid.
        """
        count, width = scores.shape[0], len(grid) + 1
        tally = np.empty((count, 2, len(self.weights), len(grid)))
        for side, cells in enumerate((scores, scores.multiply(self.labels[rows]))):
            bins = np.repeat(np.arange(count) * width, np.diff(cells.indptr))
            bins += grid.searchsorted(cells.data, "right")
            for weighting, weights in enumerate(self.weights):
                binned = np.bincount(bins, weights[cells.indices], count * width)
                downwards = binned.reshape(count, width)[:, :0:-1]
                np.cumsum(downwards, axis=1, out=tally[:, side, weighting, ::-1])
        return tally
