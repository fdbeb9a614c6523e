"""The folders of Kaggle's CAFA5 and CAFA6 competitions.

The Snakefile imports this module, so the readers import what they need when they are called.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from gozero.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_PLACES = {
    "ontology": ["Train/go-basic.obo"],
    "train_sequences": ["Train/train_sequences.fasta"],
    "train_terms": ["Train/train_terms.tsv"],
    "train_taxonomy": ["Train/train_taxonomy.tsv"],
    "ia": ["IA.tsv", "IA.txt"],
    "targets": ["Test/testsuperset.fasta", "Test (Targets)/testsuperset.fasta"],
}
_REMEDY = "Give the whole unpacked download of Kaggle's CAFA5 or CAFA6, the folder with Train/."


def kaggle_files(folder: Path | str) -> dict[str, Path]:
    """`ontology`, `train_sequences`, `train_terms`, `train_taxonomy`, `ia` and `targets`."""
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise InputError(folder, "this is not a folder", _REMEDY)
    files = {
        role: folder / name
        for role, names in _PLACES.items()
        for name in names
        if (folder / name).is_file()
    }
    if missing := [" or ".join(names) for role, names in _PLACES.items() if role not in files]:
        raise InputError(folder, f"the folder lacks {', '.join(missing)}", _REMEDY)
    return files


def read_training(folder: Path | str) -> "pd.DataFrame":
    """`accession`, `taxon` (0 if unknown), `sequence` and `terms`, the GO ids as they are listed.

    A protein whose sequence cannot be used is left out.
    """
    from gozero.formats.delimited import PROTEIN, TERM, Column, read_columns
    from gozero.formats.fasta import read_fasta

    files = kaggle_files(folder)
    proteins = read_fasta(files["train_sequences"])
    # CAFA6 has UniProt's headers, sp|ACCESSION|NAME.
    accessions = proteins["protein"].str.replace(r"^(?:sp|tr)\|([^|]+).*", r"\1", regex=True)
    labels = read_columns(files["train_terms"], [PROTEIN, TERM])
    if len(strays := labels[~labels["protein"].isin(accessions)]):
        raise InputError(
            files["train_terms"],
            f"{strays['protein'].iloc[0]} is not in {files['train_sequences'].name}",
            "Take both files from the same competition.",
            int(strays["line"].iloc[0]),
        )
    terms = labels.groupby("protein")["term"].agg(list).to_dict()
    taxa = read_columns(files["train_taxonomy"], [PROTEIN, Column("taxon", r"\d{1,9}", "9606")])
    listed = accessions.map(dict(zip(taxa["protein"], taxa["taxon"].astype(int), strict=True)))
    table = proteins.assign(
        accession=accessions,
        taxon=listed.fillna(proteins["taxon"]).astype("int32"),
        terms=[terms.get(accession, []) for accession in accessions],
    )
    columns = ["accession", "taxon", "sequence", "terms"]
    return table.loc[table["problem"] == "", columns].reset_index(drop=True)


def write_targets(folder: Path, fasta: Path) -> None:
    """Write the competition's test superset as FASTA, with headers `>ACCESSION OX=taxon`."""
    from gozero.formats.fasta import read_fasta, write_fasta

    targets = read_fasta(kaggle_files(folder)["targets"])
    species = targets["description"].str.extract(r"(?:^|\bOX=)(\d+)(?:\s|$)", expand=False)
    write_fasta(fasta, targets["protein"] + (" OX=" + species).fillna(""), targets["sequence"])
