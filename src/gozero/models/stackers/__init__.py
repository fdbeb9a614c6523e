"""Second-level models, fitted on out-of-fold candidates. Each adds its logit as a feature."""

import pkgutil
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np

from gozero.models.candidates import Cells
from gozero.ontology.graph import Graph

_KINDS = {
    "trees": "gozero.models.stackers.trees:Trees",
    "graph": "gozero.models.stackers.graph_network:GraphNetwork",
}


class Cases(NamedTuple):
    """Candidates of one chunk of proteins, and whether each is true."""

    cells: Cells
    true: np.ndarray


class Stacker(Protocol):
    @classmethod
    def fit(cls, cases: list[Cases], graph: Graph, seed: int, threads: int) -> Self: ...

    @classmethod
    def load(cls, path: Path) -> Self: ...

    def save(self, path: Path) -> None: ...

    def logits(self, cells: Cells, graph: Graph) -> np.ndarray: ...


def stacker_kind(name: str) -> type[Stacker]:
    return pkgutil.resolve_name(_KINDS[name])


def load_stacker(name: str, path: Path) -> Stacker:
    return stacker_kind(name).load(path)


def thinned(
    cases: list[Cases], names: list[str], most: int, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features, truth and weights of about `most` pairs, sparing the true and the doubtful ones."""
    random = np.random.default_rng(seed)
    chances = []
    for cells, true in cases:
        belief = 1 / (1 + np.exp(-cells.features["logit"])) + cells.features["share"] / 4
        chances.append(np.where(true, 1, (8 * belief).clip(0.1, 1)))
    scale = min(1, most / max(sum(chance.sum() for chance in chances), 1))
    features, truth, weights = [], [], []
    for (cells, true), chance in zip(cases, chances, strict=True):
        kept = np.flatnonzero(random.random(len(cells)) < scale * chance)
        features.append(cells[kept].matrix(names))
        truth.append(true[kept])
        weights.append(1 / chance[kept])
    return np.vstack(features), np.concatenate(truth), np.concatenate(weights)
