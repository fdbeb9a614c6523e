"""The names of the output formats. The command's help imports this, so it imports nothing heavy."""

from pathlib import Path

from gozero.errors import UserError

FORMATS = ("tsv", "parquet", "gaf", "topgo", "clusterprofiler", "goatools", "kaggle", "cafa")
_BY_EXTENSION = {".tsv": "tsv", ".parquet": "parquet", ".gaf": "gaf"}


def format_for(path: Path, name: str | None = None) -> str:
    """The format called `name`, or else the one that the extension of `path` stands for."""
    compressed = path.suffix.lower() == ".gz"
    extension = (path.with_suffix("") if compressed else path).suffix.lower()
    found = name.lower() if name else _BY_EXTENSION.get(extension)
    choices = ", ".join(FORMATS)
    if found is None:
        raise UserError(
            f"{path}: the name does not tell the format. End it with one of"
            f" {', '.join(_BY_EXTENSION)}, or give --format with one of {choices}."
        )
    if found not in FORMATS:
        raise UserError(f"There is no format '{name}'. Choose one of {choices}.")
    if found == "parquet" and compressed:
        raise UserError(f"{path}: Parquet is compressed already. Leave .gz out of the name.")
    return found
