"""The report of a workflow run."""

import importlib.metadata
import json
import platform
from pathlib import Path
from typing import Any

import pandas as pd

from gozero import __version__
from gozero.evaluation.run import FLOOR
from gozero.files import read_json
from gozero.formats.parquet import read_frame
from gozero.report import charts, results
from gozero.report.charts import Figure, Series
from gozero.report.page import write_page
from gozero.report.results import Panel

# These are drawn at first. The other methods wait for a click, so that the plots stay readable.
_PROMINENT = ("gozero", "diamondscore", "mlp+diamondscore", "frequency", FLOOR)
_PACKAGES = (
    "snakemake",
    "torch",
    "numpy",
    "scipy",
    "pandas",
    "pyarrow",
    "pronto",
    "plotly",
    "lightgbm",
    "transformers",
)


def write_run_report(
    evaluation: list[Path],
    histories: list[Path],
    counts: list[Path],
    sources: list[Path],
    benchmarks: Path,
    config: dict[str, Any],
    output: Path,
) -> None:
    """Write one HTML page with a run's scores, training, data and costs."""
    tables = {path.stem: read_frame(path) for path in evaluation}
    splits = dict(list(tables["metrics"].groupby("split", sort=False)))
    split = "test" if "test" in splits else next(iter(splits))
    methods = list(pd.concat([tables["metrics"]["method"], tables["subgroups"]["method"]]).unique())
    tables = {name: table[table["split"] == split] for name, table in tables.items()}
    others = [method for method in methods if method not in _PROMINENT]
    every = charts.series_for([*(m for m in _PROMINENT if m in methods), *others], hidden=others)
    series = {name: own for name, own in every.items() if name != FLOOR}
    write_page(
        output,
        "run.html",
        plotly=charts.plotly_script(),
        split=split,
        headlines={name: results.headline(metrics) for name, metrics in splits.items()},
        panels=[
            *results.curve_panels(tables["curves"], series),
            _training_count_panel(tables["subgroups"], every),
            *results.protein_group_panels(tables["subgroups"], series),
            _calibration_panel(tables["calibration"], series),
            *_training_panels(histories),
        ],
        counts=[row for path in counts for row in read_frame(path).itertuples()],
        sources=[read_json(path) for path in sources],
        jobs=_job_costs(benchmarks),
        versions=_versions(),
        preset=config.get("preset"),
        config=json.dumps(config, indent=2, ensure_ascii=False),
    )


def _training_count_panel(subgroups: pd.DataFrame, series: dict[str, Series]) -> Panel:
    rows = subgroups[subgroups["metric"] == "class_auc"]
    return results.group_panel(
        "Class AUC by training proteins",
        "Terms by how many training proteins have them, with the number of terms. Unseen terms "
        "have none, and withheld ones were hidden from training. There, parent_floor gives a term "
        "the score of its nearest trained ancestors: zero-shot skill is what lies above it.",
        rows.assign(group=rows["group"].str.removeprefix("training proteins: ")),
        series,
    )


def _calibration_panel(calibration: pd.DataFrame, series: dict[str, Series]) -> Panel:
    def draw(rows: pd.DataFrame) -> Figure:
        diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "opacity": 0.2}
        axes = (charts.axis(name, range=[0, 1.02]) for name in ("score", "share that is right"))
        traces = results.lines(rows, series, "score", "observed")
        return charts.figure(traces, *axes, shapes=[diagonal])

    note = "Scores above 0.1, in tenths. On the diagonal, a score can be read as a probability."
    return results.panel("Calibration", note, calibration, series, draw)


def _training_panels(histories: list[Path]) -> list[Panel]:
    def draw(rows: pd.DataFrame) -> Figure:
        traces = [
            charts.line(series[loss], own["epoch"], own["loss"], text=f"member {member}")
            for (loss, member), own in rows.groupby(["method", "member"])
        ]
        scale = charts.axis("loss", type="log", minorloglabels="complete")
        return charts.figure(traces, charts.axis("epoch"), scale)

    if not histories:
        return []
    history = pd.concat(map(read_frame, histories))
    names = {
        "train_loss": "training loss",
        "valid_loss": "validation loss",
        "axiom_loss": "axiom loss",
    }
    series = charts.series_for(names.values(), hidden=["axiom loss"])
    losses = history.rename(columns=names).melt(
        ["aspect", "member", "epoch"], list(series), "method", "loss"
    )
    note = (
        f"A line for each network. Training took {history['seconds'].sum():,.0f} s in all, at a "
        f"median of {history['proteins_per_second'].median():,.0f} proteins a second."
    )
    return [results.panel("Training", note, losses, series, draw)]


def _job_costs(folder: Path) -> list[dict[str, Any]]:
    """Each job's Snakemake benchmark, longest first. What it could not measure is NaN."""
    jobs = []
    for path in sorted(folder.rglob("*.tsv")):
        table = pd.read_csv(path, sep="\t").reindex(columns=["s", "cpu_time", "max_rss"])
        costs = table.apply(pd.to_numeric, errors="coerce").mean()
        jobs.append({"name": path.relative_to(folder).with_suffix("").as_posix(), **costs})
    return sorted(jobs, key=lambda job: -job["s"])


def _versions() -> dict[str, str]:
    versions = {"gozero": __version__, "Python": platform.python_version()}
    for package in _PACKAGES:
        for installed in importlib.metadata.distributions(name=package):
            versions.setdefault(package, installed.version)
    return versions
