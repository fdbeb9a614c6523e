"""Seeded random ontologies, labels and scores."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.evaluation.run import evaluate_aspect
from gozero.ontology.graph import Graph, incidence


class DenseCase(NamedTuple):
    graph: Graph
    labels: np.ndarray
    scores: dict[str, np.ndarray]
    ia: np.ndarray
    counts: np.ndarray
    withheld: np.ndarray
    proteins: pd.DataFrame


def random_graph(generator, size):
    children = np.repeat(np.arange(1, size), generator.integers(1, 3, size - 1))
    return Graph(incidence(children, generator.integers(children), (size, size)))


def dense_case(seed, proteins=90, terms=40):
    generator = np.random.default_rng(seed)
    graph = random_graph(generator, terms)
    stated = generator.random((proteins, terms)) < 0.04
    stated[np.arange(proteins), generator.integers(1, terms, size=proteins)] = True
    labels = graph.close(sparse.csr_array(stated)).toarray()
    noise = generator.random((2, proteins, terms))
    good = 0.3 * labels + 0.7 * noise[0] ** 2
    scores = {"good": good, "tied": good.round(1), "tiny": good * 1e-30, "noise": noise[1]}
    scores = {method: values.astype(np.float32) for method, values in scores.items()}
    for values in scores.values():
        graph.raise_parents(values.T)
    groups = {
        "protein": [f"P{number}" for number in range(proteins)],
        "species": generator.choice(["human", "mouse", None], proteins),
        "identity": generator.choice(["no hit", "30–50%"], proteins),
    }
    return DenseCase(
        graph,
        labels,
        scores,
        ia=generator.choice([0, 0.3, 1.7, 6.1], terms) * ~graph.roots,
        counts=generator.choice([0, 1, 20, 2000], terms),
        withheld=np.arange(terms) % 7 == 3,
        proteins=pd.DataFrame(groups),
    )


def evaluate_dense(case, width=32, aspect="mf", split="test", **options):
    def chunks(scores):
        return (scores[start : start + width].T.copy() for start in range(0, len(scores), width))

    return evaluate_aspect(
        aspect=aspect,
        split=split,
        graph=case.graph,
        term_ids=[f"X:{term}" for term in range(case.graph.size)],
        term_names=[f"term {term}" for term in range(case.graph.size)],
        labels=sparse.csr_array(case.labels),
        ia=case.ia,
        proteins=case.proteins,
        training_counts=case.counts,
        withheld=case.withheld,
        methods=((method, chunks(scores)) for method, scores in case.scores.items()),
        **options,
    )


def write_random_files(generator, folder, proteins=25, terms=30):
    """An ontology, a folder of predictions, truth and weights, with every kind of row to ignore."""
    stanzas, ids = ["[Term]\nid: A:old\nname: old\nnamespace: a\nis_obsolete: true\n"], []
    for namespace in "ab":
        graph, prefix = random_graph(generator, terms), namespace.upper()
        for term in range(terms):
            kinds = ("is_a:", "relationship: part_of")
            links = [
                f"{generator.choice(kinds)} {prefix}:{p}" for p in graph.parents[[term]].indices
            ]
            links += [f"relationship: regulates {prefix}:{generator.integers(terms)}"]
            head = (
                f"id: {prefix}:{term}\nname: n\nnamespace: {namespace}\nalt_id: {prefix}:9{term:03}"
            )
            stanzas.append("\n".join(["[Term]", head, *links, ""]))
            ids.append(f"{prefix}:{term}")
    usable = [*ids, "A:9007", "B:9012", "A:old", "A:unknown"]

    def rows(count, among):
        owners = generator.integers(among, size=count)
        return [f"P{p}\t{t}" for p, t in zip(owners, generator.choice(usable, count), strict=True)]

    def scored(digits):
        return [
            f"{row}\t{generator.random():.{digits}f}" for row in rows(12 * proteins, proteins + 3)
        ]

    (folder / "methods").mkdir(parents=True)
    for name, lines in {
        "ontology.obo": stanzas,
        "methods/coarse.tsv": scored(1),
        "methods/hundredths.tsv": scored(2),
        "truth.tsv": rows(3 * proteins, proteins),
        "ia.tsv": [f"{term}\t{generator.choice([0, 0.2, 1.3, 7.7])}" for term in ids[:-2]],
    }.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return [folder / name for name in ("ontology.obo", "methods", "truth.tsv", "ia.tsv")]
