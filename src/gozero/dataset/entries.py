"""The flat file as a Parquet table."""

import logging
from pathlib import Path

import pyarrow.parquet as pq

from gozero.files import atomic_file
from gozero.formats.swissprot import ENTRIES, read_entries

log = logging.getLogger(__name__)


def parse(*, flat_file: Path, output: Path) -> None:
    """Write every entry of a UniProtKB flat file, in constant memory."""
    count = 0
    with atomic_file(output) as draft, pq.ParquetWriter(draft, ENTRIES) as writer:
        for batch in read_entries(flat_file):
            writer.write_batch(batch)
            count += len(batch)
    log.info("Read %s entries.", f"{count:,}")
