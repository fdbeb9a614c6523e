"""The last word on each candidate: a small network that weighs the evidence and calibrates."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gozero.models.candidates import FLOOR, Cells
from gozero.models.weights import load_weights, save_weights

_WIDTH = 32
_BATCH = 4096
_MOST_STEPS = 3000
_PASSES = 12
# Small enough for the layers' outputs to stay in the processor's cache.
_CELLS_AT_ONCE = 8192


class Standardise(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, width: int):
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, features: Tensor) -> None:
        """A feature that never varied is ignored: its weights would be those it was born with."""
        spread = features.std(dim=0, correction=0)
        self.mean.copy_(features.mean(dim=0))
        self.scale.copy_(torch.where(spread > 1e-4, 1 / spread.clamp(min=0.1), 0))

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) * self.scale


class Blend(nn.Module):
    """Adds a correction to its first feature, a logit. It is fitted by cross-entropy on proteins
    that the networks never saw, which makes its output a calibrated probability."""

    def __init__(self, names: list[str]):
        super().__init__()
        self.names = names
        self.standardise = Standardise(len(names))
        output = nn.Linear(_WIDTH, 1)
        for parameter in output.parameters():
            nn.init.zeros_(parameter)
        self.layers = nn.Sequential(
            nn.Linear(len(names), _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), output
        )

    def forward(self, features: Tensor) -> Tensor:
        correction = self.layers(self.standardise(features)).squeeze(1)
        return features[:, 0] + correction

    @torch.no_grad()
    def logits(self, cells: Cells) -> np.ndarray:
        features = torch.from_numpy(cells.matrix(self.names))
        return torch.cat([self(part) for part in features.split(_CELLS_AT_ONCE)]).numpy()

    @classmethod
    def fit(
        cls,
        names: list[str],
        features: np.ndarray,
        true: np.ndarray,
        weights: np.ndarray,
        seed: int,
    ) -> "Blend":
        torch.manual_seed(seed)
        blend = cls(names)
        x, y, w = (
            torch.from_numpy(np.ascontiguousarray(a, np.float32)) for a in (features, true, weights)
        )
        blend.standardise.fit(x)
        steps = min(_MOST_STEPS, _PASSES * len(x) // _BATCH + 20)
        optimizer = torch.optim.AdamW(blend.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, steps, pct_start=0.1)
        for _ in range(steps):
            rows = torch.randint(len(x), (_BATCH,))
            optimizer.zero_grad()
            scores = blend(x.index_select(0, rows))
            functional.binary_cross_entropy_with_logits(scores, y[rows], w[rows]).backward()
            optimizer.step()
            schedule.step()
        return blend

    def save(self, path: Path) -> None:
        save_weights(path, {"blend": self.state_dict()}, self.names)

    @classmethod
    def load(cls, path: Path) -> "Blend":
        groups, names = load_weights(path)
        blend = cls(names)
        blend.load_state_dict(groups["blend"])
        return blend


def overwrite(logit: np.ndarray, cells: Cells, revised: np.ndarray) -> None:
    """Put the candidates' new logits into terms × proteins.

    None sinks below the pairs that were too weak to be candidates, which keeps each term's ranking.
    """
    before = cells.features["logit"]
    lowest = np.minimum(before, FLOOR + 0.01 * (before - FLOOR))
    logit[cells.term, cells.protein] = np.maximum(revised, lowest)
