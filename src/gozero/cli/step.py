"""`gozero step NAME`: what one workflow rule runs.

A step is a library function with keyword arguments. Its options come from its signature, so a
rule, its command and its function cannot drift apart.
"""

import argparse
import inspect
import json
import pkgutil
import types
import typing
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from gozero.cli.progress import progress_bar

STEPS = {
    "download": "gozero.sources.steps:download",
    "describe-source": "gozero.sources.steps:describe_source",
    "ontology": "gozero.ontology.steps:prepare_ontology",
    "taxa": "gozero.ontology.steps:prepare_taxa",
    "parse": "gozero.dataset.entries:parse",
    "parse-kaggle": "gozero.dataset.entries:parse_kaggle",
    "kaggle-targets": "gozero.formats.kaggle:write_targets",
    "match-annotations": "gozero.dataset.timeline:match_annotations",
    "gather-prior": "gozero.dataset.prior:gather_prior",
    "select": "gozero.dataset.selection:select",
    "link": "gozero.features.steps:link",
    "split": "gozero.dataset.split:split",
    "label": "gozero.dataset.labels:label",
    "search": "gozero.features.steps:search",
    "install-interproscan": "gozero.interproscan.steps:install_interproscan",
    "plan-scans": "gozero.interproscan.steps:plan_scans",
    "scan": "gozero.interproscan.steps:scan",
    "gather-domains": "gozero.interproscan.steps:gather_domains",
    "fetch-language-model": "gozero.features.embeddings:fetch_language_model",
    "embed-shard": "gozero.features.embeddings:embed_shard",
    "gather-embeddings": "gozero.features.stored_embeddings:gather_embeddings",
    "weigh-terms": "gozero.dataset.labels:weigh_terms",
    "train": "gozero.models.steps:train",
    "fold": "gozero.models.stacking:fold",
    "stack": "gozero.models.stacking:stack",
    "blend": "gozero.models.calibration:blend",
    "assemble": "gozero.models.packing:assemble",
    "release": "gozero.models.packing:release",
    "pack": "gozero.models.packing:pack",
    "fetch-model": "gozero.prediction.sources:fetch_model",
    "score": "gozero.prediction.trial:score",
    "gather-scores": "gozero.evaluation.steps:gather_scores",
    "ablation": "gozero.evaluation.steps:tabulate_ablation",
    "report": "gozero.report.run:write_run_report",
}


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "step",
        help="run one step of the workflow by hand",
        usage="gozero step NAME [--help] [options]",
        add_help=False,
    )
    parser.add_argument("name", choices=STEPS, metavar="NAME")
    parser.set_defaults(run=run, rest=[])


def run(arguments: argparse.Namespace) -> None:
    function = pkgutil.resolve_name(STEPS[arguments.name])
    options = vars(_parser_for(arguments.name, function).parse_args(arguments.rest))
    with ExitStack() as stack:
        if "progress" in inspect.signature(function).parameters:
            options["progress"] = stack.enter_context(progress_bar(""))
        function(**options)


def _parser_for(name: str, function: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"gozero step {name}", description=inspect.getdoc(function), allow_abbrev=False
    )
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if parameter.name != "progress":
            required = parameter.default is inspect.Parameter.empty
            parser.add_argument(
                f"--{parameter.name.replace('_', '-')}",
                required=required,
                default=None if required else parameter.default,
                **_conversion(parameter.annotation),
            )
    return parser


def _conversion(annotation: Any) -> dict[str, Any]:
    """How argparse reads a parameter of this type."""
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is types.UnionType:
        # A rule passes an input that it does not have as an option with no value.
        return {"nargs": "?"} | _conversion(inner[0])
    if origin is list:
        return {"nargs": "*", "type": inner[0]}
    if origin is dict:
        return {"type": json.loads, "metavar": "JSON"}
    if annotation is bool:
        return {"type": lambda word: word.lower() == "true", "metavar": "true|false"}
    return {"type": annotation}
