"""Reading text files, compressed or not, within the stated limits."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

from gozero import limits
from gozero.errors import InputError
from gozero.formats.compressed import open_unpacked


def read_blocks(path: Path, size: int = 2**22, limit: int | None = None) -> Iterator[bytes]:
    """Yield the unpacked file in blocks of whole lines, each ended by a plain line feed.

    The blocks are valid UTF-8 without a byte-order mark. `limit` caps the unpacked size.
    """
    limit = limit or limits.UNPACKED_BYTES
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    unpacked, lines, unfinished = 0, 0, b""
    try:
        with open_unpacked(path) as stream:
            while raw := stream.read(size):
                unpacked += len(raw)
                if unpacked > limit:
                    raise InputError(
                        path,
                        f"unpacks to more than {limit:,} bytes",
                        "Check that it is the right file.",
                    )
                block = unfinished + decoder.decode(raw).encode()
                end = block.rfind(b"\n") + 1
                if max(block.find(b"\n"), len(block) - end) > limits.LINE_BYTES:
                    raise InputError(
                        path,
                        f"a line is longer than {limits.LINE_BYTES:,} bytes",
                        "Check that it is the right file.",
                        lines + 1,
                    )
                unfinished = block[end:]
                if end:
                    lines += block.count(b"\n")
                    yield block[:end]
            if unfinished := unfinished + decoder.decode(b"", final=True).encode():
                yield unfinished.removesuffix(b"\n") + b"\n"
    except UnicodeDecodeError as error:
        line = lines + error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, "the text is not UTF-8", "Save it as UTF-8.", line) from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line, without its end, with its number from 1."""
    lines = (line for block in read_blocks(path) for line in block[:-1].decode().split("\n"))
    return enumerate(lines, start=1)


def read_document(path: Path) -> str:
    """The whole text of a file that is small enough to hold in memory."""
    return b"".join(read_blocks(path, limit=limits.DOCUMENT_BYTES)).decode()
