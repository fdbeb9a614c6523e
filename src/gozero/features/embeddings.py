"""Computing embeddings, for a prediction or as the workflow's steps."""

import sys
import uuid
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from gozero.features.language_model import LanguageModel, default_model
from gozero.features.model_hub import fingerprint, full_name, model_folder
from gozero.features.stored_embeddings import write_for
from gozero.files import file_digest, read_json, write_json
from gozero.formats.embeddings import read_keys, write_embeddings
from gozero.formats.parquet import read_frame
from gozero.progress import Progress

# A job that is stopped loses the work on at most this many proteins.
_PROTEINS_PER_CACHE_FILE = 1024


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
    write_for(table, files, embeddings, name, pooling)


def _intact_files(folder: Path) -> list[Path]:
    """The cache's files are named by their hash, which shows any damage."""
    return [file for file in sorted(folder.glob("*.parquet")) if file.stem == file_digest(file)]
