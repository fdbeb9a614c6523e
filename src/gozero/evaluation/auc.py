"""Class AUC: the mean over terms of the area under each term's ROC curve.

A term's AUC is the mean placement of its positive proteins. A positive's placement is the share of
the negatives that it outscores, a tie counting half (DeLong et al., Biometrics 44, 1988).
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from gozero.evaluation.bootstrap import Estimate, Resamples
from gozero.evaluation.truth import Truth


class Ranking:
    """`terms` are those that have an AUC: counted, with a positive and a negative protein."""

    def __init__(self, truth: Truth):
        positives = np.diff(truth.by_term.indptr)
        candidates = np.full(len(positives), len(truth))
        if truth.known is not None:
            candidates -= np.bincount(truth.known.indices, minlength=len(positives))
        self.terms = np.flatnonzero(truth.counted & (positives > 0) & (positives < candidates))
        self.positives, self.candidates = positives[self.terms], candidates[self.terms]
        self.proteins = len(truth)
        # One entry for each positive cell, term after term.
        self.cell_protein = truth.by_term[:, self.terms].indices
        self.cell_term = np.repeat(np.arange(len(self.terms)), self.positives)
        bounds = [0, *np.cumsum(self.positives).tolist()]
        self.spans = list(map(slice, bounds, bounds[1:]))

    def place_dense(self, rows: Iterable[np.ndarray]) -> np.ndarray:
        """Each positive cell's placement, from all proteins' scores for each of `terms`."""
        pairs = zip(rows, self.spans, strict=True)
        return self._place((row[self.cell_protein[span]], row) for row, span in pairs)

    def place_sparse(self, scores: sparse.csr_array) -> np.ndarray:
        """Each positive cell's placement, from scores shaped proteins × all terms."""
        if not len(self.terms):
            return np.empty(0)
        own = scores[self.cell_protein, self.terms[self.cell_term]]
        columns = scores.tocsc()
        starts, ends = columns.indptr[self.terms], columns.indptr[self.terms + 1]
        places = zip(self.spans, starts.tolist(), ends.tolist(), strict=True)
        return self._place((own[span], columns.data[start:end]) for span, start, end in places)

    def _place(self, scores: Iterator[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        """`scores` has, for each term, the positives' scores and all scores, zeros optional."""
        above, not_below, own = np.empty((3, len(self.cell_term)))
        for span, (positive, every) in zip(self.spans, scores, strict=True):
            every, ordered = np.sort(every), np.sort(positive)
            surplus = len(every) - len(ordered)
            for negatives, side in ((above, "right"), (not_below, "left")):
                passed = every.searchsorted(positive, side) - ordered.searchsorted(positive, side)  # type: ignore[call-overload]
                negatives[span] = surplus - passed
            own[span] = positive
        negatives = (self.candidates - self.positives)[self.cell_term]
        return 1 - (above + np.where(own > 0, not_below, negatives)) / (2 * negatives)

    def term_aucs(self, placements: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell_term, placements, len(self.terms)) / self.positives

    def estimate(
        self, placements: np.ndarray, chosen: np.ndarray, resamples: Resamples
    ) -> Estimate:
        """The mean AUC of the `chosen` ones among `terms`.

        That is a mean of placements, each weighted by one over its term's positives. A resample
        redraws the proteins in that mean, and keeps each cell's placement and weight. Ranking anew
        would drop rare terms from most resamples, and the limits would be those of another figure.
        """
        weights = (chosen / self.positives)[self.cell_term]
        shares = [
            np.bincount(self.cell_protein, w, self.proteins)
            for w in (weights * placements, weights)
        ]
        placed, total = resamples.sum(np.column_stack(shares)).T
        replicates = placed / np.where(total > 0, total, np.nan)
        return Estimate(self.term_aucs(placements)[chosen].mean(), replicates, int(chosen.sum()))
