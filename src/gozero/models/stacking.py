"""The workflow's steps that make out-of-fold candidates, and fit the stackers on them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gozero.dataset.split import components
from gozero.features.corpus import Corpus
from gozero.formats import parquet
from gozero.hardware import choose_device
from gozero.models.aspect import AspectModel
from gozero.models.candidates import Cells
from gozero.models.cpu import tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.held_out import annotated_sample, held_out_cases
from gozero.models.recipe import Recipe
from gozero.models.stackers import Cases, stacker_kind
from gozero.models.steps import tasks
from gozero.models.training import train_members
from gozero.ontology.terms import Ontology

# Enough to fit the stackers well. More would only cost time and memory.
_MOST_PROTEINS_OF_A_FOLD = 2048
_HOMOLOGOUS_IDENTITY = 50


def fold(
    *,
    aspect: str,
    dataset: Path,
    terms: Path,
    normal_forms: Path,
    taxonomy: Path,
    hits: list[Path],
    embeddings: Path | None = None,
    recipes: dict[str, Any],
    index: int,
    folds: int,
    seed: int,
    device: str,
    threads: int,
    output: Path,
) -> None:
    """Train every network without one fold of the train split, and write that fold's candidates."""
    tune_cpu(threads)
    corpus = Corpus.load(dataset, terms, taxonomy, hits, embeddings)
    rows = corpus.dataset.rows("train")
    held_out = assign_folds(corpus.hits, rows, folds, seed) == index
    learned, random = rows[~held_out], np.random.default_rng([seed, index])
    forms, cheap = parquet.read_frame(normal_forms), [Recipe(**r) for r in recipes.values()]
    where, aspect_terms = choose_device(device), corpus.ontology.slices[aspect]
    networks = {
        name: Ensemble(train_members(task, aspect_terms, seed + 1 + index, where)[0])
        for name, task in zip(
            recipes, tasks(corpus, aspect, forms, cheap, learned, None), strict=True
        )
    }
    model = AspectModel(aspect, corpus.reference(learned), networks, {})
    queries = annotated_sample(corpus, model, rows[held_out], _MOST_PROTEINS_OF_A_FOLD, random)
    # Half of the proteins may borrow from their close homologues, as users' proteins often can.
    remote, close = (np.sort(half) for half in np.array_split(random.permutation(queries), 2))
    cases: list[Cases] = []
    for part, subjects in ((remote, learned), (close, np.append(learned, rows[held_out]))):
        evidence = corpus.evidence(model.reference, part, subjects)
        evidence = evidence.without(*(random.random((2, len(part))) < [[0.25], [0.1]]))
        cases += held_out_cases(corpus, model, part, evidence)
    tables = (
        pd.DataFrame(cells.features).assign(
            chunk=i, protein=cells.protein, term=cells.term, true=true
        )
        for i, (cells, true) in enumerate(cases)
    )
    parquet.write_table(output, pd.concat(tables))


def assign_folds(hits: pd.DataFrame, rows: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each of `rows`' fold. Proteins that a close hit links are in the same one."""
    close = hits[hits["identity"] >= _HOMOLOGOUS_IDENTITY]
    links = pd.DataFrame(
        {end: pd.Index(rows).get_indexer(close[end]) for end in ("query", "subject")}
    )
    groups = components([links[(links >= 0).all(axis=1)]], len(rows))
    return np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % folds


def stack(
    *, aspect: str, kind: str, terms: Path, folds: list[Path], seed: int, threads: int, output: Path
) -> None:
    """Fit one stacker on the out-of-fold candidates."""
    tune_cpu(threads)
    cases: list[Cases] = []
    for path in folds:
        for _, table in parquet.read_frame(path).groupby("chunk"):
            columns = {
                name: table[name].to_numpy(copy=True) for name in table.columns.drop("chunk")
            }
            true = columns.pop("true")
            cases.append(Cases(Cells(columns.pop("protein"), columns.pop("term"), columns), true))
    stacker_kind(kind).fit(cases, Ontology.load(terms).branch(aspect), seed, threads).save(output)
