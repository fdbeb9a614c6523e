"""The protein-term pairs that deserve a closer look, and what the stackers know of each."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gozero.features.homology import Hits, annotated_hits
from gozero.features.reference import Evidence, Reference
from gozero.ontology.graph import Graph, incidence

# A pair is a candidate when the networks' logit is above this, or a homologue has the term.
# A root is never in doubt.
FLOOR = -5.0
_SMALLEST_SHARE = 0.02

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Cells:
    """Pairs, ordered by term and then protein, with one array for each named feature.

    The feature `logit` is the networks' mean.
    """

    protein: np.ndarray
    term: np.ndarray
    features: Features

    def __len__(self) -> int:
        return len(self.term)

    def __getitem__(self, kept: np.ndarray | slice) -> "Cells":
        features = {name: values[kept] for name, values in self.features.items()}
        return Cells(self.protein[kept], self.term[kept], features)

    def adding(self, features: Features) -> "Cells":
        return replace(self, features=self.features | features)

    def matrix(self, names: list[str]) -> np.ndarray:
        """Pairs × features, with each feature contiguous."""
        return np.stack([self.features[name] for name in names], dtype=np.float32).T

    def values_in(self, matrix: sparse.csr_array) -> np.ndarray:
        """Each pair's value in a matrix of proteins × terms."""
        if not (matrix.nnz and len(self)):
            return np.zeros(len(self), dtype=matrix.dtype)
        return matrix[self.protein, self.term]

    def links(self, graph: Graph) -> sparse.csr_array:
        """Pairs × pairs: true from a pair to the same protein's pairs with its term's parents."""
        span = int(self.protein.max(initial=0)) + 1
        keys = self.term.astype(np.int64) * span + self.protein
        child, parent_term = graph.parents[self.term].nonzero()
        wanted = parent_term.astype(np.int64) * span + self.protein[child]
        parent = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        found = keys[parent] == wanted
        return incidence(child[found], parent[found], (len(self), len(self)))


def candidates(
    logit: np.ndarray,
    parts: dict[str, np.ndarray],
    evidence: Evidence,
    reference: Reference,
    aspect: str,
    graph: Graph,
) -> Cells:
    """`logit`, and each network's logits in `parts`, are terms × proteins."""
    labels = evidence.lenders.labels_by_aspect[aspect]
    hits = annotated_hits(evidence.hits, labels)
    by_hits = _Votes(labels[hits.column("subject")], hits.column("query"), len(evidence))
    domains = evidence.inputs.best_domains().tocoo()
    by_domains = _Votes(reference.term_shares(aspect, domains.col), domains.row, len(evidence))
    wanted = logit.ravel() > FLOOR
    wanted[by_hits.pairs[hits.share_of_each(1)[by_hits.voter] >= _SMALLEST_SHARE]] = True
    wanted.reshape(logit.shape)[graph.roots] = False
    flat = np.flatnonzero(wanted)
    for votes in (by_hits, by_domains):
        votes.keep(wanted, flat)
    term, protein = (part.astype(np.int32) for part in np.divmod(flat, len(evidence)))
    logits = {name: scores.ravel()[flat] for name, scores in {"logit": logit, **parts}.items()}
    cells = Cells(protein, term, logits)
    terms = reference.ontology.slices[aspect]
    domain_count = np.bincount(domains.row, domains.data, len(evidence))
    features = {
        **_homology(by_hits, hits, evidence, protein),
        "domain_mean": by_domains.total(domains.data / domain_count[domains.row]),
        "domain_best": by_domains.highest(domains.data),
        "domains": np.log1p(domain_count)[protein],
        **_neighbours(cells, graph),
        **_circumstances(cells, evidence, reference.term_counts[terms]),
        "prior_term": cells.values_in(evidence.prior_terms[:, terms]),
    }
    if evidence.lookalikes:
        lookalikes = evidence.lookalikes(aspect)
        rows, likeness = lookalikes.nearest(evidence.inputs, evidence.taxa, evidence.selves)
        votes = _Votes(labels[rows.ravel()], np.indices(rows.shape)[0].ravel(), len(evidence))
        votes.keep(wanted, flat)
        features |= _resemblance(votes, likeness, protein)
    return cells.adding({name: f.astype(np.float32, copy=False) for name, f in features.items()})


