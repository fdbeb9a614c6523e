"""Information accretion: what a term tells that its parents have not told already."""

import numpy as np
from scipy import sparse

from gozero.ontology.graph import Graph

_PROTEINS_AT_ONCE = 8192


def information_accretion(labels: sparse.csr_array, graph: Graph) -> np.ndarray:
    """−log2((proteins with the term + 1) / (proteins with all its parents + 1)), for each term.

    `labels` is boolean proteins × terms, closed and with its roots. A root's value is 0.
    (Clark and Radivojac, Bioinformatics 29, 2013.)
    """
    children = sparse.csr_array(graph.parents.T, dtype=np.int16)
    parent_count = np.diff(graph.parents.indptr)
    eligible = np.zeros(graph.size)
    for start in range(0, labels.shape[0], _PROTEINS_AT_ONCE):
        true_parents = labels[start : start + _PROTEINS_AT_ONCE] @ children
        complete = true_parents.data == parent_count[true_parents.indices]
        eligible += np.bincount(true_parents.indices[complete], minlength=graph.size)
    annotated = np.bincount(labels.indices, minlength=graph.size)
    return np.where(graph.roots, 0.0, np.log2((eligible + 1) / (annotated + 1)))
