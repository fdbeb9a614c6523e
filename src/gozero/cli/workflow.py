"""`gozero run`, `demo` and `init`: the workflow, from an installed package."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from gozero.errors import UserError
from gozero.files import write_text

_PACKAGE = Path(__file__).resolve().parent.parent
# In a wheel the workflow lies inside the package, and in a clone at the repository's root.
PIPELINE = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parent.parent
_PROFILES = PIPELINE / "workflow" / "profiles"
_DEMO_FOLDER = Path("gozero-demo")
_CONDA_WORDS = {"--use-conda", "conda", "--sdm=conda", "--software-deployment-method=conda"}
_OTHER_OPTIONS = "Any other option, such as --cores, --use-conda or a target, goes to Snakemake."


def register(commands: Any) -> None:
    forwarding = {"epilog": _OTHER_OPTIONS, "allow_abbrev": False}
    demo_parser = commands.add_parser(
        "demo", help=f"run the whole workflow on bundled data, in {_DEMO_FOLDER}/", **forwarding
    )
    demo_parser.set_defaults(run=demo, rest=[])
    init_parser = commands.add_parser("init", help="write a starter config.yaml in this folder")
    init_parser.set_defaults(run=init)
    run_parser = commands.add_parser("run", help="run the workflow in this folder", **forwarding)
    run_parser.set_defaults(run=run, rest=[])
    for parser in (run_parser, demo_parser):
        parser.add_argument("--preset", choices=("paper", "default", "best"))
        parser.add_argument(
            "--profile", action="append", default=[], help="slurm, gpus, or a profile of your own"
        )
        parser.add_argument("-d", "--directory", type=Path, help="the working folder")


def run(arguments: argparse.Namespace) -> int:
    return _snakemake(arguments, [], arguments.directory or Path())


def demo(arguments: argparse.Namespace) -> int:
    configs = [PIPELINE / "config" / "demo.yaml"]
    if not shutil.which("diamond") and not _CONDA_WORDS & set(arguments.rest):
        print(
            "DIAMOND is not installed, so the demo uses a bundled split and leaves homology out.",
            file=sys.stderr,
        )
        configs.append(PIPELINE / "config" / "demo-without-diamond.yaml")
    folder = arguments.directory or _DEMO_FOLDER
    code = _snakemake(arguments, configs, folder)
    report = folder / "results" / "report.html"
    if not code and report.exists():
        print(f"Open {report} and {report.parent / 'predictions' / 'query.html'}.", file=sys.stderr)
    return code


def init(arguments: argparse.Namespace) -> None:
    path = Path("config.yaml")
    if path.exists():
        raise UserError(f"{path} exists already. Edit it, or move it away first.")
    write_text(path, (PIPELINE / "config" / "starter.yaml").read_text(encoding="utf-8"))
    print(f"Wrote {path}. Edit it, then: gozero run", file=sys.stderr)


def _has(options: list[str], long: str, short: str) -> bool:
    return any(option.partition("=")[0] == long or option.startswith(short) for option in options)


def _snakemake(arguments: argparse.Namespace, configs: list[Path], folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise UserError(f"{folder.resolve()} is read-only. Choose another with --directory.")
    preset = [f"preset={arguments.preset}"] if arguments.preset else []
    options = _prepend(arguments.rest, ("--configfile", "--configfiles"), list(map(str, configs)))
    options = _prepend(options, ("--config", "-C"), preset)
    bundled = {path.name: str(path) for path in _PROFILES.iterdir()}
    for profile in arguments.profile:
        options += ["--profile", bundled.get(profile, profile)]
    sized = _has(options, "--cores", "-c") or _has(options, "--jobs", "-j")
    if not (sized or arguments.profile or "SNAKEMAKE_PROFILE" in os.environ):
        options += ["--cores", "all"]
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PIPELINE / "Snakefile")]
    return subprocess.call([*command, "--directory", str(folder), *options])


def _prepend(options: list[str], names: tuple[str, ...], values: list[str]) -> list[str]:
    """Put `values` first among those of an option. Given twice, Snakemake would keep only one."""
    for place, option in enumerate(options):
        name, _, value = option.partition("=")
        if name in names and values:
            return [*options[:place], name, *values, *filter(None, [value]), *options[place + 1 :]]
    return [*options, names[0], *values] if values else list(options)
