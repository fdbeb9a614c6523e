"""Check `gozero evaluate` against cafaeval, and time it beside cafaeval-protea.

    python -m venv SCRATCH/protea && SCRATCH/protea/bin/pip install cafaeval-protea pyarrow
    python benchmarks/evaluate.py DATA SCRATCH --protea SCRATCH/protea/bin/python

DATA holds benchmark/. The fork has cafaeval's import name, and so needs its own environment.
"""

import argparse
import itertools
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from common import timed
from scipy import sparse

from gozero.evaluation.settings import NORMALIZATIONS, PROPAGATIONS
from gozero.formats.swissprot import read_entries
from gozero.formats.text import read_document
from gozero.ontology.graph import incidence
from gozero.ontology.terms import Ontology

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from evaluation.oracle import largest_gap

SIZES = {"1.5M": 1_500_000, "15M": 15_000_000}


def read_labels(benchmark: Path, ontology: Ontology) -> tuple[np.ndarray, sparse.csr_array]:
    entries = pa.Table.from_batches(read_entries(benchmark / "swissprot.dat.gz"))
    stated = entries["go"].combine_chunks()
    terms = ontology.resolve(stated.flatten().field("term"))
    rows, live = stated.value_parent_indices().to_numpy(), terms >= 0
    labels = incidence(rows[live], terms[live], (len(entries), len(ontology)))
    return entries["accession"].to_numpy(), labels


def simulate(test: sparse.csr_array, train: sparse.csr_array, ontology: Ontology, rows: int):
    """Yield (protein, terms, scores), as a predictor of middling skill might give them.

    A protein's scores blend the terms' frequencies, the labels of a few training proteins and some
    of its own. Noise leaves them out of order along the graph, so propagation has work to do.
    """
    generator = np.random.default_rng(0)
    frequency = train.mean(axis=0) + 1e-5
    each = round(rows / test.shape[0])
    for protein in range(test.shape[0]):
        own = test[[protein]].indices
        recalled = ontology.graph.ancestors[own[generator.random(len(own)) < 0.15]].indices
        scores = frequency * 0.5 + 0.1 * train[generator.integers(train.shape[0], size=4)].sum(0)
        scores[recalled] += generator.uniform(0, 0.5)
        scores *= generator.lognormal(0, 0.4, len(scores))
        terms = np.argpartition(-scores, each)[:each]
        terms = terms[np.argsort(-scores[terms])]
        yield protein, terms, (scores[terms] ** 0.8).round(3).clip(0.001, 1)


def write_rows(path: Path, *columns: np.ndarray | pa.Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    pyarrow.csv.write_csv(pa.table(list(columns), list("abc")[: len(columns)]), path, options)


def prepare(benchmark: Path, scratch: Path, sample: int) -> None:
    """Write the ontology, weights, truth and predictions as plain files that every scorer reads."""
    for name in ("go.obo", "ia.tsv"):
        (scratch / name).write_text(read_document(benchmark / f"{name}.gz"), encoding="utf-8")
    ontology = Ontology.from_obo(scratch / "go.obo")
    accessions, labels = read_labels(benchmark, ontology)
    splits = pd.read_csv(benchmark / "split.tsv.gz", sep="\t", index_col=0)["split"]
    test, train = (np.flatnonzero(splits[accessions] == name) for name in ("test", "train"))
    ids, names = pa.array(ontology.ids.tolist()), pa.array(accessions[test])
    for name, count in (("truth", len(test)), ("sample-truth", sample)):
        proteins, terms = labels[test[:count]].nonzero()
        write_rows(scratch / f"{name}.tsv", names.take(proteins), ids.take(terms))
    closed = ontology.graph.close(labels)
    for size, rows in SIZES.items():
        _, terms, scores = zip(*simulate(closed[test], closed[train], ontology, rows), strict=True)
        proteins = np.repeat(np.arange(len(test)), len(terms[0]))
        columns = names.take(proteins), ids.take(np.concatenate(terms)), np.concatenate(scores)
        write_rows(scratch / size / "method.tsv", *columns)
        if size == "1.5M":
            write_rows(
                scratch / "sample/method.tsv", *(c[: sample * len(terms[0])] for c in columns)
            )


def check_agreement(scratch: Path) -> None:
    print("| propagation | normalisation | largest gap to cafaeval |\n|---|---|---|")
    files = [scratch / name for name in ("go.obo", "sample", "sample-truth.tsv", "ia.tsv")]
    for propagation, normalization in itertools.product(PROPAGATIONS, NORMALIZATIONS):
        gap = largest_gap(*files, propagation=propagation, normalization=normalization)
        print(f"| {propagation} | {normalization} | {gap:.1e} |", flush=True)


def time_scorers(scratch: Path, protea: Path | None, repeats: int) -> None:
    ours = [sys.executable, "-m", "gozero", "evaluate", "--ia", "ia.tsv", "-o", "out", "go.obo"]
    commands = {
        "gozero, 1.5M rows": [*ours, "1.5M", "truth.tsv"],
        "gozero, 1.5M rows, step 0.001": [*ours, "1.5M", "truth.tsv", "--step", "0.001"],
        "gozero, 15M rows": [*ours, "15M", "truth.tsv"],
    }
    if protea:
        theirs = [str(protea.absolute()), "-m", "cafaeval", "go.obo", "1.5M", "truth.tsv"]
        options = ["-ia", "ia.tsv", "-no_orphans", "-threads", "2", "-out_dir", "out-protea"]
        commands["cafaeval-protea, 1.5M rows"] = [*theirs, *options]
    # Taking turns spreads any other load on the machine over all of them.
    runs = [
        [timed(*command, log=scratch / "last.log", cwd=scratch) for command in commands.values()]
        for _ in range(repeats)
    ]
    medians = np.median(runs, axis=0)
    print(
        "\n| median | wall s | CPU s | peak MB | wall, against the first |\n|---|---|---|---|---|"
    )
    for name, (wall, memory, cpu) in zip(commands, medians, strict=True):
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {memory:.0f} | {wall / medians[0, 0]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--protea", type=Path, help="the Python that has cafaeval-protea")
    parser.add_argument("--sample", type=int, default=200, help="proteins for the agreement check")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=("agreement", "timing"))
    arguments = parser.parse_args()
    scratch = arguments.scratch
    scratch.mkdir(parents=True, exist_ok=True)
    # A child's peak memory starts from its parent's, so the heavy work has a process of its own.
    with ProcessPoolExecutor(1) as pool:
        if not (scratch / "15M/method.tsv").exists():
            pool.submit(prepare, arguments.data / "benchmark", scratch, arguments.sample).result()
        if arguments.only != "timing":
            pool.submit(check_agreement, scratch).result()
    if arguments.only != "agreement":
        time_scorers(scratch, arguments.protea, arguments.repeats)


if __name__ == "__main__":
    main()
