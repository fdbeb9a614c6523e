"""A graph network over each protein's candidate terms, after ProtBoost's (CAFA5, second place)."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gozero.features.inputs import scale_rows
from gozero.models.bags import Bags
from gozero.models.blend import Standardise
from gozero.models.candidates import Cells
from gozero.models.stackers import Cases
from gozero.models.weights import load_weights, save_weights
from gozero.ontology.graph import Graph

_WIDTH, _TERM_WIDTH, _LAYERS = 24, 8, 3
_PROTEINS_A_STEP = 32
_MOST_STEPS = 800
_CPU = torch.device("cpu")


class GraphNetwork(nn.Module):
    """Residual layers, each of which sees a term, the mean of its parents and of its children."""

    def __init__(self, names: list[str], terms: int):
        super().__init__()
        self.names = names
        self.standardise = Standardise(len(names))
        # Zero at first, so that a term absent from training adds nothing.
        self.term_vectors = nn.Parameter(torch.zeros(terms, _TERM_WIDTH))
        self.input = nn.Linear(len(names) + _TERM_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(_LAYERS))
        self.output = nn.Linear(_WIDTH, 1)
        for parameter in self.output.parameters():
            nn.init.zeros_(parameter)

    def forward(self, cells: Cells, graph: Graph) -> Tensor:
        upwards = cells.links(graph)
        means = [
            Bags.of(scale_rows(links, 1 / np.diff(links.indptr).clip(1)), _CPU, self.training)
            for links in (upwards, upwards.T.tocsr())
        ]
        features = self.standardise(torch.from_numpy(cells.matrix(self.names)))
        vectors = self.term_vectors.index_select(0, torch.from_numpy(cells.term))
        hidden = self.input(torch.hstack([features, vectors])).relu()
        for layer in self.layers:
            hidden = (
                hidden + layer(torch.hstack([hidden, *(m.times(hidden) for m in means)])).relu()
            )
        return torch.from_numpy(cells.features["logit"]) + self.output(hidden).squeeze(1)

    @classmethod
    def fit(cls, cases: list[Cases], graph: Graph, seed: int, threads: int) -> "GraphNetwork":
        torch.manual_seed(seed)
        network = cls(list(cases[0].cells.features), graph.size)
        sample = np.vstack([cells[::50].matrix(network.names) for cells, _ in cases])
        network.standardise.fit(torch.from_numpy(sample))
        batches = [
            (index, group)
            for index, (cells, _) in enumerate(cases)
            for group in np.unique(cells.protein // _PROTEINS_A_STEP)
        ]
        steps = min(_MOST_STEPS, 2 * len(batches) + 20)
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, steps, pct_start=0.1)
        for choice in np.resize(np.random.default_rng(seed).permutation(len(batches)), steps):
            index, group = batches[choice]
            cells, true = cases[index]
            kept = np.flatnonzero(cells.protein // _PROTEINS_A_STEP == group)
            optimizer.zero_grad()
            truth = torch.from_numpy(true[kept]).float()
            functional.binary_cross_entropy_with_logits(
                network(cells[kept], graph), truth
            ).backward()
            optimizer.step()
            schedule.step()
        return network.eval()

    @classmethod
    def load(cls, path: Path) -> "GraphNetwork":
        groups, names = load_weights(path)
        network = cls(names, len(groups["graph"]["term_vectors"]))
        network.load_state_dict(groups["graph"])
        return network.eval()

    def save(self, path: Path) -> None:
        save_weights(path, {"graph": self.state_dict()}, self.names)

    @torch.no_grad()
    def logits(self, cells: Cells, graph: Graph) -> np.ndarray:
        return self(cells, graph).numpy() if len(cells) else cells.features["logit"]
