"""Tar archives, compressed or not, from sources that need not be trusted."""

import os
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from gozero import limits
from gozero.errors import InputError
from gozero.files import atomic_file, atomic_folder
from gozero.formats.compressed import open_unpacked

# tarfile holds a member's extended header in memory, whatever size it claims.
_HEADER_BYTES = 2**20
# Even an empty member takes a block on disk, so the size limit caps their number too.
_BLOCK_BYTES = 512
_REMEDY = "Fetch the archive again, from a source that you trust."


def unpack(archive: Path, folder: Path, limit: int) -> None:
    """Make `folder` hold the archive's members, of at most `limit` bytes in all, or do nothing."""
    with atomic_folder(folder) as draft, _members(archive, limit) as members:
        links = {}
        try:
            for member, content in members:
                path = draft / _inside(archive, member, member.name)
                (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
                if content:
                    _save(content, path)
                    if member.mode & 0o100:
                        path.chmod(path.stat().st_mode | 0o111)
                elif member.issym() or member.islnk():
                    start = PurePosixPath(member.name).parent if member.issym() else PurePosixPath()
                    links[path] = draft / _inside(archive, member, str(start / member.linkname))
                elif not member.isdir():
                    raise InputError(
                        archive, "not a file, a folder or a link", _REMEDY, member.name
                    )
            # Links come last, so that nothing is ever written through one.
            for path, target in links.items():
                path.symlink_to(os.path.relpath(target, path.parent))
        except (FileExistsError, IsADirectoryError, NotADirectoryError):
            raise InputError(archive, "two members claim one place", _REMEDY) from None


def extract_file(archive: Path, name: str, destination: Path) -> None:
    """Copy out the member of this base name, in whichever folder it lies."""
    with atomic_file(destination) as draft, _members(archive, limits.UNPACKED_BYTES) as members:
        for member, content in members:
            if content and PurePosixPath(member.name).name == name:
                _save(content, draft)
        if not draft.exists():
            raise InputError(archive, f"holds no {name}", "Check that it is the right archive.")


def _save(content: IO[bytes], path: Path) -> None:
    with path.open("wb") as stream:
        shutil.copyfileobj(content, stream)


def _inside(archive: Path, member: tarfile.TarInfo, name: str) -> PurePosixPath:
    path = PurePosixPath(os.path.normpath(name))
    if path.is_absolute() or ".." in path.parts or "\0" in name:
        raise InputError(archive, "leads outside its folder", _REMEDY, f"member {member.name!r}")
    return path


class _Rationed:
    """A stream that fails when more is read from it than has been allowed."""

    def __init__(self, stream: IO[bytes]):
        self.stream, self.allowed = stream, _HEADER_BYTES

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        self.allowed -= len(data)
        if self.allowed < 0:
            raise tarfile.ReadError("it has an oversized header or trailer")
        return data


@contextmanager
def _members(
    archive: Path, limit: int
) -> Iterator[Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]]:
    """Each member with its content, if a file. Damage found in the block is the archive's fault."""

    def walk(stream: _Rationed) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
        unpacked = 0
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as tar:
            for member in tar:
                unpacked += max(member.size, _BLOCK_BYTES)
                if unpacked > limit:
                    raise InputError(archive, f"unpacks to more than {limit:,} bytes", _REMEDY)
                stream.allowed = member.size + _HEADER_BYTES
                yield member, tar.extractfile(member) if member.isfile() else None
        # The compression's checksum is at the very end.
        while stream.read(_HEADER_BYTES):
            pass

    try:
        with open_unpacked(archive) as stream:
            yield walk(_Rationed(stream))
    except tarfile.TarError as error:
        raise InputError(archive, f"not a whole tar archive ({error})", _REMEDY) from None
