"""The product of a fixed sparse matrix and a learned table."""

from typing import Any, NamedTuple

import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional


class Bags(NamedTuple):
    """A sparse matrix on a device, with its transpose when gradients are needed."""

    columns: Tensor
    offsets: Tensor
    weights: Tensor
    transposed: "Bags | None"

    @classmethod
    def of(cls, matrix: sparse.csr_array, device: torch.device, learning: bool = False) -> "Bags":
        columns, offsets, weights = (
            torch.from_numpy(part).to(device, kind, non_blocking=True)
            for part, kind in (
                (matrix.indices, torch.int32),
                (matrix.indptr, torch.int32),
                (matrix.data, torch.float32),
            )
        )
        return cls(
            columns, offsets, weights, cls.of(matrix.T.tocsr(), device) if learning else None
        )

    def times(self, table: Tensor) -> Tensor:
        return _Product.apply(table, self)


class _Product(torch.autograd.Function):
    """The gradient is the same product with the transpose: several times faster than torch's own
    gradient of an embedding bag, and repeatable."""

    @staticmethod
    def forward(context: Any, table: Tensor, bags: Bags) -> Tensor:
        context.transposed = bags.transposed
        return functional.embedding_bag(
            bags.columns,
            table.detach(),
            bags.offsets,
            mode="sum",
            per_sample_weights=bags.weights,
            include_last_offset=True,
        )

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.transposed.times(gradients[0].float().contiguous()), None
