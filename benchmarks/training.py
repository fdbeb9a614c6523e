"""Training beside a plain version of the published step, on the CPU or on a GPU.

It reads a finished run of the workflow, and imports no more than training does.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from gozero.features.corpus import Corpus
from gozero.formats import parquet
from gozero.models.axioms import AxiomTable, axiom_loss
from gozero.models.device import choose_device, tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.learner import Learner
from gozero.models.steps import tasks
from gozero.models.task import Task
from gozero.models.training import train_members

BATCH, WIDTH, PUBLISHED_EPOCHS = 37, 1024, 25


class Published(nn.Module):
    """Dense input, a ball for every class, and every axiom at every step."""

    def __init__(self, domains: int, axioms: AxiomTable):
        super().__init__()

        def block(inputs: int) -> nn.Module:
            layers = nn.Linear(inputs, WIDTH), nn.ReLU(), nn.LayerNorm(WIDTH), nn.Dropout(0.1)
            return nn.Sequential(*layers)

        def uniform(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-1 / 32, 1 / 32))

        self.first, self.second, self.norm = block(domains), block(WIDTH), nn.BatchNorm1d(WIDTH)
        self.centres, self.radii = uniform(len(axioms.classes), WIDTH), uniform(len(axioms.classes))
        self.relations, self.has_function = uniform(len(axioms.relations), WIDTH), uniform(WIDTH)


def published_step(task: Task, axioms: AxiomTable, terms: slice, device: torch.device) -> Callable:
    model = Published(task.train.inputs.domains.shape[1], axioms).to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=5e-4)
    own = (task.trained >= terms.start) & (task.trained < terms.stop)
    trained = torch.from_numpy(task.trained[own]).to(device)
    forms = [torch.from_numpy(rows).to(device) for rows in axioms.by_form]

    def step() -> None:
        x = torch.from_numpy(task.train.inputs.domains[:BATCH].toarray()).to(device)
        y = torch.from_numpy(task.train.labels[:BATCH][:, own].toarray()).float().to(device)
        hidden = model.first(x)
        vectors = model.centres[trained] + model.has_function
        logits = (hidden + model.second(hidden)) @ vectors.T + model.radii[trained].abs()
        loss = nn.functional.binary_cross_entropy_with_logits(logits, y)
        loss = loss + axiom_loss(model.norm(model.centres), model.radii.abs(), model.relations, forms)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loss.item()

    return step


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def largest_difference(task: Task, terms: slice, device: torch.device) -> float:
    """Between the scores that the same weights, after one epoch, give on `device` and on the CPU."""
    learner = Learner(task, device)
    learner.run_epoch(0, np.random.default_rng(0))
    member, inputs = learner.member(terms), task.train.inputs[:256]
    on_cpu = type(member).from_tensors(member.tensors(), task.recipe)
    with torch.no_grad():
        return (member.logits(inputs).cpu().sigmoid() - on_cpu.logits(inputs).sigmoid()).abs().max().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of a finished run, of any preset")
    parser.add_argument("--device", default="auto", choices=("auto", "cpu", "cuda"))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--epochs", type=int, help="time this many in place of the whole schedule")
    parser.add_argument("--steps", type=int, default=3, help="of the published code, to time")
    options = parser.parse_args()
    results, device = options.run / "results", choose_device(options.device)
    embeddings = results / "embeddings.parquet"
    corpus = Corpus.load(
        results / "dataset/dataset.parquet",
        results / "ontology/terms.parquet",
        results / "ontology/taxonomy.parquet",
        sorted(results.glob("homology/training.*.parquet")),
        embeddings if embeddings.exists() else None,
    )
    forms = parquet.read_frame(results / "ontology/normal_forms.parquet")
    rows, published_total = corpus.dataset.rows("train"), 0.0
    tune_cpu(options.threads)
    for aspect, terms in corpus.ontology.slices.items():
        folder = results / "model" / aspect
        names = json.loads((folder / "blend.json").read_text())["networks"]
        recipes = [Ensemble.load(folder / f"{name}.safetensors").recipe for name in names]
        recipes = [replace(recipe, epochs=options.epochs or recipe.epochs) for recipe in recipes]
        problems = tasks(corpus, aspect, forms, recipes, rows, None)
        step = published_step(problems[0], AxiomTable.build(forms, corpus.ontology.ids), terms, device)
        step()
        published = BATCH / seconds(step, options.steps)
        published_total += PUBLISHED_EPOCHS * len(problems[0].train) / published
        del step
        for name, task in zip(names, problems, strict=True):
            took = seconds(lambda task=task, terms=terms: train_members(task, terms, 0, device))
            # A pass counts once, however many members make it.
            ours = len(task.train) * task.recipe.epochs / took
            print(
                f"{aspect} {name} on {device}: {took:.1f} s, {ours:,.0f} proteins/s; published "
                f"{published:.1f} proteins/s; ratio {ours / published:,.0f}",
                flush=True,
            )
    print(f"Largest score difference from the CPU: {largest_difference(task, terms, device):.1e}")
    print(f"{PUBLISHED_EPOCHS} published epochs of the three aspects: {published_total:,.0f} s")


if __name__ == "__main__":
    main()
