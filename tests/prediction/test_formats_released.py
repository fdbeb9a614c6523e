"""A model of each format, as it was saved, still gives the scores that it gave."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gozero
from gozero.models.folder import FORMAT

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_saved_model_predicts_as_it_did(demo, version):
    expected = pd.read_csv(SAVED / f"format-{version}.tsv", sep="\t")
    model, domains = SAVED / f"format-{version}.tar.gz", demo / "query.domains.tsv"
    terms = gozero.predict(model, demo / "query.fasta", domains=domains, min_score=0.01)
    both = expected.merge(terms, on=["protein", "term"])
    assert len(both) == len(expected) > 0
    np.testing.assert_allclose(both["score_x"], both["score_y"], atol=1e-4)
