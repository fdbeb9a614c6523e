"""Predictions to be scored: Kaggle's TSV, the classic CAFA format, or a table with a header."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gozero.errors import InputError
from gozero.formats.delimited import PROTEIN, TERM, Column, read_batches, to_numbers

_SCORE = Column("score", r"\S+", "0.75", ("confidence", "probability", "prob", "prediction"))
# The classic format's own lines, and CAFA6's free-text predictions.
_NOT_SCORES = r"\s*(?:AUTHOR|MODEL|KEYWORDS|ACCURACY|END)\s|[^\t]*\tText\t"
_NAMES = ["protein", "term", "score"]


class Scores(NamedTuple):
    protein: pa.DictionaryArray
    term: pa.DictionaryArray
    score: np.ndarray


def read_scores(path: Path) -> Iterator[Scores]:
    """Yield the rows in file order. A score that is not a number from 0 to 1 is an error."""
    if path.suffix.lower() == ".parquet":
        yield from _read_parquet(path)
        return
    for batch in read_batches(path, (PROTEIN, TERM, _SCORE), _NOT_SCORES):
        protein = batch["protein"].chunk(0)
        # Our own TSV puts an apostrophe before an id that a spreadsheet would run as a formula.
        ids = pc.replace_substring_regex(protein.dictionary, r"^'('*[-=+@])", r"\1")
        protein = pa.DictionaryArray.from_arrays(protein.indices, ids)
        yield Scores(protein, batch["term"].chunk(0), to_numbers(path, batch, "score", 1))


def _read_parquet(path: Path) -> Iterator[Scores]:
    remedy = "Give a Parquet table with the columns protein, term and score."
    with path.open("rb") as stream:
        try:
            file, done = pq.ParquetFile(stream), 0
            if missing := [name for name in _NAMES if name not in file.schema_arrow.names]:
                raise InputError(path, f"there is no column '{missing[0]}'", remedy)
            for batch in file.iter_batches(2**18, columns=_NAMES):
                yield _checked(path, batch, done)
                done += len(batch)
        except (pa.ArrowException, OSError) as error:
            raise InputError(path, f"cannot read the table ({error})", remedy) from None


def _checked(path: Path, batch: pa.RecordBatch, done: int) -> Scores:
    score = batch["score"]
    if score.type == pa.float32():
        # By way of its digits, a 32-bit 0.07 meets the thresholds as it does in a text file.
        distinct = score.dictionary_encode()
        score = distinct.dictionary.cast(pa.string()).cast(pa.float64()).take(distinct.indices)
    values = score.cast(pa.float64()).to_numpy(zero_copy_only=False)
    faults = {f"the {name} is missing": np.asarray(batch[name].is_null()) for name in _NAMES}
    faults["the score is not a number from 0 to 1"] = ~((values >= 0) & (values <= 1))
    for problem, rows in faults.items():
        if rows.any():
            place = f"row {done + rows.argmax() + 1}"
            raise InputError(path, problem, "Correct or remove the row.", place)
    protein, term = (batch[name].cast(pa.string()).dictionary_encode() for name in _NAMES[:2])
    return Scores(protein, term, values)
