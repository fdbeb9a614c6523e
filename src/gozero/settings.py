"""The workflow's settings: defaults, then a preset, then the user's, checked against a schema."""

import datetime
import difflib
import json
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from gozero.errors import UserError
from gozero.formats.kaggle import kaggle_files

PACKAGE = Path(__file__).parent


def load_settings(given: dict[str, Any], pipeline: Path) -> dict[str, Any]:
    """Complete and check `given`. `pipeline` is the folder of the Snakefile."""
    settings = _read(pipeline / "config" / "config.yaml")
    presets = {path.stem: path for path in (pipeline / "config" / "presets").glob("*.yaml")}
    preset = str(given.get("preset", settings["preset"]))
    if preset not in presets:
        raise UserError(f"config: unknown preset '{preset}'. Use {', '.join(sorted(presets))}.")
    # A variant may change any setting of the model, and inherits those that it leaves alone.
    inherited = dict.fromkeys(settings["model"], ...)
    settings["variants"] = {name: inherited | own for name, own in settings["variants"].items()}
    for changes in (_read(presets[preset]), _kaggle_settings(given), given):
        settings = _overlay(settings, changes)
    if isinstance(settings["variants"], dict):
        for name, variant in settings["variants"].items():
            if isinstance(variant, dict):
                settings["variants"][name] = {k: v for k, v in variant.items() if v is not ...}
    data = settings["data"]
    if isinstance(data, dict):
        for key in ("uniprot", "later_uniprot"):
            # YAML reads the release 2025_01 as the number 202501.
            if isinstance(data[key], int):
                data[key] = f"{data[key] // 100}_{data[key] % 100:02}"
    schema = _read(pipeline / "workflow" / "schemas" / "config.schema.yaml")
    errors = jsonschema.Draft202012Validator(schema).iter_errors(settings)
    if error := jsonschema.exceptions.best_match(errors):
        raise UserError(
            f"config: {'.'.join(map(str, error.absolute_path))}: {error.message}. "
            f"{pipeline / 'config' / 'config.yaml'} explains each setting."
        )
    return settings


def _kaggle_settings(given: dict[str, Any]) -> dict[str, Any]:
    """What a competition's folder stands for. Local files, so that nothing is downloaded."""
    data = given.get("data")
    if not isinstance(data, dict) or not (folder := _as_meant(data.get("kaggle"), True)):
        return {}
    files = {role: str(path) for role, path in kaggle_files(str(folder)).items()}
    if data.get("uniprot", files["train_sequences"]) != files["train_sequences"]:
        raise UserError("config: data.kaggle and data.uniprot both give the proteins. Keep one.")
    inputs = {"uniprot": files["train_sequences"], "ontology": files["ontology"], "ia": files["ia"]}
    return {"data": inputs, "predict": {"scan": False}}


def _read(path: Path) -> dict[str, Any]:
    return yaml.safe_load(path.read_bytes())


def _overlay(base: dict[str, Any], changes: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            close = difflib.get_close_matches(str(key), base, n=1)
            hint = f"Did you mean {prefix}{close[0]}?" if close else f"Known: {', '.join(base)}."
            raise UserError(f"config: unknown setting {prefix}{key}. {hint}")
        if isinstance(base[key], dict) and isinstance(value or {}, dict):
            merged[key] = _overlay(base[key], value or {}, f"{prefix}{key}.")
        else:
            merged[key] = _as_meant(value, isinstance(base[key], str))
    return merged


def _as_meant(value: Any, is_text: bool) -> Any:
    """Undo what YAML and Snakemake's --config do to a value as typed."""
    if isinstance(value, list):
        return [_as_meant(item, is_text) for item in value]
    if isinstance(value, datetime.date):
        return value.isoformat()
    if not isinstance(value, str):
        return value
    # --config passes every nested value as text, and YAML reads 1e-3 as text.
    if not is_text or value.lower() in ("null", "true", "false"):
        try:
            return json.loads(value.lower())
        except ValueError:
            pass
    return value.replace("{demo}", str(PACKAGE / "demo"))
