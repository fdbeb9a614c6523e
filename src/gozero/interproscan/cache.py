"""Entries already found, by sequence hash, in a folder for each InterProScan version.

Each batch of results is a file that never changes and is named after its own hash. So jobs and
runs can share the cache without locks, and damage cannot pass unseen.
"""

import logging
import re
import tempfile
from pathlib import Path

import pandas as pd

from gozero.files import file_digest
from gozero.formats.parquet import read_frame, write_table

logger = logging.getLogger(__name__)


def results_table(entries: dict[str, list[str]]) -> pd.DataFrame:
    """Rows of `md5` and `interpro`. An empty `interpro` records that nothing was found."""
    rows = [(md5, entry) for md5, own in entries.items() for entry in sorted(set(own)) or [""]]
    return pd.DataFrame(rows, columns=["md5", "interpro"], dtype="str")


class Cache:
    def __init__(self, root: str, version: str):
        self.folder = Path(root).expanduser() / re.sub(r"[^\w.+-]", "_", version)[:250]

    def look_up(self, hashes: set[str]) -> pd.DataFrame:
        """A `results_table` of those sequences that are here."""
        wanted = pd.Index(list(hashes), dtype="str")
        found = [results_table({})]
        for path in sorted(self.folder.glob("*.parquet")):
            if path.stem == file_digest(path):
                batch = read_frame(path)
                found.append(batch[wanted.get_indexer(batch.md5) >= 0])
            else:
                logger.warning("Ignoring %s, which is damaged and can be deleted.", path)
        return pd.concat(found).drop_duplicates()

    def add(self, results: pd.DataFrame) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                draft = Path(scratch, "batch")
                write_table(draft, results)
                draft.replace(self.folder / f"{file_digest(draft)}.parquet")
        except OSError as error:
            # Hours of scanning should not be lost to a cache that is full or read-only.
            logger.warning("Cannot add to the cache in %s: %s.", self.folder, error.strerror)
