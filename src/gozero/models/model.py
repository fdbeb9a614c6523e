"""A saved model, loaded: all that scoring a protein needs."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gozero.features.reference import Evidence, Reference
from gozero.formats import parquet
from gozero.formats.embeddings import read_vectors
from gozero.formats.ragged import to_matrix
from gozero.models.aspect import AspectModel
from gozero.ontology.taxa import Taxonomy, TaxonRules
from gozero.ontology.terms import ASPECTS, Ontology


@dataclass(frozen=True)
class Model:
    reference: Reference
    rules: TaxonRules
    aspects: dict[str, AspectModel]
    _forbidden: dict[int, np.ndarray] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path, aspects: tuple[str, ...] = tuple(ASPECTS)) -> "Model":
        ontology = Ontology.load(folder / "ontology.parquet")
        taxonomy = Taxonomy(parquet.read_table(folder / "taxonomy.parquet"))
        proteins = parquet.read_table(folder / "reference.parquet")
        labels = to_matrix(proteins["labels"], ontology.live["id"])
        vectors = None
        if (embeddings := folder / "embeddings.parquet").exists():
            vectors = read_vectors(embeddings, np.arange(len(proteins)))
        reference = Reference(proteins.drop_columns("labels"), labels, ontology, taxonomy, vectors)
        return cls(
            reference,
            TaxonRules.build(
                parquet.read_table(folder / "constraints.parquet"), ontology, taxonomy
            ),
            {aspect: AspectModel.load(folder / aspect, aspect, reference) for aspect in aspects},
        )

    @property
    def ontology(self) -> Ontology:
        return self.reference.ontology

    def scores(self, aspect: str, evidence: Evidence) -> np.ndarray:
        """Terms × proteins. No child is above a parent, and what a species cannot have is zero."""
        model = self.aspects[aspect]
        scores = model.scores(evidence)
        distinct, which = np.unique(evidence.taxa, return_inverse=True)
        allowed = ~np.column_stack([self._forbidden_in(taxon)[model.terms] for taxon in distinct])
        limited = np.flatnonzero(~allowed.all(axis=1))
        scores[limited] *= allowed[limited][:, which]
        model.graph.raise_parents(scores)
        return scores

    def _forbidden_in(self, taxon: int) -> np.ndarray:
        if taxon not in self._forbidden:
            self._forbidden[taxon] = self.rules.forbidden(taxon)
        return self._forbidden[taxon]
