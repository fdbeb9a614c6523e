"""Outputs appear whole or not at all."""

import fcntl
import glob
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield an empty draft that replaces `path` only if the block succeeds."""
    with _draft(path, Path.touch) as draft:
        yield draft
        draft.replace(path)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty draft folder that replaces `path` only if the block succeeds.

    That takes two renames. A writer killed between them leaves the old folder whole under a
    hidden name, and the next one puts it back.
    """
    previous = path.with_name(f".previous.{path.name}")
    with suppress(OSError):
        # This succeeds only where `path` is missing or empty.
        previous.rename(path)
    with _draft(path, Path.mkdir) as draft:
        yield draft
        _remove(previous)
        try:
            if path.exists():
                path.rename(previous)
            draft.rename(path)
        finally:
            if previous.exists() and not path.exists():
                previous.rename(path)
        _remove(previous)


@contextmanager
def _draft(path: Path, create: Callable[[Path], None]) -> Iterator[Path]:
    """A draft beside `path`. Its lock tells it from the drafts that killed writers left."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for other in path.parent.glob(f".draft-????????.{glob.escape(path.name)}"):
        with suppress(OSError), _locked(other):
            _remove(other)
    # The name keeps its extension, from which some writers choose their compression.
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        create(draft)
        with ExitStack() as stack:
            # Some cluster file systems have no locks.
            with suppress(OSError):
                stack.enter_context(_locked(draft))
            yield draft
    except OSError as error:
        # The user knows the output's name, not the draft's.
        if error.errno and draft.name in f"{error.filename or draft} {error.filename2}":
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        _remove(draft)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # NFS locks only what is open for writing, which a folder cannot be.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()
