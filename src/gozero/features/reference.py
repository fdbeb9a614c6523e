"""The annotated proteins that a model stands on, and what they tell about other proteins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from gozero.dataset.labels import term_counts
from gozero.features.clades import Clades
from gozero.features.homology import Hits
from gozero.features.inputs import Inputs, scale_rows, unit_rows
from gozero.features.lookalikes import Lookalikes
from gozero.features.sequence import sequence_features
from gozero.formats.ragged import to_matrix
from gozero.ontology.taxa import Taxonomy
from gozero.ontology.terms import Ontology

COLUMNS = ["accession", "taxon", "sequence", "interpro"]
# Lists of non-experimental GO terms and of words from papers, which a dataset may also have.
KNOWLEDGE = ["prior_terms", "words"]
# Rarer terms and words, and fainter shares, cost more time than they tell.
_FEWEST_PROTEINS_OF_A_TERM = 30
_FEWEST_PROTEINS_OF_A_WORD = 5
_SMALLEST_SHARE = 0.1
# For fewer, it is quicker not to work out every entry's shares.
_FEW_ENTRIES = 100
PROTEINS_AT_ONCE = 512

Mask = np.ndarray | bool
LookalikesByAspect = Callable[[str], Lookalikes]


@dataclass(frozen=True)
class Evidence:
    """All that is known of some proteins. `hits` are among the proteins of `lenders`.

    `selves` is each protein's own row among the lenders, or -1. `lookalikes` needs embeddings.
    """

    inputs: Inputs
    taxa: np.ndarray
    prior_terms: sparse.csr_array
    hits: Hits
    lenders: "Reference"
    lookalikes: LookalikesByAspect | None
    selves: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, rows: np.ndarray) -> "Evidence":
        """`rows` must be ascending."""
        by_protein = ("inputs", "taxa", "prior_terms", "hits", "selves")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_protein})

    def chunks(self, size: int = PROTEINS_AT_ONCE) -> Iterator[tuple[np.ndarray, "Evidence"]]:
        """Parts small enough to be scored against every term at once, with their rows."""
        for start in range(0, len(self), size):
            rows = np.arange(start, min(start + size, len(self)))
            yield rows, self[rows]

    def without(
        self, domains: Mask = False, species: Mask = False, knowledge: Mask = False
    ) -> "Evidence":
        """As if the marked proteins came without these."""
        scanned, placed, informed = (
            ~np.broadcast_to(m, len(self)) for m in (domains, species, knowledge)
        )
        # A protein that comes as a bare sequence has no prior knowledge either.
        informed = informed & scanned
        kept = {"domains": scanned, "lineage": placed} | dict.fromkeys(KNOWLEDGE, informed)
        blocks = {name: scale_rows(getattr(self.inputs, name), rows) for name, rows in kept.items()}
        return replace(
            self,
            inputs=replace(self.inputs, **blocks),
            taxa=self.taxa * placed,
            prior_terms=scale_rows(self.prior_terms, informed),
        )


@dataclass(frozen=True)
class Reference:
    """A model's homology database, from which its vocabularies follow.

    `proteins` has the `COLUMNS`. `labels` is closed and boolean, proteins × terms.
    """

    proteins: pa.Table
    labels: sparse.csr_array
    ontology: Ontology
    taxonomy: Taxonomy
    embeddings: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.proteins)

    @cached_property
    def entries(self) -> pa.Array:
        """The InterPro entries that the model knows."""
        return pc.unique(pc.list_flatten(self.proteins["interpro"])).sort()

    @cached_property
    def domains(self) -> sparse.csr_array:
        return to_matrix(self.proteins["interpro"], self.entries)

    @cached_property
    def taxa(self) -> np.ndarray:
        return self.proteins["taxon"].to_numpy()

    @cached_property
    def term_counts(self) -> np.ndarray:
        return term_counts(self.labels)

    @cached_property
    def labels_by_aspect(self) -> dict[str, sparse.csr_array]:
        return {aspect: self.labels[:, terms] for aspect, terms in self.ontology.slices.items()}

    @cached_property
    def _term_shares(self) -> dict[str, sparse.csr_array]:
        return {}

    def term_shares(self, aspect: str, entries: np.ndarray) -> sparse.csr_array:
        """`entries` × the aspect's terms: the share of an entry's proteins that have each term."""
        labels = self.labels_by_aspect[aspect]

        def shares(domains: sparse.csr_array) -> sparse.csr_array:
            carriers = scale_rows(domains, np.diff(labels.indptr) > 0).T.tocsr()
            # One more than there are, so that a single protein is not a certainty.
            return _pruned(scale_rows(carriers, 1 / (np.diff(carriers.indptr) + 1)) @ labels)

        if aspect not in self._term_shares:
            if len(entries) < _FEW_ENTRIES:
                return shares(self.domains[:, entries])
            self._term_shares[aspect] = shares(self.domains)
        return self._term_shares[aspect][entries]

    @cached_property
    def _common(self) -> np.ndarray:
        return np.flatnonzero(self.term_counts >= _FEWEST_PROTEINS_OF_A_TERM)

    @property
    def _common_prior(self) -> np.ndarray:
        return self._common if "prior_terms" in self.proteins.schema.names else self._common[:0]

    @cached_property
    def _common_labels(self) -> sparse.csr_array:
        return self.labels[:, self._common]

    @cached_property
    def clades(self) -> Clades:
        return Clades(self.taxa, self.taxonomy)

    @cached_property
    def _word_weights(self) -> pd.Series:
        """Inverse document frequency, by word."""
        words = pc.list_flatten(_lists(self.proteins, "words")).to_pandas()
        counts = words.value_counts().sort_index()
        return np.log(len(self) / counts[counts >= _FEWEST_PROTEINS_OF_A_WORD])

    @cached_property
    def _lookalikes(self) -> LookalikesByAspect | None:
        return self._lookalikes_with(self.domains)

    def _lookalikes_with(self, domains: sparse.csr_array) -> LookalikesByAspect | None:
        """Built on first use, since training needs none."""
        if self.embeddings is None:
            return None
        of_all = cache(partial(Lookalikes.build, self.embeddings, domains, self.taxa))

        @cache
        def of_aspect(aspect: str) -> Lookalikes:
            return of_all().among(np.flatnonzero(np.diff(self.labels_by_aspect[aspect].indptr)))

        return of_aspect

    def evidence(
        self,
        queries: pa.Table,
        hits: Hits,
        embeddings: np.ndarray | None = None,
        lenders: "Reference | None" = None,
    ) -> Evidence:
        """For a table of `taxon`, `sequence` and `interpro`, with its hits among `lenders`, which
        are this reference's own proteins unless given."""
        if lenders:
            domains = to_matrix(lenders.proteins["interpro"], self.entries)
            labels, lookalikes = lenders.labels[:, self._common], lenders._lookalikes_with(domains)
        else:
            domains, labels, lookalikes = self.domains, self._common_labels, self._lookalikes
        # A lone weak hit holds all of its query's bit score, but should not be trusted so far.
        bits = hits.best("bits")
        shares = scale_rows(hits.shares(power=2), bits / (bits + 30))
        taxa = queries["taxon"].to_numpy()
        prior_terms, words = self._knowledge(queries)
        inputs = Inputs(
            domains=to_matrix(queries["interpro"], self.entries).astype(np.float32),
            borrowed_domains=_pruned(shares @ domains),
            borrowed_terms=_pruned(shares @ labels),
            lineage=self.clades.weights(taxa),
            prior_terms=unit_rows(prior_terms[:, self._common_prior]),
            words=words,
            numbers=sequence_features(queries["sequence"].to_pylist()),
            embeddings=np.empty((len(queries), 0)) if embeddings is None else embeddings,
        )
        strangers = np.full(len(queries), -1)
        return Evidence(inputs, taxa, prior_terms, hits, lenders or self, lookalikes, strangers)

    def _knowledge(self, queries: pa.Table) -> tuple[sparse.csr_array, sparse.csr_array]:
        prior_terms = to_matrix(_lists(queries, "prior_terms"), self.ontology.live["id"])
        if prior_terms.nnz:
            prior_terms = self.ontology.graph.close(prior_terms)
        weights = self._word_weights
        words = to_matrix(_lists(queries, "words"), pa.array(weights.index, pa.string()))
        return prior_terms, unit_rows(words @ sparse.diags_array(weights.to_numpy(np.float32)))


def _lists(table: pa.Table, name: str) -> pa.Array | pa.ChunkedArray:
    return (
        table[name] if name in table.schema.names else pa.nulls(len(table), pa.list_(pa.string()))
    )


def _pruned(shares: sparse.csr_array) -> sparse.csr_array:
    shares.data[shares.data < _SMALLEST_SHARE] = 0
    shares.eliminate_zeros()
    shares.sort_indices()
    return shares
