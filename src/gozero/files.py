"""Outputs appear whole or not at all."""

import fcntl
import glob
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a draft path that replaces `path` only if the block succeeds."""
    with _draft(path) as draft:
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
    with _draft(path) as draft:
        draft.mkdir()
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
def _draft(path: Path) -> Iterator[Path]:
    """A path of the same name in a hidden folder, whose lock tells it from a killed writer's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for other in path.parent.glob(f".{glob.escape(path.name)}.draft-????????"):
        with suppress(OSError):
            # NFS cannot remove a folder with an open file, so the lock is only tried.
            with _locked(other):
                pass
            _remove(other)
    folder = path.with_name(f".{path.name}.draft-{uuid.uuid4().hex[:8]}")
    try:
        folder.mkdir()
        with ExitStack() as stack:
            # Some cluster file systems have no locks.
            with suppress(OSError):
                stack.enter_context(_locked(folder))
            yield folder / path.name
    except OSError as error:
        # The user knows the output's name, not the draft's.
        if error.errno and folder.name in f"{error.filename or folder} {error.filename2}":
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        _remove(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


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
