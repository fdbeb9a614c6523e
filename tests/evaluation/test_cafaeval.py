"""Agreement with cafaeval at every threshold, before any rounding."""

import gzip

import numpy as np
import pytest
from evaluation.cases import write_random_files
from evaluation.oracle import largest_gap

MODES = [(p, n) for p in ("max", "fill") for n in ("cafa", "pred", "gt")]


@pytest.mark.parametrize(("propagation", "normalization"), MODES)
def test_random_cases(tmp_path, propagation, normalization):
    choices = [
        {},
        {"roots": True, "step": 0.05},
        {"max_terms": 3, "step": 0.003},
    ]
    for number, options in enumerate(choices):
        generator = np.random.default_rng([number, MODES.index((propagation, normalization))])
        files = write_random_files(generator, tmp_path / str(number))
        gap = largest_gap(*files, propagation=propagation, normalization=normalization, **options)
        assert gap < 1e-9


def test_more_proteins_than_one_block(tmp_path):
    files = write_random_files(np.random.default_rng(0), tmp_path, proteins=900)
    assert largest_gap(*files, propagation="fill", step=0.1) < 1e-9


@pytest.mark.parametrize(("propagation", "normalization"), MODES)
def test_cafaevals_own_example(shared, propagation, normalization):
    folder = shared / "samples/cafa/cafaeval_example"
    files = (
        folder / name for name in ("IDPO_disorder_function.obo", "predictions", "ground_truth.tsv")
    )
    assert largest_gap(*files, propagation=propagation, normalization=normalization) < 1e-9


@pytest.mark.slow
def test_a_cafa2_submission(shared, tmp_path):
    (tmp_path / "methods").mkdir()
    for source, name in {
        "benchmark/go.obo.gz": "go.obo",
        "benchmark/ia.tsv.gz": "ia.tsv",
        "samples/cafa/cafa2-truth-mf.txt.gz": "truth.tsv",
        "samples/cafa/cafa2-submission-mf.txt.gz": "methods/team.txt",
    }.items():
        (tmp_path / name).write_bytes(gzip.decompress((shared / source).read_bytes()))
    files = (tmp_path / name for name in ("go.obo", "methods", "truth.tsv", "ia.tsv"))
    assert largest_gap(*files, propagation="fill") < 1e-9
