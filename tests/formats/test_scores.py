import pandas as pd
import pytest

from gozero.errors import UserError
from gozero.formats.scores import read_scores

ROWS = [("T1", "GO:1", 0.07), ("=T2", "GO:2", 1.0)]


def read(path):
    return [
        row
        for protein, term, score in read_scores(path)
        for row in zip(protein.to_pylist(), term.to_pylist(), score.tolist(), strict=True)
    ]


def frame(rows):
    return pd.DataFrame(rows, columns=["protein", "term", "score"]).astype({"score": "float32"})


@pytest.mark.parametrize(
    "text",
    [
        "T1\tGO:1\t0.07\nT1\tText\t0.5\tA kinase, perhaps\n=T2\tGO:2\t1\n",
        "AUTHOR a\nMODEL 1\nKEYWORDS homolog.\nACCURACY 1 PR=0.7; RC=0.3\n"
        "T1 GO:1 0.07\n=T2\tGO:2\t1.00\nEND",
        "protein\tterm\tname\taspect\tscore\nT1\tGO:1\tx, y\tmf\t7e-2\n'=T2\tGO:2\t\tbp\t1\n",
        "protein\tterm\tname\taspect\tscore\nT1\tGO:1\tbinding\tmf\t.07\n'=T2\tGO:2\tx\tbp\t1\n",
        "T1;GO:1;0,07\n=T2;GO:2;1\n",
    ],
)
def test_each_text_format(tmp_path, text):
    (tmp_path / "m.txt").write_text(text)
    assert read(tmp_path / "m.txt") == ROWS


def test_parquet_gives_the_scores_that_its_text_would(tmp_path):
    frame(ROWS).to_parquet(tmp_path / "m.parquet")
    assert read(tmp_path / "m.parquet") == ROWS


@pytest.mark.parametrize("score", ["1.01", "-0.1", "nan", "inf", "high", "50%", ""])
@pytest.mark.parametrize("line", [1, 2])
def test_a_bad_score_is_an_error_with_its_line(tmp_path, score, line):
    lines = ["T1\tGO:1\t0.5\n"] * 3
    lines[line - 1] = f"T1\tGO:1\t{score}\n"
    (tmp_path / "m.tsv").write_text("".join(lines))
    with pytest.raises(UserError, match=f"m.tsv, line {line}: .*score"):
        read(tmp_path / "m.tsv")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (frame([*ROWS, ("T3", "GO:1", 2)]), "row 3: the score is not a number from 0 to 1"),
        (frame([*ROWS, (None, "GO:1", 1)]), "row 3: the protein is missing"),
        (frame(ROWS).drop(columns="term"), "no column 'term'"),
        (frame(ROWS).assign(score="high"), "cannot read the table"),
    ],
)
def test_faults_in_parquet_are_named(tmp_path, table, words):
    table.to_parquet(tmp_path / "m.parquet")
    with pytest.raises(UserError, match=words):
        read(tmp_path / "m.parquet")


def test_a_real_submission(shared):
    path = shared / "samples/cafa/cafa2-submission-mf.txt.gz"
    expected = pd.read_csv(path, sep="\t", header=None)
    assert read(path) == list(expected.itertuples(index=False, name=None))
