"""The workflow's steps that put a model folder together, and pack it for publishing."""

import shutil
import tarfile
from pathlib import Path
from typing import Any

from gozero.dataset.labels import Dataset
from gozero.features.reference import COLUMNS, KNOWLEDGE
from gozero.features.stored_embeddings import copy_for
from gozero.files import atomic_file, atomic_folder, read_json
from gozero.formats import parquet
from gozero.formats.embeddings import describe
from gozero.formats.ragged import to_lists
from gozero.models.folder import MANIFEST, read_manifest, write_manifest
from gozero.ontology.terms import Ontology


def assemble(
    *,
    dataset: Path,
    terms: Path,
    taxonomy: Path,
    constraints: Path,
    embeddings: Path | None = None,
    parts: list[Path],
    sources: list[Path],
    splits: list[str],
    settings: dict[str, Any],
    output: Path,
) -> None:
    """Write a model folder. Each of `parts` lies in a folder named after its aspect."""
    ontology = Ontology.load(terms)
    data = Dataset.load(dataset, ontology)
    rows = data.rows(*splits)
    columns = [name for name in (*COLUMNS, *KNOWLEDGE) if name in data.proteins.schema.names]
    labels = to_lists(data.labels[rows], ontology.live["id"])
    reference = data.proteins.select(columns).take(rows).append_column("labels", labels)
    facts = settings | {
        "go_release": ontology.release,
        "trained_on": splits,
        "proteins": len(rows),
        "embeddings": describe(embeddings) if embeddings else None,
        # A model is published, and a local path is nobody else's business.
        "sources": [
            {key: value for key, value in read_json(path).items() if key != "origin"}
            for path in sources
        ],
    }
    with atomic_folder(output) as draft:
        parquet.write_table(draft / "reference.parquet", reference)
        for name, path in (
            ("ontology", terms),
            ("taxonomy", taxonomy),
            ("constraints", constraints),
        ):
            shutil.copyfile(path, draft / f"{name}.parquet")
        if embeddings:
            keys = data.proteins.select(["accession", "md5"]).take(rows).to_pandas()
            copy_for(keys, [embeddings], draft / "embeddings.parquet")
        for path in parts:
            (draft / path.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(path, draft / path.parent.name / path.name)
        write_manifest(draft, facts)


def release(*, model: Path, metrics: Path, manifest: Path) -> None:
    """Put a model, with its test scores, in the folder of `manifest`, in place of the last one."""
    facts = read_manifest(model)
    scores: dict[str, dict[str, float]] = {}
    rows = parquet.read_frame(metrics).query("method == 'gozero' and split == 'test'")
    for row in rows.dropna(subset="value").itertuples():
        scores.setdefault(row.aspect, {})[row.metric] = round(row.value, 4)
    with atomic_folder(manifest.parent) as draft:
        for name in facts.pop("files"):
            (draft / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(model / name, draft / name)
        write_manifest(draft, facts | {"test_scores": scores})


def pack(*, manifest: Path, output: Path) -> None:
    """Write the model's folder as one archive, which `gozero predict` takes as a file or URL."""
    names = [MANIFEST, *read_manifest(manifest.parent)["files"]]
    # Weights hardly compress, so a higher level would only be slower.
    with atomic_file(output) as draft, tarfile.open(draft, "w:gz", compresslevel=1) as archive:
        for name in names:
            archive.add(manifest.parent / name, name, filter=_without_owner)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member
