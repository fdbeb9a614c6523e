import numpy as np
import pandas as pd
import pytest

from gozero.dataset.split import divide
from gozero.errors import InputError, UserError
from gozero.formats import parquet

THREE = {"P1": "train", "P2": "valid", "P3": "test"}


@pytest.fixture
def three(run):
    older = {"P3": ["Q3", "Q4"]}
    run.entries(dict.fromkeys(THREE, "3"), secondary_accessions=older, taxon={"P3": 7227})
    run.select()
    return run


def test_chains_of_homologues_stay_together_across_jobs(run):
    run.entries({f"P{n:03}": "3" for n in range(150)})
    run.select()
    middle = np.arange(1, 150, 3)
    links = [run.path("left"), run.path("right")]
    for path, step in zip(links, (-1, 1), strict=True):
        parquet.write_table(path, pd.DataFrame({"query": middle, "subject": middle + step}))
    first = run.split(links=links)
    names = pd.Series(list(first.values()))
    assert (names.groupby(names.index // 3).nunique() == 1).all()
    assert names.value_counts().to_dict() == {"train": 90, "valid": 30, "test": 30}
    assert run.split(links=links) == first != run.split(links=links, seed=1)


def test_a_giant_family_trains():
    groups = np.append(np.zeros(50, dtype=int), np.arange(1, 10))
    assert {name for seed in range(20) for name in divide(groups, 0.3, 0.3, seed)[:50]} == {"train"}


@pytest.mark.parametrize(
    "text",
    [
        "P1\ttrain\nP2\tvalid\nP3\ttest\n",
        '\ufeff"Entry","Set"\r\n"P1","Training"\r\n"P2","Validation"\r\n"P3","TEST"',
        "My split\n\naccession;split\np1;train\np2;val\n;\np3;test\np3;test\n",
        "split  protein\ntrain  P1\nvalid  P2\ntest   P3\ntest   ELSE\n",
        "P1\ttrain\nP2\tvalid\nQ3\ttest\n",
    ],
)
def test_a_given_split_is_read_as_people_save_it(three, text):
    assert three.split(text) == THREE


def test_merged_entries_that_disagree_are_left_out(three, caplog):
    assert list(three.split("P1 train\nP2 valid\nQ3 test\nQ4 train\n")) == ["P1", "P2"]
    assert "does not list 1 annotated" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P1 train\nP2 valid\nP1 test\n", "line 3: P1 is in two splits"),
        ("P1 train\nP2 dev\n", "line 2: 'dev' is not a valid split"),
        ("X1 train\n", "no id matches: it has X1"),
    ],
)
def test_a_faulty_split_is_refused(three, text, message):
    with pytest.raises(InputError, match=message):
        three.split(text)
    assert not three.path("split").exists()


def test_test_species_leave_training(three):
    text = "P1 train\nP2 valid\nP3 train\n"
    assert three.split(text, test_species=[7227]) == THREE
    with pytest.raises(UserError, match="No protein is in the valid split"):
        three.split(text, test_species=[9606])
