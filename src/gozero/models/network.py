"""DeepGOZero: a protein encoder, and classes as balls in the same space."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from gozero.features.inputs import Inputs, scale_rows
from gozero.models.bags import Bags, upload
from gozero.models.recipe import Recipe

_INITIAL_BOUND = 1 / 32
# How loudly each input speaks at the start of training, beside a domain's 1.
_BORROWED_TERMS_SCALE = 3.0
_NUMBERS_SCALE = 0.2


def arrange(inputs: Inputs, used: list[str]) -> tuple[sparse.csr_array, np.ndarray]:
    """The sparse and the dense input of an encoder that reads the `used` inputs."""
    if "domains" not in used:
        inputs = replace(inputs, domains=scale_rows(inputs.domains, np.zeros(len(inputs))))
    # An encoder that reads no domains of either kind needs no rows for them.
    blocks = [inputs.domains if "domains" in used else inputs.domains[:, :1]]
    numbers = [np.empty((len(inputs), 0))]
    if "homologues" in used:
        scale = _BORROWED_TERMS_SCALE / np.sqrt(np.diff(inputs.borrowed_terms.indptr) + 10)
        blocks = [inputs.best_domains(), scale_rows(inputs.borrowed_terms, scale)]
        numbers.append(inputs.has_domains[:, None])
    if "species" in used:
        blocks.append(inputs.lineage)
    if "sequence" in used:
        numbers.append(inputs.numbers)
    if "embeddings" in used:
        numbers.append(inputs.embeddings)
    blocks += [inputs.prior_terms, inputs.words] if "knowledge" in used else []
    return sparse.hstack(blocks, format="csr"), np.hstack(numbers, dtype=np.float32)


class Encoder(nn.Module):
    """Two blocks of linear, ReLU, layer normalisation and dropout, the second residual.

    No statistic of a batch is used, so a protein's vector is its own.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, sparse_width: int, dense_width: int, recipe: Recipe):
        super().__init__()
        width = recipe.width
        bound = _INITIAL_BOUND if recipe.composed else (sparse_width + 1) ** -0.5
        self.sparse = nn.Parameter(torch.empty(sparse_width, width).uniform_(-bound, bound))
        self.dense = nn.Parameter(torch.empty(dense_width, width).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(width))
        self.register_buffer("mean", torch.zeros(dense_width))
        self.register_buffer("spread", torch.ones(dense_width))
        # The numbers tell each training protein from every other, which invites learning by heart.
        self.number_dropout = nn.Dropout(recipe.dropout)
        self.first = nn.Sequential(nn.ReLU(), nn.LayerNorm(width), nn.Dropout(recipe.dropout))
        self.second = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.LayerNorm(width), nn.Dropout(recipe.dropout)
        )
        self.output = (
            nn.Linear(width, recipe.term_width) if recipe.term_width != width else nn.Identity()
        )

    def standardise_like(self, numbers: np.ndarray) -> None:
        self.mean.copy_(torch.from_numpy(numbers.mean(axis=0)))
        self.spread.copy_(torch.from_numpy(numbers.std(axis=0).clip(0.01) / _NUMBERS_SCALE))

    def forward(self, bags: Bags, numbers: Tensor) -> Tensor:
        """Proteins × term width."""
        dense = self.number_dropout((numbers - self.mean) / self.spread) @ self.dense
        hidden = self.first(bags.times(self.sparse) + dense + self.bias)
        return self.output(hidden + self.second(hidden))


class Balls(nn.Module):
    """Learned tokens, of which each class's centre and radius are a weighted sum."""

    def __init__(self, tokens: int, relations: int, recipe: Recipe):
        super().__init__()

        def uniform(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-_INITIAL_BOUND, _INITIAL_BOUND))

        self.centres, self.radii = uniform(tokens, recipe.term_width), uniform(tokens, 1)
        self.relations = uniform(relations, recipe.term_width)
        self.has_function = uniform(recipe.term_width)
        self.norm = nn.BatchNorm1d(recipe.term_width, track_running_stats=False)
        self.plain = recipe.terms == "linear"
        if recipe.composed:
            # A composed centre is the sum of dozens of tokens.
            self.centres.data /= 5

    def forward(self, composition: Bags) -> tuple[Tensor, Tensor]:
        """Centres (classes × width) and radii. The MLP's plain output layer has biases instead."""
        radii = composition.times(self.radii).squeeze(1)
        return composition.times(self.centres), radii if self.plain else radii.abs()


def logits(proteins: Tensor, vectors: Tensor, offsets: Tensor) -> Tensor:
    """Terms × proteins: p · (c + hasFunction) + |r_c|, with the bracket given as `vectors`."""
    return torch.addmm(offsets[:, None], vectors, proteins.T)


@dataclass(frozen=True)
class Member:
    """A trained network, with its terms' vectors and offsets worked out."""

    encoder: Encoder
    vectors: Tensor
    offsets: Tensor
    recipe: Recipe

    @torch.no_grad()
    def embed(self, inputs: Inputs) -> Tensor:
        bags, numbers = arrange(inputs, self.recipe.inputs)
        device = self.vectors.device
        return self.encoder(Bags.of(bags, device), upload(numbers, device))

    def logits(self, inputs: Inputs) -> Tensor:
        return logits(self.embed(inputs), self.vectors, self.offsets)

    def tensors(self) -> dict[str, Tensor]:
        """Copies on the CPU, which further training leaves alone."""
        own = self.encoder.state_dict() | {"vectors": self.vectors, "offsets": self.offsets}
        # This table is most of a model's size, and half precision moves no score by 0.001.
        own["sparse"] = own["sparse"].half()
        return {name: tensor.detach().to("cpu", copy=True) for name, tensor in own.items()}

    @classmethod
    def from_tensors(cls, tensors: dict[str, Tensor], recipe: Recipe) -> "Member":
        weights = dict(tensors)
        vectors, offsets = weights.pop("vectors"), weights.pop("offsets")
        # Built with no rows and given the saved ones, so that nothing large is drawn at random.
        encoder = Encoder(0, 0, recipe)
        for name in ("sparse", "dense", "mean", "spread"):
            getattr(encoder, name).data = weights[name]
        encoder.load_state_dict(weights, assign=True)
        return cls(encoder.eval(), vectors, offsets, recipe)
