"""Scoring a saved model on held-out proteins, beside its own parts and the baselines."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.evaluation.run import evaluate_aspect
from gozero.evaluation.submissions import knowledge_groups
from gozero.evaluation.tables import Tables, write_tables
from gozero.features.corpus import Corpus, read_hits
from gozero.features.homology import Hits, diamond_score
from gozero.features.reference import Evidence
from gozero.files import atomic_folder
from gozero.formats import parquet
from gozero.models.aspect import AspectModel, average_with_homology, probabilities
from gozero.models.blend import overwrite
from gozero.models.cpu import tune_cpu
from gozero.models.ensemble import Ensemble
from gozero.models.model import Model

Method = Callable[[Evidence], np.ndarray]

_IDENTITY_BANDS = {"no hit": -1, "<30%": 0, "30–40%": 30, "40–50%": 40, "50–70%": 50}
_IDENTITY_BANDS |= {"70–90%": 70, "90–100%": 90}
_FEWEST_PROTEINS_OF_A_SPECIES = 20
_MOST_SPECIES = 20


def score(
    *,
    aspect: str,
    model: Path,
    dataset: Path,
    ia: Path,
    embeddings: Path | None = None,
    valid_hits: list[Path],
    test_hits: list[Path],
    baseline_hits: list[Path],
    mlp: Path | None = None,
    baselines: bool,
    seed: int,
    threads: int,
    output: Path,
) -> None:
    """Write one aspect's tables. Without `baselines`, only the model is scored, on test."""
    tune_cpu(threads)
    saved = Model.load(model, (aspect,))
    own = saved.aspects[aspect]
    corpus = Corpus.load(
        dataset, model / "ontology.parquet", model / "taxonomy.parquet", [], embeddings
    )
    data, train = corpus.dataset, corpus.dataset.rows("train")
    truth = data.truth(saved.ontology)
    weights = parquet.read_frame(ia)["ia"].to_numpy()[own.terms]

    def evaluate(split: str, hits: list[Path], nearest: list[Path], complete: bool) -> Tables:
        by_time = data.by_time and split == "test"
        wanted = (data.added(saved.ontology) if by_time else truth)[:, own.terms]
        rows = data.scored(split)
        rows = rows[wanted[rows].sum(axis=1) > 0]
        if not len(rows):
            return {}
        evidence = replace(corpus, hits=read_hits(hits)).evidence(saved.reference, rows, train)
        # DiamondScore gets the paper's search, whatever the model's own is.
        searched = replace(evidence, hits=Hits.among(read_hits(nearest), rows, train))
        shipped: Method = partial(saved.scores, aspect)
        methods = {"gozero": (shipped, evidence)}
        if complete:
            methods |= _other_methods(saved, own, evidence, searched, mlp)
        proteins = _groups(data.proteins["accession"].take(rows).to_pylist(), searched)
        labels = truth[rows][:, own.terms]
        if by_time:
            proteins["knowledge"] = _knowledge(truth[rows], own.terms)
        return evaluate_aspect(
            aspect=aspect,
            split=split,
            graph=own.graph,
            term_ids=saved.ontology.ids[own.terms],
            term_names=saved.ontology.names[own.terms],
            labels=labels + wanted[rows],
            known=labels if by_time else None,
            ia=weights,
            proteins=proteins,
            training_counts=own.counts,
            withheld=data.withheld[own.terms],
            methods=((name, _in_chunks(*method)) for name, method in methods.items()),
            seed=seed,
        )

    tables = [evaluate("test", test_hits, baseline_hits, baselines)]
    if baselines:
        tables.append(evaluate("valid", valid_hits, valid_hits, False))
    with atomic_folder(output) as draft:
        write_tables(tables, draft)


def _in_chunks(method: Method, evidence: Evidence) -> Iterator[np.ndarray]:
    return (method(chunk) for _, chunk in evidence.chunks())


def _other_methods(
    saved: Model, own: AspectModel, evidence: Evidence, searched: Evidence, mlp: Path | None
) -> dict[str, tuple[Method, Evidence]]:
    shipped = partial(saved.scores, own.aspect)
    labels = saved.reference.labels_by_aspect[own.aspect]

    def propagated(logit: np.ndarray) -> np.ndarray:
        logit[own.graph.roots] = -30
        own.graph.raise_parents(scores := probabilities(logit))
        return scores

    def network(part: Ensemble, chunk: Evidence) -> np.ndarray:
        return propagated(part.logits(chunk.inputs, own.graph))

    def averaged(part: Ensemble, chunk: Evidence) -> np.ndarray:
        return average_with_homology(network(part, chunk), chunk, own.aspect)

    def stacked(name: str, chunk: Evidence) -> np.ndarray:
        logit, cells = replace(own, stackers={name: own.stackers[name]}).cells(chunk)
        overwrite(logit, cells, cells.features[name])
        return propagated(logit)

    def frequency(chunk: Evidence) -> np.ndarray:
        shares = (own.counts / own.counts.max()).astype(np.float32)
        return np.repeat(shares[:, None], len(chunk), axis=1)

    def parent_floor(chunk: Evidence) -> np.ndarray:
        """An untrained term takes the lowest score among its nearest trained ancestors."""
        scores, untrained = shipped(chunk), own.counts == 0
        scores[untrained] = 1
        own.graph.lower_children(scores, untrained)
        return scores

    def homology(chunk: Evidence) -> np.ndarray:
        return diamond_score(chunk.hits, labels).T.toarray(order="C")

    has_hits = bool(len(searched.hits.table))
    networks = own.networks | ({"mlp": Ensemble.load(mlp)} if mlp else {})
    methods: dict[str, tuple[Method, Evidence]] = {}
    for name, part in networks.items():
        methods[name] = (partial(network, part), evidence)
        if has_hits and name in ("network", "mlp"):
            methods[f"{name}+diamondscore"] = (partial(averaged, part), searched)
    methods |= {name: (partial(stacked, name), evidence) for name in own.stackers}
    if has_hits:
        methods["diamondscore"] = (homology, searched)
    if evidence.prior_terms.nnz or evidence.inputs.words.nnz:
        methods["gozero_no_prior"] = (shipped, evidence.without(knowledge=True))
    return methods | {
        "frequency": (frequency, evidence),
        "parent_floor": (parent_floor, evidence),
        "gozero_fasta_only": (shipped, evidence.without(domains=True)),
        "gozero_no_species": (shipped, evidence.without(species=True)),
    }


def _knowledge(known: sparse.csr_array, aspect: slice) -> pd.Categorical:
    groups = knowledge_groups(known, aspect)
    names = [name.removeprefix("knowledge: ") for name in groups]
    return pd.Categorical.from_codes(np.argmax(list(groups.values()), axis=0), names)


def _groups(accessions: list[str], evidence: Evidence) -> pd.DataFrame:
    """Each protein's species, if a common one, and its identity to the nearest training protein."""
    taxa = pd.Series(evidence.taxa)
    common = taxa.value_counts().head(_MOST_SPECIES)
    common = common.index[common >= _FEWEST_PROTEINS_OF_A_SPECIES]
    band = np.digitize(evidence.hits.top("identity", -1), list(_IDENTITY_BANDS.values())) - 1
    return pd.DataFrame(
        {
            "protein": accessions,
            "species": pd.Categorical.from_codes(common.get_indexer(taxa), common),
            "identity": pd.Categorical.from_codes(band, list(_IDENTITY_BANDS)),
        }
    )
