"""A model of each format, as it was saved, still gives the scores that it gave.

Both are tiny, of part of the demo's data, and need no DIAMOND. The embeddings of `best` are the
shares of a few residues.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gozero
from gozero.formats.embeddings import write_embeddings
from gozero.formats.fasta import read_fasta
from gozero.models.folder import FORMAT

SAVED = Path(__file__).parent / "saved"


def embed(fasta, path):
    proteins = read_fasta(fasta)
    shares = np.array([[s.count(r) / len(s) for r in "CKLS"] for s in proteins["sequence"]])
    write_embeddings(path, proteins["protein"], proteins["md5"], shares, "shares", "windows")
    return path


@pytest.mark.parametrize("preset", ["default", "best"])
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_saved_model_predicts_as_it_did(demo, tmp_path, version, preset):
    name, fasta = f"format-{version}-{preset}", demo / "query.fasta"
    expected = pd.read_csv(SAVED / f"{name}.tsv", sep="\t")
    terms = gozero.predict(
        SAVED / f"{name}.tar.gz",
        fasta,
        domains=demo / "query.domains.tsv",
        embeddings=embed(fasta, tmp_path / "embeddings.parquet") if preset == "best" else None,
        min_score=0.01,
    )
    both = expected.merge(terms, on=["protein", "term"])
    assert len(both) == len(expected) > 0
    np.testing.assert_allclose(both["score_x"], both["score_y"], atol=1e-4)
