"""The bytes of a file, compressed or not, for formats that are not read line by line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from gozero.errors import InputError
from gozero.formats.text import _DAMAGED


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except _DAMAGED as error:
        problem = f"the compressed file is cut short or damaged ({error})"
        raise InputError(path, problem, "Fetch or copy it again.") from None
