"""`gozero evaluate`: score any method's predictions."""

import argparse
import dataclasses
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gozero.cli.progress import progress_bar
from gozero.errors import UserError
from gozero.evaluation.settings import NORMALIZATIONS, PRESETS, PROPAGATIONS, Settings

_log = logging.getLogger(__name__)


def _within(kind: type, lowest: float, highest: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not lowest <= kind(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text} is not from {lowest:,} to {highest:,}")
        return kind(text)

    return number


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score any method's predictions",
        description="Score predictions as CAFA does, with confidence limits and a report.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("ontology", type=Path, metavar="ONTOLOGY", help="an OBO file")
    add("predictions", type=Path, metavar="PREDICTIONS", help="a file, or a folder of one a method")
    add("truth", type=Path, metavar="TRUTH", help="a table of protein and term, or a GAF")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for tables and report")
    weights = parser.add_mutually_exclusive_group().add_argument
    weights("--ia", type=Path, metavar="FILE", help="a table of term and information accretion")
    weights("--ia-from", type=Path, metavar="FILE", help="annotations to compute that from")
    add("--known", type=Path, metavar="FILE", help="annotations known earlier, as in CAFA6")
    add("--evidence", type=_codes, metavar="CODES", help="read only these from a GAF: EXP,IDA,…")

    add = parser.add_argument_group("scoring", "Each option overrides the preset.").add_argument
    add("--preset", choices=PRESETS, help="the settings of a challenge, or of DeepGOZero's paper")
    add("--propagation", "--prop", choices=PROPAGATIONS, help=f"default: {Settings.propagation}")
    add(
        "--normalization",
        "--norm",
        choices=NORMALIZATIONS,
        help=f"default: {Settings.normalization}",
    )
    add(
        "--step",
        type=_within(float, 0.0001, 0.5),
        metavar="X",
        help=f"between thresholds; default: {Settings.step}",
    )
    add(
        "--max-terms",
        type=_within(int, 1, 10**9),
        metavar="N",
        help="for a protein in an aspect, counted as cafaeval does",
    )
    switch = argparse.BooleanOptionalAction
    add("--roots", action=switch, help="count the roots, as cafaeval does by default")
    add("--all-relations", action=switch, help="close the truth over every relation")
    add(
        "--resamples",
        type=_within(int, 0, 10_000),
        metavar="N",
        help=f"for the bootstrap; default: {Settings.resamples}",
    )
    add("--seed", type=_within(int, 0, 2**32), metavar="N", help=f"default: {Settings.seed}")


def _codes(text: str) -> list[str]:
    return text.upper().replace(",", " ").split()


def _settings(arguments: argparse.Namespace) -> Settings:
    if arguments.preset in ("cafa5", "cafa6") and not (arguments.ia or arguments.ia_from):
        raise UserError(f"The preset {arguments.preset} weighs terms. Give --ia or --ia-from.")
    if arguments.preset == "cafa6" and not arguments.known:
        raise UserError("The preset cafa6 needs the annotations known earlier. Give --known.")
    options = {field.name: getattr(arguments, field.name) for field in dataclasses.fields(Settings)}
    given = {name: value for name, value in options.items() if value is not None}
    return dataclasses.replace(PRESETS.get(arguments.preset, Settings()), **given)


def run(arguments: argparse.Namespace) -> None:
    settings, output = _settings(arguments), arguments.output

    from gozero.evaluation.submissions import Inputs, find_methods, score_files
    from gozero.report.submissions import summary, write_results

    arguments.methods = find_methods(arguments.predictions, output)
    inputs = Inputs(*(getattr(arguments, name) for name in Inputs._fields))
    with progress_bar(" rows") as progress:
        tables, release = score_files(inputs, settings, progress)
    write_results(output, tables, inputs, settings, release)
    for file, reason, rows, example in tables["ignored"].itertuples(index=False):
        instance = f", such as {example!r}" if example else ""
        _log.warning("%s: ignored %s of its rows: %s%s", file, f"{rows:,}", reason, instance)
    print(summary(tables, inputs))
    _log.info("Tables and report.html are in %s", output)
