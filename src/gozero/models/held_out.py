"""Candidates of proteins that the networks never saw, with the truth about each."""

from collections.abc import Iterator

import numpy as np

from gozero.errors import UserError
from gozero.features.corpus import Corpus
from gozero.features.reference import Evidence
from gozero.models.aspect import AspectModel
from gozero.models.stackers import Cases


def annotated_sample(
    corpus: Corpus, model: AspectModel, rows: np.ndarray, most: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `most` of the proteins in `rows` that have a label in the model's aspect."""
    rows = rows[corpus.dataset.labels[rows][:, model.terms].sum(axis=1) > 0]
    if len(rows) < 2:
        raise UserError(
            f"Too few held-out proteins have an annotation in {model.aspect.upper()} "
            "to calibrate on. Give more data, or raise split.valid."
        )
    return np.sort(random.permutation(rows)[:most])


def held_out_cases(
    corpus: Corpus, model: AspectModel, rows: np.ndarray, evidence: Evidence
) -> Iterator[Cases]:
    # A hidden term is not known to be false.
    judged = ~corpus.dataset.hidden[model.terms]
    for part, chunk in evidence.chunks():
        cells = model.cells(chunk)[1]
        cells = cells[judged[cells.term]]
        yield Cases(cells, cells.values_in(corpus.dataset.labels[rows[part]][:, model.terms]))
