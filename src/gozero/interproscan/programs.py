"""Which InterProScan the settings ask for, and what it needs.

The Snakefile imports this module, so it uses only the standard library.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

Settings = Mapping[str, Any]


def uses_nextflow(settings: Settings) -> bool:
    return settings["program"] == "nextflow"


def own_program(settings: Settings) -> str | None:
    """The user's interproscan.sh, as a path or as a name on PATH."""
    program = settings["program"]
    if not program or uses_nextflow(settings):
        return None
    return str(Path(program).expanduser().absolute()) if "/" in program else program


def required_programs(settings: Settings, conda: bool) -> dict[str, str]:
    """Each program that must be there before a run starts, with the remedy if it is not."""
    if uses_nextflow(settings):
        return {"nextflow": "Install Nextflow, or unset interproscan.program to use version 5."}
    if program := own_program(settings):
        # It may be a wrapper that brings its own Java.
        return {program: "Set interproscan.program to the path of an executable interproscan.sh."}
    needs = {} if conda else {"java": "Java 11", "perl": "Perl 5", "python3": "Python 3"}
    return {
        name: f"InterProScan needs {need}: install it, or run with --use-conda."
        for name, need in needs.items()
    }


def scan_settings(settings: Settings) -> dict[str, Any]:
    """The settings that planning and scanning read, so that a change of another reruns neither."""
    unread = ("md5", "threads", "training_proteins")
    return {key: value for key, value in settings.items() if key not in unread}
