import gzip
import subprocess
import sys

import pytest

from gozero.errors import InputError
from gozero.formats.fasta import read_fasta
from gozero.formats.kaggle import kaggle_files, read_training, write_targets
from gozero.formats.swissprot import read_entries


@pytest.fixture(scope="module")
def proteins(demo):
    entries = next(read_entries(demo / "swissprot.dat.gz")).to_pylist()[::40]
    return [
        {key: entry[key] for key in ("accession", "taxon", "sequence")}
        | {"terms": [annotation["term"] for annotation in entry["go"]]}
        for entry in entries
    ]


@pytest.fixture(params=["CAFA5", "CAFA6"])
def folder(request, tmp_path, demo, proteins):
    older = request.param == "CAFA5"
    uniprot = "sp|{accession}|X_DEMO A protein"
    header = ">{accession} " + uniprot if older else ">" + uniprot
    aspect, blank = ("BPO", "\t") if older else ("P", " ")

    def each(line):
        return "".join(line.format(**protein) for protein in proteins)

    labels = (f"{p['accession']}\t{term}\t{aspect}\n" for p in proteins for term in p["terms"])
    files = {
        "Train/go-basic.obo": gzip.decompress((demo / "go.obo.gz").read_bytes()).decode(),
        "Train/train_sequences.fasta": each(header + "\n{sequence}\n"),
        "Train/train_terms.tsv": "EntryID\tterm\taspect\n" + "".join(labels),
        "Train/train_taxonomy.tsv": "EntryID\ttaxonomyID\n" * older
        + each("{accession}\t{taxon}\n"),
        "IA.txt" if older else "IA.tsv": "GO:0005737\t0.5\n",
        f"{'Test (Targets)' if older else 'Test'}/testsuperset.fasta": each(
            ">{accession}" + blank + "{taxon}\n{sequence}\n"
        ),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_training_proteins_are_read_with_their_species_and_terms(folder, proteins):
    assert read_training(folder).to_dict("records") == proteins


def test_targets_keep_their_species(folder, proteins, tmp_path):
    with kaggle_files(folder)["targets"].open("a") as stream:
        stream.write(">unplaced\nMKLVE\n")
    write_targets(folder, tmp_path / "targets.fasta")
    written = read_fasta(tmp_path / "targets.fasta")[["protein", "taxon", "sequence"]]
    expected = [[p["accession"], p["taxon"], p["sequence"]] for p in proteins]
    assert written.to_numpy().tolist() == [*expected, ["unplaced", 0, "MKLVE"]]


def test_every_missing_file_is_named(folder):
    files = kaggle_files(folder)
    files["ia"].unlink()
    files["train_terms"].unlink()
    with pytest.raises(InputError, match=r"lacks Train/train_terms\.tsv, IA\.tsv or IA\.txt"):
        kaggle_files(folder)
    with pytest.raises(InputError, match="not a folder"):
        kaggle_files(files["ontology"])


def test_labels_of_another_competition_are_refused(folder):
    kaggle_files(folder)["train_terms"].write_text("EntryID\tterm\nQ00000\tGO:0005737\n")
    with pytest.raises(InputError, match="line 2: Q00000 is not in train_sequences"):
        read_training(folder)


def test_the_snakefile_can_import_it_cheaply():
    script = "import sys, gozero.formats.kaggle; print({'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
