"""NCBI's taxdump archive."""

import tarfile
import zlib
from pathlib import Path, PurePosixPath

import pyarrow as pa
from pyarrow import csv

from gozero import limits
from gozero.errors import InputError

_REMEDY = "Give NCBI's taxdump.tar.gz, or set data.taxonomy to null."


def read_taxdump(path: Path) -> pa.Table:
    """`taxon` and `parent`. A merged id is listed as a child of the id that replaced it."""
    tables = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if member.size > limits.DOCUMENT_BYTES:
                    raise InputError(path, "the member is too large", _REMEDY, member.name)
                name = PurePosixPath(member.name).name
                if name in ("nodes.dmp", "merged.dmp") and member.isfile() and member.size:
                    tables[name] = csv.read_csv(
                        archive.extractfile(member),
                        csv.ReadOptions(autogenerate_column_names=True),
                        csv.ParseOptions(delimiter="\t", quote_char=False),
                        csv.ConvertOptions(
                            include_columns=["f0", "f2"],
                            column_types={"f0": pa.int32(), "f2": pa.int32()},
                            null_values=[],
                        ),
                    )
    except (tarfile.TarError, EOFError, zlib.error, pa.ArrowException) as error:
        raise InputError(path, f"not a readable taxdump ({error})", _REMEDY) from None
    if "nodes.dmp" not in tables:
        raise InputError(path, "the archive has no nodes.dmp", _REMEDY)
    return pa.concat_tables(tables.values()).rename_columns(["taxon", "parent"]).sort_by("taxon")
