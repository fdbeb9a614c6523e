"""Matching the ids in users' files to an ontology and to the truth, and counting what does not."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from gozero.errors import InputError
from gozero.evaluation.propagation import Rows
from gozero.formats.annotations import read_annotations, read_ia
from gozero.formats.scores import read_scores
from gozero.ontology.graph import incidence
from gozero.ontology.terms import OBSOLETE, UNKNOWN, Ontology


class Matcher:
    """Merged term ids are mapped. Unknown and obsolete ones are ignored, as in cafaeval."""

    def __init__(self, ontology: Ontology):
        self.ontology = ontology
        self._counts: Counter[tuple[Path, str]] = Counter()
        self._examples: dict[tuple[Path, str], str] = {}

    def ignored(self) -> pd.DataFrame:
        """How many `rows` of each `file` were ignored for each `reason`, with an `example`."""
        rows = [
            (printable(path), reason, count, self._examples.get((path, reason), ""))
            for (path, reason), count in self._counts.items()
            if count
        ]
        types = {"file": "string", "reason": "string", "rows": "int64", "example": "string"}
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def annotations(
        self, path: Path, evidence: Collection[str] | None
    ) -> tuple[pa.Array, sparse.csr_array]:
        """The file's proteins, sorted, and their stated labels as proteins × terms."""
        table, left_out = read_annotations(path, evidence)
        self._counts.update({(path, reason): count for reason, count in left_out.items()})
        if table.empty:
            problem = "every row is negated or has another evidence code"
            raise InputError(path, problem, "Check the file and --evidence.")
        ids = pa.array(table["term"].to_numpy(), pa.string())
        terms = self._terms(path, ids.dictionary_encode())
        live = terms >= 0
        if not live.any():
            raise self._no_term_matches(path, ids[0].as_py())
        rows, proteins = pd.factorize(table["protein"][live], sort=True)
        labels = incidence(rows, terms[live], (len(proteins), len(self.ontology)))
        return pa.array(proteins.to_numpy(), pa.string()), labels

    @staticmethod
    def align(
        path: Path, own: pa.Array, labels: sparse.csr_array, proteins: pa.Array
    ) -> sparse.csr_array:
        """The `labels` of a file, whose rows are the proteins `own`, in the rows of `proteins`."""
        rows = pc.index_in(proteins, own).fill_null(-1).to_numpy()
        found = np.flatnonzero(rows >= 0)
        if not len(found):
            raise _no_protein_matches(path, own[0].as_py(), proteins)
        return incidence(found, rows[found], (len(proteins), len(own))) @ labels

    def ia(self, path: Path) -> np.ndarray:
        """Each term's value, or 0. A value under a merged id belongs to a term that is gone."""
        table = read_ia(path)
        terms = self.ontology.ids.get_indexer(table["term"])
        live = terms >= 0
        if not live.any():
            raise self._no_term_matches(path, table["term"][0])
        self._ignore(path, "not a current term", ~live, pa.array(table["term"]))
        ia = np.zeros(len(self.ontology))
        ia[terms[live]] = table["ia"][live]
        return ia

    def predictions(
        self,
        path: Path,
        proteins: pa.Array,
        scored: dict[str, np.ndarray],
        advance: Callable[[int], None],
    ) -> Iterator[tuple[str, Rows]]:
        """Yield each aspect's rows. `scored` lists, by aspect, which of `proteins` have truth."""
        # The last row is for proteins that are not among `proteins`.
        places = {aspect: np.full(len(proteins) + 1, -1, np.int32) for aspect in scored}
        for aspect, kept in scored.items():
            places[aspect][kept] = np.arange(len(kept))
        parts: dict[str, list[Rows]] = {aspect: [] for aspect in scored}
        first, any_protein, any_term = None, False, False
        for batch in read_scores(path):
            first = first or (batch.protein[0].as_py(), batch.term[0].as_py())
            term = self._terms(path, batch.term)
            found = pc.index_in(batch.protein.dictionary, proteins).fill_null(-1)
            protein = found.take(batch.protein.indices).to_numpy()
            any_protein |= bool((protein >= 0).any())
            any_term |= bool((term >= 0).any())
            unused = (term >= 0) & (protein >= 0)
            for aspect, place in places.items():
                span, row = self.ontology.slices[aspect], place[protein]
                used = (term >= span.start) & (term < span.stop) & (row >= 0)
                unused &= ~used
                rows = Rows(row, term - span.start, batch.score)
                parts[aspect].append(rows.where(np.flatnonzero(used & (batch.score > 0))))
            self._ignore(path, "protein without truth", (term >= 0) & (protein < 0), batch.protein)
            self._ignore(path, "protein without truth in that aspect", unused, batch.protein)
            advance(len(term))
        if first is None:
            raise InputError(path, "the file has no predictions", "Check that it is the right one.")
        if not any_protein:
            raise _no_protein_matches(path, first[0], proteins)
        if not any_term:
            raise self._no_term_matches(path, first[1])
        for aspect in scored:
            yield aspect, Rows(*map(np.concatenate, zip(*parts.pop(aspect), strict=True)))

    def _terms(self, path: Path, ids: pa.DictionaryArray) -> np.ndarray:
        terms = self.ontology.resolve(ids.dictionary, replace=False)[ids.indices.to_numpy()]
        self._ignore(path, "unknown term", terms == UNKNOWN, ids)
        self._ignore(path, "obsolete term", terms == OBSOLETE, ids)
        return terms

    def _ignore(self, path: Path, reason: str, rows: np.ndarray, ids: pa.Array) -> None:
        if count := int(np.count_nonzero(rows)):
            self._counts[path, reason] += count
            self._examples.setdefault((path, reason), ids[int(rows.argmax())].as_py())

    def _no_term_matches(self, path: Path, example: str) -> InputError:
        theirs = repr(self.ontology.ids[0]) if len(self.ontology) else "only obsolete terms"
        problem = f"no term is in the ontology: the file has {example!r}, the ontology {theirs}"
        return InputError(path, problem, "Give the ontology that the file was made with.")


def _no_protein_matches(path: Path, example: str, proteins: pa.Array) -> InputError:
    problem = (
        f"no protein is in the truth: the file has {example!r}, the truth {str(proteins[0])!r}"
    )
    return InputError(path, problem, "Use the same kind of id in both.")


def printable(path: Path) -> str:
    """A file's name need not be valid text."""
    return str(path).encode(errors="replace").decode()
