"""Which proteins have which terms, and how much each term tells."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gozero.errors import InputError
from gozero.formats import gaf
from gozero.formats.delimited import PROTEIN, TERM, Column, read_batches, read_columns, to_numbers

_IA = Column("ia", r"\S+", "3.1038", ("informationaccretion", "weight", "ic"))
# No corpus has 2**100 proteins.
_HIGHEST_IA = 100


def read_annotations(
    path: Path, evidence: Collection[str] | None = None
) -> tuple[pd.DataFrame, dict[str, int]]:
    """`protein` and `term` from a table or a GAF, and counts of the rows left out, by reason.

    A GAF's NOT rows are left out, and so are those without one of the `evidence` codes, if given.
    """
    if path.is_fifo():
        raise InputError(path, "this input is read twice, which a pipe cannot be", "Give a file.")
    if not gaf.is_gaf(path):
        return read_columns(path, (PROTEIN, TERM)).drop(columns="line"), {}
    kept, negated, other_evidence = [], 0, 0
    for batch in gaf.read_gaf(path):
        positive = wanted = batch.filter(pc.invert(batch["negated"]))
        if evidence:
            wanted = positive.filter(pc.field("evidence").isin(list(evidence)))
        negated += len(batch) - len(positive)
        other_evidence += len(positive) - len(wanted)
        kept.append(wanted.select(["protein", "term"]))
    left_out = {"negated with NOT": negated, "other evidence code": other_evidence}
    return pa.concat_tables(kept).to_pandas(), left_out


def read_ia(path: Path) -> pd.DataFrame:
    """Information accretion: `term` and `ia`, one row a term."""
    table = pd.concat(
        pd.DataFrame(
            {
                "term": batch["term"].cast(pa.string()).to_pandas(),
                "ia": to_numbers(path, batch, "ia", _HIGHEST_IA),
                "line": batch["line"].to_numpy(),
            }
        )
        for batch in read_batches(path, (TERM, _IA))
    ).drop_duplicates(["term", "ia"])
    for term, _, line in table[table["term"].duplicated()].itertuples(index=False):
        raise InputError(path, f"{term} has a second, different value", "Keep one of them.", line)
    return table[["term", "ia"]].reset_index(drop=True)
