"""The workflow's step that fits the blend and chooses the threshold."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from gozero.evaluation.curves import best_f
from gozero.features.corpus import Corpus
from gozero.features.reference import Evidence
from gozero.files import write_json
from gozero.models.aspect import AspectModel, smooth
from gozero.models.blend import Blend
from gozero.models.cpu import tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.held_out import annotated_sample, held_out_cases
from gozero.models.stackers import Cases, load_stacker, thinned

log = logging.getLogger(__name__)

# Enough to fit the blend well. More would only cost time and memory.
_MOST_VALIDATION_PROTEINS = 8192
_MOST_PAIRS = 2_000_000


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
    rows = annotated_sample(corpus, model, valid, _MOST_VALIDATION_PROTEINS, random)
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
        cases = [case for view in views for case in held_out_cases(corpus, model, rows, view)]
        fitted = _fit(cases, _best_features(cases, list(model.stackers), seed), seed)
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


def _fit(cases: list[Cases], names: list[str], seed: int) -> Blend:
    return Blend.fit(names, *thinned(cases, names, _MOST_PAIRS, seed), seed)


def _best_features(cases: list[Cases], stackers: list[str], seed: int) -> list[str]:
    """What the blend reads. Stackers have weighed the evidence on far more proteins already, so
    each choice is fitted on half of the validation proteins and judged on the others."""
    everything = list(cases[0].cells.features)
    if not stackers:
        return everything
    alone = ["stacked", *stackers] if len(stackers) > 1 else stackers
    choices = [everything, *([name, "training_proteins", "unseen"] for name in alone)]
    even, odd = (
        [Cases(c[c.protein % 2 == rest], true[c.protein % 2 == rest]) for c, true in cases]
        for rest in (0, 1)
    )

    def loss(names: list[str]) -> float:
        fitted = _fit(even, names, seed)
        errors = (np.where(true, -1, 1) * fitted.logits(cells) for cells, true in odd)
        total = float(sum(np.logaddexp(0, error).sum() for error in errors))
        log.info("Blend of %s: loss %.0f", "everything" if names is everything else names[0], total)
        return total

    return min(choices, key=loss)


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
