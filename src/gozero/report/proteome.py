"""The page of an annotated proteome: coverage, a summary by GO slim, and every protein's terms.

Rows reach the page as deflated columns of integers, a few bytes a row, which static/proteome.js
unpacks into typed arrays.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gozero.formats.columns import Column, encoded, run_starts
from gozero.ontology.terms import ASPECTS, Ontology
from gozero.report.page import write_page

_SLIM = "goslim_generic"
_FREQUENT_TERMS = 30
_ROW_TYPES = {
    "term": "uint32",
    "score": "uint8",
    "zero_shot": "uint8",
    "specific": "uint8",
    "domains": "uint32",
    "homologue": "uint32",
    "identity": "uint8",
}


class _Packer:
    """Deflates bytes as they come, so that a large proteome's rows are never held whole."""

    def __init__(self) -> None:
        self._deflater = zlib.compressobj(level=3)
        self._packed = bytearray()

    def add(self, data: bytes) -> "_Packer":
        self._packed += self._deflater.compress(data)
        return self

    def text(self) -> str:
        return base64.b64encode(self._packed + self._deflater.copy().flush()).decode()


class ProteomePage:
    """Give `add` each `PREDICTIONS` table of whole proteins, then call `write`."""

    def __init__(self, ontology: Ontology, provenance: Mapping[str, str]):
        self._ontology, self._provenance = ontology, provenance
        self._rows = {name: _Packer() for name in _ROW_TYPES}
        self._row_count = 0
        self._spans: dict[str, tuple[int, int]] = {}
        self._texts = {"": 0}
        self._proteins_by_term = np.zeros(len(ontology), dtype=np.int64)
        self._proteins_by_aspect = dict.fromkeys(ontology.slices, 0)

    def add(self, chunk: pa.Table) -> None:
        if not len(chunk):
            return
        ids = encoded(chunk["term"])
        terms = self._ontology.resolve(ids.dictionary)[ids.indices.to_numpy()]
        columns = {
            "term": terms,
            "score": np.rint(chunk["score"].to_numpy() * 100),
            "zero_shot": chunk["zero_shot"].to_numpy(),
            "specific": chunk["specific"].to_numpy(),
            "domains": self._numbered(chunk["domains"]),
            "homologue": self._numbered(chunk["homologue"]),
            "identity": np.rint(chunk["identity"].fill_null(0).to_numpy()),
        }
        for name, values in columns.items():
            little_endian = np.dtype(_ROW_TYPES[name]).newbyteorder("<")
            self._rows[name].add(values.astype(little_endian).tobytes())

        bounds = run_starts(chunk["protein"])
        starts = bounds[:-1]
        spans = zip((starts + self._row_count).tolist(), np.diff(bounds).tolist(), strict=True)
        self._spans.update(zip(chunk["protein"].take(starts).to_pylist(), spans, strict=True))
        self._row_count += len(chunk)
        self._proteins_by_term += np.bincount(terms, minlength=len(self._ontology))
        for aspect, span in self._ontology.slices.items():
            inside = (terms >= span.start) & (terms < span.stop)
            self._proteins_by_aspect[aspect] += int(np.logical_or.reduceat(inside, starts).sum())

    def write(self, path: Path, proteins: pd.DataFrame) -> None:
        """`proteins` has every input: protein, description, length, taxon, route and reason."""
        explained = proteins["reason"] != ""
        slim = self._slim_terms()
        write_page(
            path,
            "proteome.html",
            go_release=self._provenance["go_release"],
            total=len(proteins),
            annotated=len(self._spans),
            row_count=self._row_count,
            routes=proteins["route"][~explained].value_counts().to_dict(),
            reasons=proteins["reason"][explained].value_counts().to_dict(),
            has_slim=slim.any(),
            aspects=[self._summary(aspect, slim) for aspect in self._ontology.slices],
            packed={
                "labels": _Packer().add(json.dumps(self._labels(proteins)).encode()).text(),
                "rows": [[name, _ROW_TYPES[name], p.text()] for name, p in self._rows.items()],
            },
        )

    def _numbered(self, column: Column) -> np.ndarray:
        """Each text's place in the one list that all chunks share."""
        # Decoding first drops the values of a dictionary that this chunk does not use.
        texts = encoded(column.cast(pa.string()).fill_null(""))
        places = [self._texts.setdefault(t, len(self._texts)) for t in texts.dictionary.to_pylist()]
        return np.array(places)[texts.indices.to_numpy()]

    def _slim_terms(self) -> np.ndarray:
        """Boolean: the slim's terms that a protein has. Rows include ancestors, so these sum up."""
        subsets = self._ontology.live["subsets"]
        members = pc.list_parent_indices(subsets).filter(pc.equal(pc.list_flatten(subsets), _SLIM))
        return np.isin(np.arange(len(self._ontology)), members) & (self._proteins_by_term > 0)

    def _summary(self, aspect: str, slim: np.ndarray) -> dict[str, Any]:
        """An aspect's coverage, and its slim terms or, with no slim, its most frequent."""
        ontology, counts = self._ontology, self._proteins_by_term
        terms = np.flatnonzero((ontology.aspects == aspect) & (slim if slim.any() else counts > 0))
        terms = terms[np.argsort(-counts[terms], kind="stable")]
        return {
            "key": aspect,
            "title": _title(aspect),
            "proteins": self._proteins_by_aspect[aspect],
            "terms": [
                {"id": ontology.ids[term], "name": ontology.names[term], "proteins": counts[term]}
                for term in (terms if slim.any() else terms[:_FREQUENT_TERMS])
            ],
        }

    def _labels(self, proteins: pd.DataFrame) -> dict[str, Any]:
        """What the integers of the rows stand for, and which rows are each protein's."""
        ontology, used = self._ontology, np.flatnonzero(self._proteins_by_term)
        shown = proteins[["protein", "description", "length", "taxon", "route", "reason"]]
        return {
            "proteins": [
                [*protein, *self._spans.get(protein[0], (0, 0))]
                for protein in shown.itertuples(index=False)
            ],
            "terms": [
                [term, ontology.ids[term], ontology.names[term], ontology.aspects[term]]
                for term in used.tolist()
            ],
            "aspects": [[aspect, _title(aspect)] for aspect in ontology.slices],
            "texts": list(self._texts),
        }


def _title(aspect: str) -> str:
    return ASPECTS.get(aspect, aspect).replace("_", " ").capitalize()
