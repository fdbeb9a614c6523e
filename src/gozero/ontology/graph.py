"""A directed acyclic graph over integer nodes, and the closures that scoring needs."""

from functools import cached_property

import numpy as np
from scipy import sparse

from gozero import limits


class GraphError(ValueError):
    """The graph has a cycle, or is too deep, at or below `node`."""

    def __init__(self, problem: str, node: int):
        super().__init__(problem)
        self.node = node


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A boolean matrix that is true at the given cells, which may repeat."""
    cells = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    return sparse.csr_array((np.ones(len(rows), dtype=bool), cells), shape=shape)


class Graph:
    """`parents` is boolean, nodes × nodes, true at (child, parent)."""

    def __init__(self, parents: sparse.csr_array):
        self.parents = parents
        self.size: int = parents.shape[0]
        self.depth = self._longest_paths_from_roots()

    def _longest_paths_from_roots(self) -> np.ndarray:
        depth = np.zeros(self.size, dtype=np.int32)
        waiting = np.ones(self.size, dtype=bool)
        for level in range(limits.ONTOLOGY_DEPTH + 1):
            depth[waiting] = level
            blocked = self.parents @ waiting
            if not blocked.any():
                return depth
            if blocked.sum() == waiting.sum():
                raise GraphError("is its own ancestor", self._node_on_cycle(blocked))
            waiting = blocked
        problem = f"lies more than {limits.ONTOLOGY_DEPTH} levels deep"
        raise GraphError(problem, int(waiting.argmax()))

    def _node_on_cycle(self, blocked: np.ndarray) -> int:
        node, visited = int(blocked.argmax()), set()
        while node not in visited:
            visited.add(node)
            above = self.parents.indices[self.parents.indptr[node] : self.parents.indptr[node + 1]]
            node = int(above[blocked[above]][0])
        return node

    @property
    def roots(self) -> np.ndarray:
        """Boolean: the nodes without a parent."""
        return self.depth == 0

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Boolean, nodes × nodes, true at (node, ancestor). A node is its own ancestor."""
        return reachable(self.parents)

    def close(self, labels: sparse.csr_array) -> sparse.csr_array:
        """Boolean proteins × nodes, with every ancestor of a true node true too."""
        closed = labels @ self.ancestors
        closed.sort_indices()
        return closed

    @cached_property
    def edges_upwards(self) -> list[tuple[int, int]]:
        """(child, parent) pairs, ordered so that a node's children all come before it does."""
        child, parent = self.parents.nonzero()
        order = np.argsort(-self.depth[child], kind="stable")
        return list(zip(child[order].tolist(), parent[order].tolist(), strict=True))

    def raise_parents(self, scores: np.ndarray) -> None:
        """Raise each row of `scores` (nodes × proteins), in place, to its best descendant's."""
        rows = list(scores)
        for child, parent in self.edges_upwards:
            np.maximum(rows[parent], rows[child], out=rows[parent])

    def lower_children(self, scores: np.ndarray, movable: np.ndarray | None = None) -> None:
        """Lower each row, or each `movable` one, in place, to its weakest parent's."""
        rows = list(scores)
        for child, parent in reversed(self.edges_upwards):
            if movable is None or movable[child]:
                np.minimum(rows[child], rows[parent], out=rows[child])


def reachable(edges: sparse.csr_array) -> sparse.csr_array:
    """The reflexive and transitive closure of a boolean matrix, which may have cycles."""
    reached = frontier = sparse.eye_array(edges.shape[0], dtype=bool, format="csr")
    while frontier.nnz:
        frontier = (frontier @ edges) > reached
        reached = reached + frontier
    reached.sort_indices()
    return reached
