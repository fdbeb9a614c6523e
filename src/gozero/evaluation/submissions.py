"""Scoring anyone's prediction files: the library behind `gozero evaluate`."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from gozero.dataset.labels import closure
from gozero.errors import InputError
from gozero.evaluation.matching import Matcher, printable
from gozero.evaluation.propagation import propagate
from gozero.evaluation.scoring import Scoreboard
from gozero.evaluation.settings import Settings
from gozero.evaluation.tables import Tables, joined
from gozero.evaluation.truth import Truth
from gozero.ontology.graph import Graph
from gozero.ontology.information import information_accretion
from gozero.ontology.terms import Ontology


class Inputs(NamedTuple):
    """`evidence` limits the rows that are read from any GAF among the files."""

    ontology: Path
    methods: dict[str, Path]
    truth: Path
    ia: Path | None = None
    ia_from: Path | None = None
    known: Path | None = None
    evidence: Collection[str] | None = None


def find_methods(path: Path, output: Path) -> dict[str, Path]:
    """Each prediction file by its method's name: its path inside `path`, less its extension."""
    if not path.is_dir():
        files = {Path(path.name): path}
    else:
        files = {
            file.relative_to(path): file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and file.resolve().parent != output.resolve()
        }
    if not files:
        remedy = "Put a file for each method in it, and send the output elsewhere."
        raise InputError(path, "the folder has no prediction file", remedy)
    full = {printable(name): file for name, file in files.items()}
    short = {
        name: re.sub(r"(\.[a-zA-Z]+)?(\.(gz|bz2|xz|zst))?$", "", name, count=1) for name in full
    }
    uses = Counter([*short.values(), *(name for name in full if name != short[name])])
    return {short[name] if uses[short[name]] == 1 else name: file for name, file in full.items()}


def score_files(
    inputs: Inputs, settings: Settings, progress: Callable[[int, int | None], None]
) -> tuple[Tables, str]:
    """The tables that docs/evaluate.md describes, and the ontology's release."""
    ontology = Ontology.from_obo(inputs.ontology)
    matcher = Matcher(ontology)
    graphs = {aspect: ontology.branch(aspect) for aspect in ontology.slices}

    def read_closed(path: Path) -> tuple[pa.Array, sparse.csr_array]:
        proteins, stated = matcher.annotations(path, inputs.evidence)
        return proteins, stated @ ancestors

    ancestors = closure(ontology, "published" if settings.all_relations else "sound")
    proteins, labels = read_closed(inputs.truth)
    known = None
    if inputs.known:
        known = matcher.align(inputs.known, *read_closed(inputs.known), proteins)
    ia = matcher.ia(inputs.ia) if inputs.ia else None
    extras = {}
    if inputs.ia_from:
        corpus = ontology.graph.close(matcher.annotations(inputs.ia_from, inputs.evidence)[1])
        ia = information_accretion(corpus, ontology.graph)
        extras["ia"] = pd.DataFrame({"term": ontology.ids, "ia": ia})
    boards = _scoreboards(ontology, graphs, labels, known, ia, settings)
    if not boards:
        problem = "every annotation of the truth was known earlier"
        raise InputError(inputs.truth, problem, "Give an older file as --known.")

    rows_read = 0

    def advance(rows: int) -> None:
        nonlocal rows_read
        rows_read += rows
        progress(rows_read, None)

    scored = {aspect: board.truth.kept for aspect, board in boards.items()}
    for method, path in inputs.methods.items():
        for aspect, rows in matcher.predictions(path, proteins, scored, advance):
            scores = propagate(rows, len(scored[aspect]), graphs[aspect], settings)
            boards[aspect].add_sparse(method, scores)
    tables = joined(board.tables(aspect=aspect) for aspect, board in boards.items())
    tables["proteins"]["protein"] = proteins.take(
        tables["proteins"]["protein"].to_numpy()
    ).to_pandas()
    return tables | extras | {"ignored": matcher.ignored()}, ontology.release


def challenge_scores(tables: Tables, by_knowledge: bool) -> pd.Series:
    """Each method's mean weighted Fmax over aspects (CAFA5), and knowledge groups too (CAFA6)."""
    table = tables["subgroups" if by_knowledge else "metrics"]
    return table[table["metric"] == "wfmax"].groupby("method", sort=False)["value"].mean()


def _scoreboards(
    ontology: Ontology,
    graphs: dict[str, Graph],
    labels: sparse.csr_array,
    known: sparse.csr_array | None,
    ia: np.ndarray | None,
    settings: Settings,
) -> dict[str, Scoreboard]:
    """One for each aspect that has truth."""
    boards = {}
    for aspect, span in ontology.slices.items():
        terms = pd.DataFrame({"term": ontology.ids[span], "name": ontology.names[span]})
        own_ia, own_known = (
            None if ia is None else ia[span],
            None if known is None else known[:, span],
        )
        if own_ia is not None:
            terms["ia"] = own_ia
        truth = Truth(graphs[aspect], labels[:, span], own_ia, own_known, settings.roots)
        if len(truth):
            groups = {} if known is None else knowledge_groups(known[truth.kept], span)
            boards[aspect] = Scoreboard(truth, terms, settings, groups)
    return boards


def knowledge_groups(known: sparse.csr_array, aspect: slice) -> dict[str, np.ndarray]:
    anywhere, here = (np.diff(labels.indptr) > 0 for labels in (known, known[:, aspect]))
    return {
        "knowledge: no": ~anywhere,
        "knowledge: limited": anywhere & ~here,
        "knowledge: partial": here,
    }
