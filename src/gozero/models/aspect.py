"""Everything that scores one aspect: its networks, its stackers and their blend."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from gozero.features.homology import diamond_score
from gozero.features.reference import Evidence, Reference
from gozero.files import read_json
from gozero.models.blend import Blend, overwrite
from gozero.models.candidates import Cells, candidates
from gozero.models.ensemble import Ensemble
from gozero.models.stackers import Stacker, load_stacker
from gozero.ontology.graph import Graph

# Chosen by leaving training species out.
_HEDGE_ON_NETWORKS, _HEDGE_ON_HOMOLOGUES = 0.3, 0.1


@dataclass(frozen=True)
class AspectModel:
    """Without a `blend`, the networks' score is averaged with DiamondScore, as in the paper."""

    aspect: str
    reference: Reference
    networks: dict[str, Ensemble]
    stackers: dict[str, Stacker]
    blend: Blend | None = None
    smoothing: float = 0.0
    threshold: float = 0.5

    @classmethod
    def load(cls, folder: Path, aspect: str, reference: Reference) -> "AspectModel":
        facts = read_json(folder / "blend.json")
        return cls(
            aspect,
            reference,
            {name: Ensemble.load(folder / f"{name}.safetensors") for name in facts["networks"]},
            {name: load_stacker(name, folder / f"{name}.stacker") for name in facts["stackers"]},
            Blend.load(folder / "blend.safetensors") if facts["learned"] else None,
            facts["smoothing"],
            facts["threshold"],
        )

    @property
    def terms(self) -> slice:
        return self.reference.ontology.slices[self.aspect]

    @property
    def counts(self) -> np.ndarray:
        return self.reference.term_counts[self.terms]

    @cached_property
    def graph(self) -> Graph:
        return self.reference.ontology.branch(self.aspect)

    def logits(self, evidence: Evidence) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The networks' mean logit, terms × proteins, and each one's if there are several."""
        parts = {
            name: net.logits(evidence.inputs, self.graph) for name, net in self.networks.items()
        }
        for logit in parts.values():
            # A root is true of every protein, and so is never trained.
            logit[self.graph.roots] = -30
        if len(parts) == 1:
            return parts.popitem()[1], {}
        # The first network is the one that is built for unseen terms.
        mean = np.mean(list(parts.values()), axis=0)
        mean[self.counts == 0] = next(iter(parts.values()))[self.counts == 0]
        return mean, parts

    def cells(self, evidence: Evidence) -> tuple[np.ndarray, Cells]:
        """The networks' mean logit, and the candidates with the stackers' logits as features."""
        logit, parts = self.logits(evidence)
        cells = candidates(logit, parts, evidence, self.reference, self.aspect, self.graph)
        stacked = {name: s.logits(cells, self.graph) for name, s in self.stackers.items()}
        if stacked:
            stacked["stacked"] = np.mean(list(stacked.values()), axis=0)
        return logit, cells.adding(stacked)

    def scores(self, evidence: Evidence) -> np.ndarray:
        """Probabilities, terms × proteins, before propagation."""
        if self.blend is None:
            scores = probabilities(self.logits(evidence)[0])
            self.graph.raise_parents(scores)
            return average_with_homology(scores, evidence, self.aspect)
        logit, cells = self.cells(evidence)
        revised = self.blend.logits(cells)
        new = np.flatnonzero(self.reference.clades.are_new(evidence.taxa)[cells.protein])
        revised[new] = hedge(revised[new], cells[new])
        overwrite(logit, cells, revised)
        return smooth(probabilities(logit), self.graph, self.smoothing)


def probabilities(logit: np.ndarray) -> np.ndarray:
    """The sigmoid, in place."""
    return torch.from_numpy(logit).sigmoid_().numpy()


def average_with_homology(scores: np.ndarray, evidence: Evidence, aspect: str) -> np.ndarray:
    """Half and half with DiamondScore, in place."""
    homology = diamond_score(evidence.hits, evidence.lenders.labels_by_aspect[aspect]).tocoo()
    scores[homology.col, homology.row] += homology.data
    scores /= 2
    return scores


def hedge(blended: np.ndarray, cells: Cells) -> np.ndarray:
    """The blend's logits, drawn towards the networks' and then towards DiamondScore.

    It is for new species, where what the blend learned of the known ones holds only in part.
    """
    known = cells.features
    chance = probabilities(blended + _HEDGE_ON_NETWORKS * (known["logit"] - blended))
    chance += _HEDGE_ON_HOMOLOGUES * (known["hits"] > 0) * (known["share"] - chance)
    return torch.from_numpy(chance.clip(max=1 - 1e-6)).logit_().numpy()


def smooth(scores: np.ndarray, graph: Graph, weight: float) -> np.ndarray:
    """Move each score by `weight` towards the mean of its best descendant and weakest ancestor."""
    if not weight:
        return scores
    best, weakest = scores.copy(), scores.copy()
    weakest[graph.roots] = 1
    graph.raise_parents(best)
    graph.lower_children(weakest)
    return (1 - weight) * scores + weight / 2 * (best + weakest)
