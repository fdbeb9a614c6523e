"""Outputs appear whole or not at all."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def _draft_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name keeps its extension, from which some writers choose their compression.
    return path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a draft path that replaces `path` only if the block succeeds."""
    draft = _draft_beside(path)
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        # The user knows the output's name, not the draft's.
        if error.errno and error.filename in (None, str(draft), draft):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty draft folder that replaces `path` only if the block succeeds."""
    draft, displaced = _draft_beside(path), _draft_beside(path)
    draft.mkdir()
    try:
        yield draft
        if path.exists():
            path.rename(displaced)
        draft.rename(path)
        shutil.rmtree(displaced, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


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
