"""A trained network of one aspect: one member or several, joined."""

from dataclasses import asdict, dataclass
from functools import cached_property, reduce
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gozero.features.inputs import Inputs
from gozero.models.network import Member, logits
from gozero.models.recipe import Recipe
from gozero.models.weights import load_weights, save_weights
from gozero.ontology.graph import Graph


@dataclass(frozen=True)
class Ensemble:
    """Each member is one model of the axioms. As in DeepGO-SE (Kulmanov et al., 2024), a statement
    holds as far as it does in all of them (`min`), on average (`mean`) or in any (`max`)."""

    members: list[Member]

    @property
    def recipe(self) -> Recipe:
        return self.members[0].recipe

    @classmethod
    def load(cls, path: Path) -> "Ensemble":
        groups, facts = load_weights(path)
        recipe = Recipe(**facts)
        return cls([Member.from_tensors(groups[str(i)], recipe) for i in range(len(groups))])

    def save(self, path: Path) -> None:
        groups = {str(index): member.tensors() for index, member in enumerate(self.members)}
        save_weights(path, groups, asdict(self.recipe))

    @cached_property
    def vectors(self) -> Tensor:
        """With the members side by side, one product gives the mean of their logits."""
        return torch.hstack([member.vectors for member in self.members]) / len(self.members)

    def embed(self, inputs: Inputs) -> Tensor:
        return torch.hstack([member.embed(inputs) for member in self.members])

    def logits(self, inputs: Inputs, graph: Graph) -> np.ndarray:
        """Terms × proteins, before propagation."""
        if self.recipe.join == "mean":
            offsets = torch.stack([member.offsets for member in self.members]).mean(dim=0)
            scores = logits(self.embed(inputs), self.vectors, offsets)
        else:
            pick = torch.minimum if self.recipe.join == "min" else torch.maximum
            scores = reduce(pick, (member.logits(inputs) for member in self.members))
        if self.recipe.conditional:
            multiply_down(scores.sigmoid_().numpy(), graph, self.recipe.conditional)
            scores.clamp_(1e-30, 1 - 1e-6).logit_()
        return scores.numpy()


def multiply_down(scores: np.ndarray, graph: Graph, need: str) -> None:
    """Turn P(term | its parents) into P(term), in place, from the roots down.

    With `any`, P(a parent is true) is 1 − Π(1 − P(parent)), as in ProtBoost. With `all`, P(every
    parent is true) is taken as the weakest parent's, since parents are far from independent.
    """
    rows = list(scores)
    bounds, above = graph.parents.indptr.tolist(), graph.parents.indices.tolist()
    either = np.minimum if need == "all" else lambda a, b: a + b - a * b
    for term in np.argsort(graph.depth, kind="stable").tolist():
        if parents := above[bounds[term] : bounds[term + 1]]:
            rows[term] *= reduce(either, (rows[parent] for parent in parents))
        else:
            rows[term][:] = 1