class _Votes:
    """Each hit, domain or lookalike belongs to one protein, and votes for some terms."""

    def __init__(self, terms_by_voter: sparse.csr_array, owners: np.ndarray, proteins: int):
        self.voter = np.repeat(np.arange(len(owners)), np.diff(terms_by_voter.indptr))
        self.pairs = terms_by_voter.indices.astype(np.int64) * proteins + owners[self.voter]
        self.strength = terms_by_voter.data

    def keep(self, wanted: np.ndarray, flat: np.ndarray) -> None:
        """Drop the votes for pairs that are not candidates."""
        kept = np.flatnonzero(wanted[self.pairs])
        self.voter, self.strength = self.voter[kept], self.strength[kept]
        self.cell, self.size = flat.searchsorted(self.pairs[kept]), len(flat)

    def total(self, by_voter: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell, by_voter[self.voter] * self.strength, self.size)

    def highest(self, by_voter: np.ndarray) -> np.ndarray:
        return _highest(self.cell, by_voter[self.voter] * self.strength, self.size, 0)


def _highest(groups: np.ndarray, values: np.ndarray, size: int, lowest: float) -> np.ndarray:
    highest = np.full(size, lowest, dtype=np.float32)
    np.maximum.at(highest, groups, values.astype(np.float32, copy=False))
    return highest


def _homology(votes: _Votes, hits: Hits, evidence: Evidence, protein: np.ndarray) -> Features:
    """How many of the hits have the term and how close they are, beside the closest of all."""
    query, share = hits.column("query"), hits.share_of_each(1)
    cover = np.minimum(hits.column("query_cover"), hits.column("subject_cover")) / 100
    identity = hits.column("identity") / 100
    closeness = {
        "identity": identity,
        "likeness": identity * cover,
        "bits": np.log(hits.column("bits")),
    }
    own_species = evidence.lenders.taxa[hits.column("subject")] == evidence.taxa[query]
    features = {
        "share": votes.total(share),
        "share_of_best_hits": votes.total(hits.share_of_each(4)),
        "share_in_own_species": votes.total(share * own_species),
        "votes": np.log1p(votes.total(np.ones(len(query)))),
        "hits": np.log1p(hits.count())[protein],
    }
    for name, values in closeness.items():
        features[name] = votes.highest(values)
        features[f"best_{name}"] = _highest(query, values, len(evidence), 0)[protein]
    return features


def _resemblance(votes: _Votes, likeness: np.ndarray, protein: np.ndarray) -> Features:
    """The share of the lookalikes that have the term, the closest of them, and of all."""
    best = likeness.max(axis=1, keepdims=True)

    def share(sharpness: float) -> np.ndarray:
        weights = np.exp(sharpness * (likeness - best))
        return np.sqrt(votes.total((weights / weights.sum(axis=1, keepdims=True)).ravel()))

    return {
        "lookalike_share": share(5),
        "share_of_best_lookalikes": share(15),
        "lookalike": votes.highest(likeness.ravel()),
        "best_lookalike": best[protein, 0],
    }


def _neighbours(cells: Cells, graph: Graph) -> Features:
    logit, (child, parent) = cells.features["logit"], cells.links(graph).nonzero()
    return {
        "best_child": _highest(parent, logit[child], len(cells), FLOOR - 1),
        "best_parent": _highest(child, logit[parent], len(cells), FLOOR - 1),
        "weakest_parent": -_highest(child, -logit[parent], len(cells), FLOOR + 1),
    }


def _circumstances(cells: Cells, evidence: Evidence, counts: np.ndarray) -> Features:
    """What holds for the protein whatever the term, and for the term whatever the protein."""
    logit, size = cells.features["logit"], len(evidence)
    by_protein = {
        "has_domains": evidence.inputs.has_domains,
        "has_species": evidence.inputs.has_species,
        "has_prior_terms": np.diff(evidence.prior_terms.indptr) > 0,
        "expected_terms": np.log1p(np.bincount(cells.protein, 1 / (1 + np.exp(-logit)), size)),
    }
    return {name: values[cells.protein] for name, values in by_protein.items()} | {
        "training_proteins": np.log1p(counts)[cells.term],
        "unseen": counts[cells.term] == 0,
    }
