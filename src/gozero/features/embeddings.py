"""Embeddings for a set of proteins: read from a file, computed, or made by the workflow's steps."""

import sys
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gozero.errors import InputError
from gozero.features.language_model import LanguageModel, default_model
from gozero.features.model_hub import fingerprint, full_name, model_folder
from gozero.files import file_digest, read_json, write_json
from gozero.formats.embeddings import describe, read_keys, read_vectors, write_embeddings
from gozero.formats.parquet import read_frame
from gozero.progress import Progress

# A job that is stopped loses the work on at most this many proteins.
_PROTEINS_PER_CACHE_FILE = 1024


def read_for(
    path: Path, ids: Iterable[str], md5s: Iterable[str], expected: Mapping[str, Any] | None = None
) -> np.ndarray:
    """Each protein's vector from the file, found by its sequence's hash: float32, ids × width.

    `expected` is what `describe` must say of the file.
    """
    found = describe(path)
    for key, value in found.items():
        if expected and value != expected.get(key, value):
            raise InputError(
                path,
                f"the embeddings' {key} is {value}, but {expected[key]} is needed",
                "Leave the file out, so that the proteins are embedded as needed.",
            )
    return _look_up([path], ids, md5s)


def embed(sequences: Iterable[str], model: LanguageModel, pooling: str) -> np.ndarray:
    """Float32, sequences × width, rounded as a file would store them."""
    places, distinct = pd.factorize(np.array(list(sequences), dtype=object))
    return model.embed(list(distinct), pooling).astype(np.float16)[places].astype(np.float32)


def fetch_language_model(*, model: str, device: str = "auto", record: Path) -> None:
    """Choose the model if it is `auto`, download it unless it is at hand, and record it."""
    name = default_model(device) if model == "auto" else full_name(model)
    write_json(record, {"model": name, "fingerprint": fingerprint(model_folder(name))})
    print(f"The language model is {name}.", file=sys.stderr)


def embed_shard(
    *,
    proteins: Path,
    record: Path,
    pooling: str,
    shard: int,
    shards: int,
    cache: Path,
    device: str = "auto",
    embeddings: Path,
    progress: Progress | None = None,
) -> None:
    """Embed one share of the distinct sequences, apart from those that the cache has."""
    table = read_frame(proteins, ["accession", "md5", "sequence"]).drop_duplicates("md5")
    table = table.sort_values("md5")[shard::shards]
    facts = read_json(record)
    name = facts["model"]
    folder = cache / f"{Path(name).name}-{facts['fingerprint']}" / pooling
    files = _intact_files(folder)
    cached = {md5 for file in files for md5 in read_keys(file)["md5"]}
    new = table[~table["md5"].isin(cached)].sort_values("sequence", key=lambda s: -s.str.len())
    print(f"{len(table) - len(new):,} sequences cached, {len(new):,} to embed.", file=sys.stderr)
    if len(new):
        model = LanguageModel(name, device)
        for start in range(0, len(new), _PROTEINS_PER_CACHE_FILE):
            part = new[start : start + _PROTEINS_PER_CACHE_FILE]
            vectors = model.embed(part["sequence"].tolist(), pooling)
            draft = folder / f"{uuid.uuid4().hex}.draft"
            write_embeddings(draft, part["accession"], part["md5"], vectors, name, pooling)
            files.append(draft.replace(folder / f"{file_digest(draft)}.parquet"))
            if progress:
                progress(start + len(part), len(new))
    _write_for(table, files, embeddings, name, pooling)


def gather_embeddings(*, proteins: Path, parts: list[Path], embeddings: Path) -> None:
    """Write a row for each protein, from the shards or from the one file that the user gave."""
    table, facts = read_frame(proteins, ["accession", "md5"]), describe(parts[0])
    _write_for(table, parts, embeddings, facts["model"], facts["pooling"])


def _intact_files(folder: Path) -> list[Path]:
    """The cache's files are named by their hash, which shows any damage."""
    return [file for file in sorted(folder.glob("*.parquet")) if file.stem == file_digest(file)]


def _write_for(
    proteins: pd.DataFrame, files: list[Path], path: Path, model: str, pooling: str
) -> None:
    ids, md5s = proteins["accession"], proteins["md5"]
    # With more shards than sequences, some have none.
    vectors = _look_up(files, ids, md5s) if len(proteins) else np.empty((0, 1))
    write_embeddings(path, ids, md5s, vectors, model, pooling)


def _look_up(files: list[Path], ids: Iterable[str], md5s: Iterable[str]) -> np.ndarray:
    keys = pd.concat(map(read_keys, files), keys=range(len(files)), names=["file", "row"])
    places = keys.reset_index().drop_duplicates("md5").set_index("md5").reindex(list(md5s))
    absent = pd.Index(list(ids))[places["row"].isna()]
    if len(changed := absent[absent.isin(keys["accession"])]):
        raise InputError(
            files[0],
            f"the embedding is of another sequence than the one given ({len(changed):,} such)",
            "Embed the present sequences.",
            f"protein {changed[0]}",
        )
    if len(absent):
        raise InputError(
            files[0],
            f"no embedding for {len(absent):,} of {len(places):,} proteins, such as {absent[0]}",
            "Add them, or leave the file out so that all are embedded.",
        )
    vectors = np.empty((len(places), describe(files[0])["width"]), dtype=np.float32)
    for file, own in places.reset_index(drop=True).groupby("file"):
        vectors[own.index] = read_vectors(files[file], own["row"].to_numpy())
    return vectors
