"""The protein-term pairs that deserve a closer look, and what the stackers know of each."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gozero.features.homology import annotated_hits
from gozero.features.reference import Evidence

# A pair is a candidate when the networks' logit is above this, or a homologue has the term.
FLOOR = -5.0
_SMALLEST_SHARE = 0.02


@dataclass(frozen=True)
class Cells:
    """Pairs, ordered by term and then protein, with one array for each named feature.

    The feature `logit` is the networks' mean.
    """

    protein: np.ndarray
    term: np.ndarray
    features: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.term)

    def __getitem__(self, kept: np.ndarray) -> "Cells":
        features = {name: values[kept] for name, values in self.features.items()}
        return Cells(self.protein[kept], self.term[kept], features)

    def adding(self, features: dict[str, np.ndarray]) -> "Cells":
        return replace(self, features=self.features | features)

    def matrix(self, names: list[str]) -> np.ndarray:
        """Pairs × features, with each feature contiguous."""
        return np.stack([self.features[name] for name in names], dtype=np.float32).T

    def values_in(self, matrix: sparse.csr_array) -> np.ndarray:
        """Each pair's value in a matrix of proteins × terms."""
        if not (matrix.nnz and len(self)):
            return np.zeros(len(self), dtype=matrix.dtype)
        return matrix[self.protein, self.term]


def candidates(
    logit: np.ndarray,
    parts: dict[str, np.ndarray],
    evidence: Evidence,
    aspect: str,
    counts: np.ndarray,
) -> Cells:
    """`logit` and each network's logits in `parts` are terms × proteins. `counts` is by term."""
    labels = evidence.lenders.labels_by_aspect[aspect]
    hits = annotated_hits(evidence.hits, labels)
    query, subject = hits.column("query"), hits.column("subject")
    # One vote for each term of each hit.
    carried = labels[subject]
    voter = np.repeat(np.arange(len(subject)), np.diff(carried.indptr))
    voted = carried.indices.astype(np.int64) * len(evidence) + query[voter]
    share = hits.share_of_each(1)
    wanted = logit.ravel() > FLOOR
    wanted[voted[share[voter] >= _SMALLEST_SHARE]] = True
    flat = np.flatnonzero(wanted)
    counted = wanted[voted]
    voter, cell = voter[counted], flat.searchsorted(voted[counted])
    term, protein = (part.astype(np.int32) for part in np.divmod(flat, len(evidence)))

    def total(by_hit: np.ndarray) -> np.ndarray:
        return np.bincount(cell, by_hit[voter], len(flat)).astype(np.float32)

    def highest(by_hit: np.ndarray) -> np.ndarray:
        values = np.zeros(len(flat), dtype=np.float32)
        np.maximum.at(values, cell, by_hit.astype(np.float32)[voter])
        return values

    identity = hits.column("identity") / 100
    likeness = identity * np.minimum(hits.column("query_cover"), hits.column("subject_cover")) / 100
    features = {name: scores.ravel()[flat] for name, scores in {"logit": logit, **parts}.items()}
    features |= {
        "share": total(share),
        "share_of_best_hits": total(hits.share_of_each(4)),
        "share_in_own_species": total(
            share * (evidence.lenders.taxa[subject] == evidence.taxa[query])
        ),
        "votes": np.log1p(total(np.ones(len(subject)))),
        "identity": highest(identity),
        "likeness": highest(likeness),
        "bits": highest(np.log(hits.column("bits"))),
    }
    best_likeness = np.zeros(len(evidence), dtype=np.float32)
    np.maximum.at(best_likeness, query, likeness)
    expected_terms = np.bincount(protein, 1 / (1 + np.exp(-features["logit"])), len(evidence))
    by_protein = {
        "best_identity": hits.best("identity") / 100,
        "best_likeness": best_likeness,
        "best_bits": np.log1p(hits.best("bits")),
        "hits": np.log1p(hits.count()),
        "has_domains": evidence.inputs.has_domains,
        "has_species": evidence.inputs.has_species,
        "has_prior_terms": np.diff(evidence.prior_terms.indptr) > 0,
        "expected_terms": np.log1p(expected_terms),
    }
    by_term = {"training_proteins": np.log1p(counts), "unseen": counts == 0}
    for index, values in ((protein, by_protein), (term, by_term)):
        features |= {name: column.astype(np.float32)[index] for name, column in values.items()}
    cells = Cells(protein, term, features)
    prior_terms = evidence.prior_terms[:, evidence.lenders.ontology.slices[aspect]]
    return cells.adding({"prior_term": cells.values_in(prior_terms).astype(np.float32)})
