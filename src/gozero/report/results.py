"""An evaluation's tables as the parts of a page. Both reports are built from these."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from gozero.report import charts
from gozero.report.charts import Figure, Series

METRICS = {
    "fmax": "Fmax",
    "wfmax": "weighted Fmax",
    "smin": "Smin",
    "smin_unweighted": "unweighted Smin",
    "aupr": "AUPR",
    "class_auc": "class AUC",
    "f_micro": "micro F",
    "coverage": "coverage",
}
ASPECT_NAMES = {"mf": "Molecular function", "bp": "Biological process", "cc": "Cellular component"}
_MOST_GROUPS = 12
_GROUPINGS = {
    "species": f"Species go by NCBI taxon id. At most the {_MOST_GROUPS} largest are drawn.",
    "identity": "Identity is that of the alignment to the nearest training protein.",
    "knowledge": "Earlier annotations were none, in other aspects only, or in this aspect.",
}
_SHARE = {"range": [0, 1.02]}


class Panel(NamedTuple):
    """A row of plots, by aspect, with the methods that they draw."""

    title: str
    note: str
    figures: dict[str, Figure]
    legend: list[Series]


def shown_metrics(metrics: pd.DataFrame) -> list[str]:
    present = set(metrics["metric"])
    redundant = "smin_unweighted" if "smin" in present else None
    return [metric for metric in METRICS if metric in present and metric != redundant]


def headline(metrics: pd.DataFrame) -> list[dict[str, Any]]:
    """Each aspect: `title`, `proteins`, `columns`, and `rows` of cells, best method first."""
    tables = []
    for aspect, table in metrics.groupby("aspect", sort=False):
        shown = shown_metrics(table)
        cells = {(cell.method, cell.metric): cell for cell in table.itertuples()}
        ranked = table[table["metric"] == ("wfmax" if "wfmax" in shown else "fmax")]
        methods = ranked.sort_values("value", ascending=False, kind="stable")["method"]
        tables.append(
            {
                "title": ASPECT_NAMES.get(aspect, aspect),
                "proteins": ranked["count"].iloc[0],
                "columns": [METRICS[metric] for metric in shown],
                "rows": {method: [cells[method, m] for m in shown] for method in methods},
            }
        )
    return tables


def panel(
    title: str,
    note: str,
    table: pd.DataFrame,
    series: dict[str, Series],
    draw: Callable[[pd.DataFrame], Figure],
) -> Panel:
    """`draw` each aspect's rows of `table`, for the methods in `series`."""
    table = table[table["method"].isin(list(series))]
    aspects = table.groupby("aspect", sort=False)
    figures = {ASPECT_NAMES.get(aspect, aspect): draw(rows) for aspect, rows in aspects}
    drawn = set(table["method"])
    return Panel(title, note, figures, [own for own in series.values() if own.name in drawn])


def lines(rows: pd.DataFrame, series: dict[str, Series], x: str, y: str) -> list[dict[str, Any]]:
    return [charts.line(series[name], own[x], own[y]) for name, own in rows.groupby("method")]


def curve_panels(curves: pd.DataFrame, series: dict[str, Series]) -> list[Panel]:
    def precision_recall(rows: pd.DataFrame) -> Figure:
        axes = (charts.axis(name, **_SHARE) for name in ("recall", "precision"))
        return charts.figure(lines(rows, series, "recall", "precision"), *axes)

    def information(rows: pd.DataFrame) -> Figure:
        x, y = prefix + "uncertainty", prefix + "misinformation"
        # The lowest thresholds add misinformation without bound, and would flatten the bend.
        limit = 1.05 * max(rows[x].max(), rows.groupby("method")[y].min().max(), 1)
        return charts.figure(
            lines(rows, series, x, y),
            charts.axis(f"remaining uncertainty ({unit})", rangemode="tozero"),
            charts.axis(f"misinformation ({unit})", range=[0, limit]),
        )

    prefix, unit = ("weighted_", "bits") if "weighted_f" in curves else ("", "terms")
    return [
        panel(
            "Precision and recall",
            "Means over proteins at each threshold. Nearer the top right is better.",
            curves,
            series,
            precision_recall,
        ),
        panel(
            "Uncertainty and misinformation",
            "What is missed against what is wrongly claimed. Smin is the least distance from the "
            "origin.",
            curves,
            series,
            information,
        ),
    ]


def group_panel(title: str, note: str, rows: pd.DataFrame, series: dict[str, Series]) -> Panel:
    """One metric's `rows` of the subgroups table, against the names in their column `group`."""

    def draw(rows: pd.DataFrame) -> Figure:
        sizes = rows.groupby("group", sort=False)["count"].first()
        if len(sizes) > _MOST_GROUPS:
            sizes = sizes.nlargest(_MOST_GROUPS)
        labels = {group: f"{group} ({count:,})" for group, count in sizes.items()}
        rows = rows[rows["group"].isin(list(labels))]
        traces = [
            charts.dots(series[name], own, own["group"].map(labels))
            for name, own in rows.groupby("method", sort=False)
        ]
        metric = rows["metric"].iloc[0]
        # An AUC starts from chance, and other scores from nothing.
        lowest = min(0.5, rows["value"].min()) - 0.03 if metric == "class_auc" else 0
        return charts.figure(
            traces,
            charts.axis(METRICS[metric], range=[lowest, 1.02]),
            charts.categories(labels.values()),
            height=80 + 38 * len(labels),
            scattermode="group",
            scattergap=0.45,
        )

    return panel(title, note, rows, series, draw)


def protein_group_panels(subgroups: pd.DataFrame, series: dict[str, Series]) -> list[Panel]:
    """A panel for each grouping of proteins. Its groups are named 'grouping: group'."""
    metric = "wfmax" if (subgroups["metric"] == "wfmax").any() else "fmax"
    rows = subgroups[subgroups["metric"] == metric]
    if rows.empty:
        return []
    names = rows["group"].str.partition(": ")
    note = "Each group at its own best threshold, with 95% limits and its number of proteins. "
    return [
        group_panel(
            f"By {grouping.replace('_', ' ')}", note + _GROUPINGS.get(grouping, ""), own, series
        )
        for grouping, own in rows.assign(group=names[2]).groupby(names[0], sort=False)
    ]
