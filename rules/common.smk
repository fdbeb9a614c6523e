"""The checked config, and the few helpers that rules share. Logic lives in the package."""

import json
import runpy
import shlex
import shutil
import sys

PIPELINE = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).parent
ENTRY = PIPELINE / "scripts" / "entry.py"
runpy.run_path(str(ENTRY))

from gozero import __version__ as VERSION
from gozero.errors import UserError
from gozero.settings import load_settings

CONDA = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
try:
    config.update(load_settings(config, PIPELINE))
except UserError as error:
    sys.exit(f"gozero: error: {error}")

# Rules read as the commands that a person would type, and run the code that lies beside them.
PYTHON = "python" if CONDA else sys.executable
LAUNCHER = shlex.join([PYTHON, str(ENTRY)]).replace("{", "{{").replace("}", "}}")
shell.prefix("set -euo pipefail; gozero() {{ " + LAUNCHER + ' "$@"; }}; ')

ASPECTS = ["mf", "bp", "cc"]


def source(name):
    """The file of an input, or no file when the run goes without it."""
    if name in ("split", "ia", "embeddings"):
        return config["data"][name] or []
    from gozero.sources.locations import input_path

    return input_path(name, config) or []


def memory(base_mb, per_input_mb=0):
    """A request that follows the size of the job's input, and doubles on a retry."""
    return lambda wildcards, input, attempt: int(
        (base_mb + per_input_mb * input.size_mb) * 2 ** (attempt - 1)
    )


minutes = memory


def gpus():
    """One GPU for a job that can use it. Profiles for clusters set this resource themselves."""
    return int(config["training"]["device"] == "cuda")


def fasta_to_scan(wildcards):
    if wildcards.name == "training":
        return "results/dataset/proteins.fasta"
    return {Path(path).name: path for path in config["predict"]["fasta"]}[wildcards.name]


def default_targets():
    return ["results/dataset/labels.parquet"]
