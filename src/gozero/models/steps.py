"""The workflow's training step."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gozero.features.corpus import Corpus
from gozero.formats import parquet
from gozero.hardware import choose_device
from gozero.models.cpu import tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.recipe import Recipe
from gozero.models.task import Task
from gozero.models.training import since_best, train_members


def train(
    *,
    aspect: str,
    dataset: Path,
    terms: Path,
    normal_forms: Path,
    taxonomy: Path,
    hits: list[Path],
    embeddings: Path | None = None,
    recipe: dict[str, Any],
    like: Path | None = None,
    seed: int,
    device: str,
    threads: int,
    checkpoint: Path | None = None,
    weights: Path,
    history: Path,
) -> None:
    """Train one aspect's network on the train split, stopping early on the valid split.

    With `like`, the history of such a run, train on every split for as long as was best there.
    """
    tune_cpu(threads)
    where = choose_device(device)
    corpus = Corpus.load(dataset, terms, taxonomy, hits, embeddings)
    forms, last_epoch = parquet.read_frame(normal_forms), None
    if like:
        rows, valid = corpus.dataset.rows("train", "valid", "test"), None
        losses = parquet.read_frame(like).groupby("epoch")["valid_loss"].mean().tolist()
        last_epoch = len(losses) - since_best(losses, Recipe(**recipe))
    else:
        rows, valid = corpus.dataset.rows("train"), corpus.dataset.rows("valid")
    (task,) = tasks(corpus, aspect, forms, [Recipe(**recipe)], rows, valid)
    aspect_terms = corpus.ontology.slices[aspect]
    del corpus, forms
    members, figures = train_members(task, aspect_terms, seed, where, checkpoint, last_epoch)
    Ensemble(members).save(weights)
    parquet.write_table(history, pd.DataFrame(figures).assign(aspect=aspect, device=where.type))
    if checkpoint:
        checkpoint.unlink(missing_ok=True)


def tasks(
    corpus: Corpus,
    aspect: str,
    forms: pd.DataFrame,
    recipes: list[Recipe],
    rows: np.ndarray,
    valid: np.ndarray | None,
) -> list[Task]:
    """The problem of learning from the proteins in `rows`, under each recipe."""
    reference, labels = corpus.reference(rows), corpus.dataset.labels
    learned = corpus.evidence(reference, rows, rows, remote=True).inputs, labels[rows]
    checked = None
    if valid is not None:
        checked = corpus.evidence(reference, valid, rows).inputs, labels[valid]
    return [Task.build(aspect, corpus.ontology, forms, r, learned, checked) for r in recipes]
