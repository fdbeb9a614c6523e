"""Running DIAMOND."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import TracebackType

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from gozero.errors import DIAMOND_REMEDY, UserError
from gozero.formats.fasta import write_fasta

HITS = pa.schema(
    {
        "query": pa.int32(),
        "subject": pa.int32(),
        "bits": pa.float32(),
        "identity": pa.float32(),
        "query_cover": pa.float32(),
        "subject_cover": pa.float32(),
    }
)
HITS_PER_QUERY = 25
_FIELDS = ("qseqid", "sseqid", "bitscore", "pident", "qcovhsp", "scovhsp")
# A fixed size makes a hit's e-value independent of the rest of the database.
_NOMINAL_RESIDUES = 25_000_000


class Database:
    """Sequences indexed afresh by the installed DIAMOND, whose index format may be its own."""

    def __init__(self, sequences: Sequence[str], threads: int):
        if not shutil.which("diamond"):
            raise UserError(f"DIAMOND is not on PATH. {DIAMOND_REMEDY}")
        self.threads = threads
        self._folder = tempfile.TemporaryDirectory(prefix="gozero-", ignore_cleanup_errors=True)
        self._index = Path(self._folder.name) / "subjects.dmnd"
        self._subjects = self._fasta("subjects", sequences)
        self._process: subprocess.Popen[str] | None = None

    def __enter__(self) -> "Database":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Stops a search that another thread is still waiting for."""
        if self._process:
            self._process.kill()
        self._folder.cleanup()

    def search(
        self,
        queries: Sequence[str],
        sensitivity: str,
        limit: int = HITS_PER_QUERY,
        min_identity: float = 0,
    ) -> pd.DataFrame:
        """`HITS` by query, best first. Proteins are row numbers. A `limit` of 0 keeps all."""
        output = self._index.with_name("hits.tsv")
        output.write_bytes(b"")
        if not self._index.exists():
            self._run("makedb", "--in", self._subjects)
        if len(queries):
            self._run(
                *("blastp", "--query", self._fasta("queries", queries), "--out", output),
                *([] if sensitivity == "default" else [f"--{sensitivity}"]),
                *(["--id", min_identity] if min_identity else []),
                *("--max-target-seqs", limit, "--dbsize", _NOMINAL_RESIDUES),
                # Indexing the queries spares a small search the whole database's seeds. It finds
                # slightly different hits, so every search does it, whatever its size.
                *("--algo", 1, "--index-chunks", 1),
                # A peptide may hold only the letters of DNA, which would stop DIAMOND.
                "--ignore-warnings",
                *("--tmpdir", self._folder.name, "--outfmt", 6, *_FIELDS),
            )
        hits = HITS.empty_table()
        if output.stat().st_size:
            hits = csv.read_csv(
                output,
                csv.ReadOptions(column_names=HITS.names),
                csv.ParseOptions(delimiter="\t"),
                csv.ConvertOptions(column_types=HITS),
            )
        order = [("query", "ascending"), ("bits", "descending"), ("subject", "ascending")]
        return hits.sort_by(order).to_pandas()

    def _fasta(self, name: str, sequences: Sequence[str]) -> Path:
        path = self._index.with_name(f"{name}.fasta")
        write_fasta(path, [str(row) for row in range(len(sequences))], sequences)
        return path

    def _run(self, *arguments: object) -> None:
        options: Iterable[object] = ("--db", self._index, "--threads", self.threads, "--quiet")
        command = ["diamond", *map(str, (*arguments, *options))]
        self._process = result = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
        )
        message = result.communicate()[1]
        if result.returncode:
            raise UserError(
                f"diamond {arguments[0]} failed with status {result.returncode}: "
                f"{message.strip()[-500:] or 'no message'}. "
                "Check that DIAMOND 2.1 or later runs, with memory and space in TMPDIR."
            )
