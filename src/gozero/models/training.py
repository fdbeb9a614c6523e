"""Training the members of a network, with early stopping and a checkpoint after each epoch."""

import logging
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gozero.errors import InputError, UserError
from gozero.models.learner import Learner
from gozero.models.network import Member
from gozero.models.recipe import Recipe
from gozero.models.task import Task
from gozero.models.weights import Groups, load_weights, save_weights

log = logging.getLogger(__name__)

_ANNEALING_SLACK = 1.05


@dataclass
class _Progress:
    """The figures of every epoch so far, and the tensors to go on from.

    The groups are `best.N` for each member, and the current member's `weights` and `optimizer.N`.
    """

    key: str
    history: list[dict[str, Any]] = field(default_factory=list)
    tensors: Groups = field(default_factory=dict)

    @classmethod
    def resume(cls, path: Path | None, key: str) -> "_Progress":
        if path is None or not path.exists():
            return cls(key)
        try:
            tensors, facts = load_weights(path)
        except InputError:
            log.warning("%s is damaged. Training starts afresh.", path)
            return cls(key)
        if facts["key"] != key:
            log.warning("%s is of other data or settings. Training starts afresh.", path)
            return cls(key)
        log.info("Resuming after %d epochs.", len(facts["history"]))
        return cls(key, facts["history"], tensors)

    def record(self, learner: Learner, path: Path) -> None:
        self.tensors["weights"] = learner.state_dict()
        for index, state in learner.optimizer.state_dict()["state"].items():
            self.tensors[f"optimizer.{index}"] = state
        save_weights(path, self.tensors, {"key": self.key, "history": self.history})

    def restore(self, learner: Learner) -> None:
        learner.load_state_dict(self.tensors["weights"])
        state = {
            int(group.removeprefix("optimizer.")): {k: v.clone() for k, v in tensors.items()}
            for group, tensors in self.tensors.items()
            if group.startswith("optimizer.")
        }
        learner.optimizer.load_state_dict(learner.optimizer.state_dict() | {"state": state})


def train_members(
    task: Task,
    terms: slice,
    seed: int,
    device: torch.device,
    checkpoint: Path | None = None,
    last_epoch: int | None = None,
) -> tuple[list[Member], list[dict[str, Any]]]:
    """Each member at its best epoch, scoring `terms`, and a row of figures for each epoch.

    Without validation proteins, training runs to `last_epoch` and keeps that one.
    """
    recipe = task.recipe
    progress = _Progress.resume(checkpoint, f"{task.fingerprint()}-{seed}-{last_epoch}")
    for member in range(recipe.members):
        _seed(seed, member, 0)
        learner = Learner(task, device)
        losses = [row["valid_loss"] for row in progress.history if row["member"] == member]
        if losses and progress.history[-1]["member"] == member:
            progress.restore(learner)
        while (
            len(losses) < (last_epoch or recipe.epochs)
            and since_best(losses, recipe) < recipe.patience
        ):
            figures = _train_epoch(learner, len(losses), _seed(seed, member, len(losses) + 1))
            losses.append(figures["valid_loss"])
            if not since_best(losses, recipe):
                progress.tensors[f"best.{member}"] = learner.member(terms).tensors()
            progress.history.append({"member": member, "epoch": len(losses)} | figures)
            log.info(
                "member %(member)d, epoch %(epoch)d: loss %(train_loss).2f, "
                "axioms %(axiom_loss).2f, "
                "valid %(valid_loss).2f, %(proteins_per_second).0f proteins/s",
                progress.history[-1],
            )
            if checkpoint:
                progress.record(learner, checkpoint)
    best = (progress.tensors[f"best.{member}"] for member in range(recipe.members))
    return [Member.from_tensors(tensors, recipe) for tensors in best], progress.history


def _seed(*position: int) -> np.random.Generator:
    """Each epoch has a seed of its own, so a resumed run needs no saved random state."""
    random = np.random.default_rng(position)
    torch.manual_seed(int(random.integers(2**62)))
    return random


def since_best(losses: list[float], recipe: Recipe) -> int:
    """Epochs since the best one. Without validation, that is the latest.

    As the rate falls to zero, later epochs are steadier, so one at much the same loss is better.
    """
    slack = 1 if recipe.rate_drops else _ANNEALING_SLACK
    return int(np.argmin(np.array(losses[::-1]) > slack * min(losses))) if losses else 0


def _train_epoch(learner: Learner, epoch: int, random: np.random.Generator) -> dict[str, float]:
    task, start = learner.task, time.perf_counter()
    train_loss, axiom_loss = learner.run_epoch(epoch, random)
    seconds = time.perf_counter() - start
    if not np.isfinite(train_loss):
        raise UserError("Training diverged. Lower model.learning_rate.")
    return {
        "train_loss": train_loss,
        "axiom_loss": axiom_loss,
        "valid_loss": learner.loss_on(task.valid) if task.valid else float("nan"),
        "seconds": seconds,
        "proteins_per_second": len(task.train) / seconds,
    }
