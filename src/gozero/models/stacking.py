"""The workflow's steps after training: out-of-fold candidates, the stackers and the blend."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.dataset.split import components
from gozero.errors import UserError
from gozero.evaluation.curves import best_f
from gozero.features.corpus import Corpus
from gozero.features.reference import Evidence
from gozero.files import write_json
from gozero.formats import parquet
from gozero.hardware import choose_device
from gozero.models.aspect import AspectModel, smooth
from gozero.models.blend import Blend
from gozero.models.candidates import Cells
from gozero.models.cpu import tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.recipe import Recipe
from gozero.models.stackers import Cases, load_stacker, stacker_kind, thinned
from gozero.models.steps import tasks
from gozero.models.training import train_members
from gozero.ontology.terms import Ontology

log = logging.getLogger(__name__)

# Enough to fit the stackers well. More would only cost time and memory.
_MOST_PROTEINS_OF_A_FOLD = 2048
_MOST_VALIDATION_PROTEINS = 8192
_MOST_PAIRS = 2_000_000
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
    queries = _annotated(corpus, model, rows[held_out], _MOST_PROTEINS_OF_A_FOLD, random)
    # Half of the proteins may borrow from their close homologues, as users' proteins often can.
    remote, close = (np.sort(half) for half in np.array_split(random.permutation(queries), 2))
    cases: list[Cases] = []
    for part, subjects in ((remote, learned), (close, np.append(learned, rows[held_out]))):
        evidence = corpus.evidence(model.reference, part, subjects)
        evidence = evidence.without(*(random.random((2, len(part))) < [[0.25], [0.1]]))
        cases += _cases(corpus, model, part, evidence)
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


def blend(
    *,
    aspect: str,
    dataset: Path,
    terms: Path,
    taxonomy: Path,
    hits: list[Path],
    embeddings: Path | None = None,
    networks: list[Path],
    stackers: list[Path],
    settings: dict[str, Any],
    seed: int,
    threads: int,
    weights: Path,
    facts: Path,
) -> None:
    """Fit the blend, and choose the smoothing and the threshold, on the valid split."""
    tune_cpu(threads)
    corpus = Corpus.load(dataset, terms, taxonomy, hits, embeddings)
    train, valid = corpus.dataset.rows("train"), corpus.dataset.rows("valid")
    model = AspectModel(
        aspect,
        corpus.reference(train),
        {path.stem: Ensemble.load(path) for path in networks},
        {path.stem: load_stacker(path.stem, path) for path in stackers},
    )
    random = np.random.default_rng(seed)
    rows = _annotated(corpus, model, valid, _MOST_VALIDATION_PROTEINS, random)
    remote = corpus.evidence(model.reference, rows, train)
    fitted = Blend(["logit"])
    if settings["learned"]:
        # The split leaves no close homologue in train, so validation proteins lend to each other.
        close = corpus.evidence(model.reference, rows, np.append(train, valid))
        bare = random.random(len(rows)) < 0.4
        views = (
            remote.without(bare, random.random(len(rows)) < 0.1),
            remote.without(~bare, random.random(len(rows)) < 0.2),
            close.without(bare, random.random(len(rows)) < 0.15, knowledge=True),
        )
        cases = [case for view in views for case in _cases(corpus, model, rows, view)]
        fitted = Blend.fit(list(cases[0].cells.features), *thinned(cases, _MOST_PAIRS, seed), seed)
        model = replace(model, blend=fitted)
        del cases
    fmax, threshold, smoothing = _best_cut(corpus, model, rows, remote, settings["smoothing"])
    log.info("%s: Fmax %.3f on the valid split, at %.2f.", aspect.upper(), fmax, threshold)
    fitted.save(weights)
    parts = {"networks": list(model.networks), "stackers": list(model.stackers)}
    chosen = {
        "learned": settings["learned"],
        "smoothing": smoothing,
        "threshold": round(threshold, 2),
    }
    write_json(facts, parts | chosen)


def _annotated(
    corpus: Corpus, model: AspectModel, rows: np.ndarray, most: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `most` of the proteins in `rows` that have a label in the model's aspect."""
    rows = rows[corpus.dataset.labels[rows][:, model.terms].sum(axis=1) > 0]
    if len(rows) < 2:
        raise UserError(
            f"Too few held-out proteins have an annotation in {model.aspect.upper()} "
            "to calibrate on. Give more data, or raise split.valid."
        )
    return np.sort(random.permutation(rows)[:most])


def _cases(
    corpus: Corpus, model: AspectModel, rows: np.ndarray, evidence: Evidence
) -> Iterator[Cases]:
    # A hidden term is not known to be false, and a root is never in doubt.
    judged = ~corpus.dataset.hidden[model.terms] & ~model.graph.roots
    for part, chunk in evidence.chunks():
        cells = model.cells(chunk)[1]
        cells = cells[judged[cells.term]]
        yield Cases(cells, cells.values_in(corpus.dataset.labels[rows[part]][:, model.terms]))


def _best_cut(
    corpus: Corpus, model: AspectModel, rows: np.ndarray, evidence: Evidence, weights: list[float]
) -> tuple[float, float, float]:
    """The highest Fmax, with its threshold and the smoothing weight that gives it."""
    parts: dict[float, list[sparse.csr_array]] = {weight: [] for weight in weights}
    for _, chunk in evidence.chunks():
        unsmoothed = model.scores(chunk)
        unsmoothed[corpus.dataset.hidden[model.terms]] = 0
        for weight, blocks in parts.items():
            scores = smooth(unsmoothed.copy(), model.graph, weight)
            model.graph.raise_parents(scores)
            terms, proteins = np.divmod(np.flatnonzero(scores >= 0.05), len(chunk))
            blocks.append(
                sparse.csr_array((scores[terms, proteins], (proteins, terms)), scores.T.shape)
            )
    labels = corpus.dataset.labels[rows][:, model.terms]
    return max((*best_f(model.graph, sparse.vstack(b, "csr"), labels), w) for w, b in parts.items())
