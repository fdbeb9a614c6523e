"""One network while it learns: its parameters, its optimiser, and a step of training."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gozero.models.axioms import axiom_loss
from gozero.models.bags import Bags
from gozero.models.batches import Batch, Targets, batches, targets
from gozero.models.network import Balls, Encoder, Member, arrange, logits
from gozero.models.task import Examples, Task

_WARM_UP = 0.1
# Shares of the learning rate. A domain is seldom in a batch, and a token serves many terms.
_INPUT_RATE, _TOKEN_RATE = 2.0, 0.7


class Learner(nn.Module):
    log_odds: Tensor

    def __init__(self, task: Task, device: torch.device):
        super().__init__()
        self.task, self.device = task, device
        recipe = task.recipe
        bags, numbers = arrange(task.train.inputs, recipe.inputs)
        self.encoder = Encoder(bags.shape[1], numbers.shape[1], recipe)
        self.encoder.standardise_like(numbers)
        self.balls = Balls(task.composition.shape[1], len(task.axioms.relations), recipe)
        self.register_buffer("log_odds", torch.from_numpy(task.log_odds))
        self.to(device)
        groups = [
            {"params": [self.encoder.sparse], "share": _INPUT_RATE if recipe.composed else 1.0},
            {
                "params": [p for name, p in self.encoder.named_parameters() if name != "sparse"],
                "share": 1.0,
            },
            {"params": self.balls.parameters(), "share": _TOKEN_RATE if recipe.composed else 1.0},
        ]
        self.optimizer = torch.optim.AdamW(
            groups,
            betas=(0.9, 0.99 if recipe.composed else 0.999),
            weight_decay=recipe.weight_decay,
            fused=True,
        )

    def run_epoch(self, epoch: int, random: np.random.Generator) -> tuple[float, float]:
        """The mean cross-entropy for a protein, and the mean axiom loss. Epochs count from 0."""
        self.train()
        steps = self.task.steps_per_epoch
        losses = torch.zeros(2, device=self.device)
        for step, batch in enumerate(batches(self.task, random, self.device)):
            rate = self._rate(epoch + (step + 0.5) / steps)
            for group in self.optimizer.param_groups:
                group["lr"] = rate * group["share"]
            losses += self.step(batch)
        labels, axioms = (losses / steps).tolist()
        return labels, axioms

    def _rate(self, epochs_done: float) -> float:
        recipe = self.task.recipe
        if recipe.rate_drops:
            return recipe.learning_rate / 10 ** sum(epochs_done > at for at in recipe.rate_drops)
        done = epochs_done / recipe.epochs
        return recipe.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    def step(self, batch: Batch) -> Tensor:
        """Update the weights, and return both losses without waiting for the device."""
        recipe = self.task.recipe
        centres, radii = self.balls(batch.classes)
        sizes = [len(batch.terms), len(centres) - len(batch.terms)]
        (centres, axiom_centres), (radii, axiom_radii) = centres.split(sizes), radii.split(sizes)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.device.type == "cuda"):
            proteins = self.encoder(batch.bags, batch.numbers)
            scores = logits(proteins, self._vectors(centres), radii + self.log_odds[batch.terms])
        labels = _CrossEntropy.apply(scores.float(), batch.targets) / len(proteins)
        axioms = labels.new_zeros(())
        if len(axiom_centres) > 1:
            normalised = self.balls.norm(axiom_centres)
            axioms = axiom_loss(normalised, axiom_radii, self.balls.relations, batch.axioms)
        # The published loss is a mean over terms, beside which the axioms weigh far more.
        scale = 1 if recipe.composed else 1 / len(self.task.trained)
        self.optimizer.zero_grad()
        (scale * labels + recipe.axiom_weight * axioms).backward()
        self.optimizer.step()
        return torch.stack([labels, axioms]).detach()

    def _vectors(self, centres: Tensor) -> Tensor:
        return centres if self.balls.plain else centres + self.balls.has_function

    @torch.no_grad()
    def member(self, classes: np.ndarray | slice) -> Member:
        """The network as it stands, ready to score `classes`."""
        centres, radii = self.balls(Bags.of(self.task.composition[classes], self.device))
        offsets = radii + self.log_odds[classes]
        return Member(self.encoder.eval(), self._vectors(centres), offsets, self.task.recipe)

    @torch.no_grad()
    def loss_on(self, examples: Examples) -> float:
        """The mean cross-entropy for a protein, over the aspect's trained terms."""
        terms = np.flatnonzero(examples.aspect_weights.sum(axis=0)[self.task.term_aspects])
        member, total = self.member(self.task.trained[terms]), 0.0
        for rows in np.array_split(np.arange(len(examples)), -(-len(examples) // 512)):
            truth = targets(self.task, examples, rows, terms, np.ones(len(terms)), self.device)
            total += _cross_entropy(member.logits(examples.inputs[rows]), truth).item()
        return total / len(examples)


def _cross_entropy(scores: Tensor, truth: Targets) -> Tensor:
    """Σ weight · (softplus(logit) − label · logit)."""
    true = scores.take(truth.positives) @ truth.weights.take(truth.positives)
    return functional.softplus(scores).view(-1) @ truth.weights.view(-1) - true


class _CrossEntropy(torch.autograd.Function):
    """With its gradient written out, in half the passes over terms × proteins."""

    @staticmethod
    def forward(context: Any, scores: Tensor, truth: Targets) -> Tensor:
        context.gradient = scores.sigmoid()
        context.gradient.view(-1)[truth.positives] -= 1
        context.gradient *= truth.weights
        return _cross_entropy(scores, truth)

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor, None]:
        gradient, context.gradient = context.gradient, None
        return gradient.mul_(outer[0]), None
