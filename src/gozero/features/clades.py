"""A species' lineage, in the terms of the species that a model was trained on."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from gozero.formats.ragged import to_matrix
from gozero.ontology.graph import incidence
from gozero.ontology.taxa import Taxonomy

# A clade's token also holds the habits of those who annotated its species, which a new species does
# not share. Chosen by leaving training species out.
_TRUST_OF_A_NEW_SPECIES = 0.5


class Clades:
    """One clade for each distinct set of the known species: the run of taxa that hold just those.

    Parents come before children, so that training can cut a lineage short.
    """

    def __init__(self, species: np.ndarray, taxonomy: Taxonomy):
        self._species, self._taxonomy = set(species.tolist()), taxonomy
        self._below: dict[int, list[int]] = {}
        for known in sorted(self._species):
            for taxon in taxonomy.lineage(known):
                self._below.setdefault(taxon, []).append(known)
        clades, distinct = pd.Series(map(tuple, self._below.values()), dtype=object).factorize()
        runs = incidence(np.arange(len(clades)), clades, (len(clades), len(distinct)))
        self._runs = runs.astype(np.float32)

    def are_new(self, taxa: np.ndarray) -> np.ndarray:
        """Which taxa are neither above nor below a known species. 0, for no species, is not new."""
        new = [
            taxon
            for taxon in np.unique(taxa[taxa > 0]).tolist()
            if taxon not in self._below and self._species.isdisjoint(self._taxonomy.lineage(taxon))
        ]
        return np.isin(taxa, new)

    def weights(self, taxa: np.ndarray) -> sparse.csr_array:
        """Taxa × clades: 1 for each clade of a taxon, unless it is new.

        A new one has each as far as it shares the clade's run, and with less trust.
        """
        distinct, which = np.unique(taxa, return_inverse=True)
        lineages = [self._taxonomy.lineage(taxon) for taxon in distinct]
        lists, on_runs = pa.array(lineages, pa.list_(pa.int64())), pa.array(self._below, pa.int64())
        weights = to_matrix(lists, on_runs) @ self._runs
        new = np.repeat(self.are_new(distinct), np.diff(weights.indptr))
        shares = weights.data / self._runs.sum(axis=0)[weights.indices]
        weights.data[:] = np.where(new, _TRUST_OF_A_NEW_SPECIES * shares, 1)
        weights.sort_indices()
        return weights[which]
