"""What `gozero evaluate` writes and prints."""

import dataclasses
from pathlib import Path

from gozero.evaluation.matching import printable
from gozero.evaluation.settings import Settings
from gozero.evaluation.submissions import Inputs, challenge_scores
from gozero.evaluation.tables import Tables, write_tables
from gozero.files import write_text
from gozero.report import charts, results
from gozero.report.page import render_page


def write_results(
    folder: Path, tables: Tables, inputs: Inputs, settings: Settings, release: str
) -> None:
    series = charts.series_for(inputs.methods)
    files = {name: printable(v) for name, v in inputs._asdict().items() if isinstance(v, Path)}
    facts = {"release": release, "evidence": ", ".join(inputs.evidence or ())}
    page = render_page(
        "submissions.html",
        plotly=charts.plotly_script(),
        headline=results.headline(tables["metrics"]),
        challenge=_challenge(tables, inputs),
        panels=[
            *results.curve_panels(tables["curves"], series),
            *results.protein_group_panels(tables["subgroups"], series),
        ],
        ignored=tables["ignored"],
        files=files | {name: fact for name, fact in facts.items() if fact},
        settings=dataclasses.asdict(settings),
    )
    write_tables([{name: table for name, table in tables.items() if name != "ia"}], folder)
    if "ia" in tables:
        # As the challenges publish it, so that any scorer can read it.
        write_text(folder / "ia.tsv", tables["ia"].to_csv(sep="\t", header=False, index=False))
    write_text(folder / "report.html", page)


def summary(tables: Tables, inputs: Inputs) -> str:
    """A short table for the terminal."""
    metrics = tables["metrics"]
    shown = results.shown_metrics(metrics)
    rows = [["aspect", "method", *shown]]
    for (aspect, method), own in metrics.groupby(["aspect", "method"], sort=False):
        cells = {cell.metric: f"{cell.value:.3f}" for cell in own.itertuples()}
        rows.append([aspect, method, *(cells.get(metric, "-") for metric in shown)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    title, scores = _challenge(tables, inputs)
    lines += [f"{title}, {method}: {score:.4f}" for method, score in scores.items()]
    return "\n".join(lines)


def _challenge(tables: Tables, inputs: Inputs) -> tuple[str, dict[str, float]]:
    over = "aspects and knowledge groups" if inputs.known else "aspects"
    scores = challenge_scores(tables, by_knowledge=bool(inputs.known))
    return f"Mean weighted Fmax over {over}", scores.to_dict()
