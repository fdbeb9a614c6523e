"""The tables that an evaluation ends in. docs/evaluate.md lists their columns."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.evaluation import curves
from gozero.evaluation.truth import Truth
from gozero.formats import parquet

Tables = dict[str, pd.DataFrame]
_PREFIXES = ("", "weighted_")


def labelled(table: pd.DataFrame, **labels: str | pd.Series) -> pd.DataFrame:
    """`table` with `labels` as its first columns."""
    return table.assign(**labels)[list(dict.fromkeys([*labels, *table.columns]))]


def curve_table(whole: curves.Curves, grid: np.ndarray) -> pd.DataFrame:
    """A row for each threshold that a prediction reaches."""
    columns = {
        prefix + name: curve[weighting]
        for weighting, prefix in enumerate(_PREFIXES[: len(whole.f)])
        for name, curve in whole._asdict().items()
    }
    return pd.DataFrame({"threshold": grid} | columns)[whole.coverage[curves.PLAIN] > 0]


def protein_table(truth: Truth, scores: sparse.csr_array, best: list[float]) -> pd.DataFrame:
    """Each protein's figures at the `best` threshold of each weighting. `protein` is its row."""
    grid = np.unique(best)
    tally = np.concatenate([tally for _, tally in curves.tallies(truth, scores, grid)])
    figures = curves.protein_figures(tally, truth.sizes)
    columns = {"protein": truth.kept}
    for weighting, place in enumerate(grid.searchsorted(best)):
        _, precision, recall, predicted, right = (f[:, weighting, place] for f in figures)
        own = {
            "threshold": np.full(len(truth), grid[place]),
            "true": truth.sizes[:, weighting],
            "predicted": predicted,
            "right": right,
            "precision": precision,
            "recall": recall,
            "f": curves.harmonic_mean(precision, recall),
        }
        columns |= {_PREFIXES[weighting] + name: values for name, values in own.items()}
    return pd.DataFrame(columns)


def joined(results: Iterable[Tables]) -> Tables:
    """The tables of several aspects or splits, one under the other."""
    results = list(results)
    names = dict.fromkeys(name for tables in results for name in tables)
    return {
        name: pd.concat([tables[name] for tables in results if name in tables], ignore_index=True)
        for name in names
    }


def write_tables(results: Iterable[Tables], folder: Path) -> None:
    """Write the joined tables as `folder`/NAME.parquet."""
    for name, table in joined(results).items():
        parquet.write_table(folder / f"{name}.parquet", table)
