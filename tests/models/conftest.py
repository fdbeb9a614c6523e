from dataclasses import replace

import pytest
import yaml

from gozero.cli.workflow import PIPELINE
from gozero.features.corpus import Corpus
from gozero.formats import parquet
from gozero.models.recipe import Recipe
from gozero.models.steps import tasks


@pytest.fixture(scope="session")
def corpus(demo_run):
    results = demo_run / "results"
    return Corpus.load(
        results / "dataset/dataset.parquet",
        results / "ontology/terms.parquet",
        results / "ontology/taxonomy.parquet",
        [results / "homology/training.0.parquet"],
        None,
    )


@pytest.fixture(scope="session")
def tiny_recipe():
    defaults = yaml.safe_load((PIPELINE / "config/config.yaml").read_text())["model"]
    return Recipe(
        **defaults | {"width": 32, "term_width": 16, "epochs": 3, "members": 1, "batch_size": 256}
    )


@pytest.fixture(scope="session")
def make_task(corpus, demo_run, tiny_recipe):
    forms = parquet.read_frame(demo_run / "results/ontology/normal_forms.parquet")
    train, valid = corpus.dataset.rows("train"), corpus.dataset.rows("valid")
    return lambda **changes: tasks(
        corpus, "mf", forms, [replace(tiny_recipe, **changes)], train, valid
    )[0]
