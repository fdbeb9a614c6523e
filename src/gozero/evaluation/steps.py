"""The workflow's steps that gather each aspect's scores."""

from pathlib import Path

import pandas as pd

from gozero.files import write_text
from gozero.formats import parquet


def gather_scores(*, parts: list[Path], outputs: list[Path]) -> None:
    """Write each table of `outputs` from the tables of the same name in the folders `parts`."""
    for output in outputs:
        tables = [part / output.name for part in parts if (part / output.name).exists()]
        parquet.write_table(output, pd.concat(map(parquet.read_frame, tables)))


def tabulate_ablation(*, parts: list[Path], output: Path) -> None:
    """Write one row of test scores for each fit. A part is the folder FIT/ASPECT/scores."""
    rows = []
    for part in parts:
        metrics, groups = (
            parquet.read_frame(part / f"{n}.parquet") for n in ("metrics", "subgroups")
        )
        unseen = groups.query("group == 'unseen' and metric == 'class_auc'")
        scores = pd.concat(
            [metrics.query("metric in ['wfmax', 'class_auc']"), unseen.assign(metric="unseen_auc")]
        )
        rows.append(
            scores.query("method == 'gozero' and split == 'test'").assign(fit=part.parts[-3])
        )
    table = pd.concat(rows).pivot_table("value", "fit", ["metric", "aspect"], sort=False)
    table.columns = [f"{metric}_{aspect}" for metric, aspect in table.columns]
    write_text(output, table.to_csv(sep="\t", float_format="%.4f"))
