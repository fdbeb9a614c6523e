"""`gozero evaluate`, as a user runs it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from evaluation.cases import write_random_files
from sklearn.metrics import roc_auc_score

from gozero.ontology.terms import Ontology

ONTOLOGY = "".join(
    f"[Term]\nid: X:{term}\nname: term {term}\nnamespace: {namespace}\n{more}\n\n"
    for term, namespace, more in [
        (1, "one", ""),
        (2, "one", "is_a: X:1"),
        (3, "one", "is_a: X:2\nalt_id: X:30"),
        (4, "one", "is_a: X:1\nrelationship: regulates X:2"),
        (5, "two", ""),
        (6, "two", "is_a: X:5"),
        (9, "one", "is_obsolete: true"),
    ]
)
FILES = {
    "x.obo": ONTOLOGY,
    "truth.tsv": "A\tX:3\nB\tX:4\nC\tX:3\nC\tX:6\n",
    "m.tsv": "A\tX:30\t0.9\nB\tX:4\t0.8\nB\tX:2\t0.3\nC\tX:2\t0.7\n",
    "ia.tsv": "X:2\t1\nX:3\t2\nX:4\t4\nX:6\t1\n",
}


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    """Run the command on `FILES`, with any of them changed."""
    monkeypatch.chdir(tmp_path)

    def run(*options, files=(), predictions="m.tsv"):
        for name, text in (FILES | dict(files)).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return cli("evaluate", "x.obo", predictions, "truth.tsv", "-o", "out", *options)

    return run


def table(name, query=None):
    found = pd.read_parquet(f"out/{name}.parquet")
    return found.query(query) if query else found


def value(metric):
    return table("metrics", f"aspect == 'one' and metric == '{metric}'")["value"].item()


def test_a_case_small_enough_to_work_out(evaluate, tmp_path):
    code, printed, _ = evaluate("--ia", "ia.tsv")
    # Above 0.3 all that is predicted is right, and C misses X:3: one of two terms, 2 of 3 bits.
    assert (code, value("fmax"), value("smin")) == pytest.approx((0, 10 / 11, 2 / 3))
    assert printed.splitlines()[1].split()[:3] == ["one", "m", "0.909"]
    proteins = table("proteins", "aspect == 'one'").set_index("protein")
    assert proteins["weighted_recall"].to_dict() == pytest.approx({"A": 1, "B": 1, "C": 1 / 3})
    assert table("terms").set_index("term")["auc"].to_dict() == {"X:2": 1, "X:3": 0.75, "X:4": 1}
    assert (tmp_path / "out/report.html").exists()


def test_ignored_rows_are_counted_and_change_nothing(evaluate):
    extra = "A\tX:77\t1\nB\tX:78\t1\nA\tX:9\t1\nZ\tX:2\t1\nA\tX:6\t1\n"
    _, _, messages = evaluate(files={"m.tsv": FILES["m.tsv"] + extra})
    assert table("ignored").set_index("reason")["rows"].to_dict() == {
        "unknown term": 2,
        "obsolete term": 1,
        "protein without truth": 1,
        "protein without truth in that aspect": 1,
    }
    assert "m.tsv: ignored 2 of its rows: unknown term, such as 'X:77'" in messages
    assert value("fmax") == pytest.approx(10 / 11)


@pytest.mark.parametrize(
    ("options", "files", "words"),
    [
        ((), {"m.tsv": "sp|A|A_HUMAN\tX:2\t0.5\n"}, "has 'sp|A|A_HUMAN', the truth 'A'"),
        ((), {"m.tsv": "A\tGO:1\t0.5\n"}, "has 'GO:1', the ontology 'X:1'"),
        ((), {"truth.tsv": "A\tGO:1\n"}, "truth.tsv: no term is in the ontology"),
        ((), {"m.tsv": "A\tX:2\t0.5\nA\tX:3\t85\n"}, "m.tsv, line 2: the score '85'"),
        (("--ia", "ia.tsv"), {"ia.tsv": "GO:1\t2\n"}, "ia.tsv: no term is in the ontology"),
        (("--known", "truth.tsv"), {}, "was known earlier"),
        (("--known", "k.tsv"), {"k.tsv": "Z\tX:2\n"}, "k.tsv: no protein is in the truth"),
        (("--preset", "cafa5"), {}, "Give --ia"),
        (("--preset", "cafa6", "--ia", "ia.tsv"), {}, "Give --known"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(evaluate, tmp_path, options, files, words):
    code, _, messages = evaluate(*options, files=files)
    assert code == 1
    assert words in messages
    assert not (tmp_path / "out").exists()


def test_a_folder_holds_one_method_a_file(evaluate):
    names = ["p/a.tsv", "p/a.txt", "p/v1.2.tsv", "p/team/b.tsv"]
    files = dict.fromkeys(names, FILES["m.tsv"]) | {"p/.DS_Store": "junk"}
    evaluate(files=files, predictions="p")
    assert set(table("metrics")["method"]) == {"a.tsv", "a.txt", "v1.2", "team/b"}


def test_knowledge_groups_mask_what_was_known(evaluate):
    files = {"k.tsv": "B\tX:6\nC\tX:2\nC\tX:6\n"}
    _, printed, _ = evaluate("--preset", "cafa6", "--ia", "ia.tsv", "--known", "k.tsv", files=files)
    found = table("subgroups", "metric == 'wfmax'").set_index(["aspect", "group"])["value"]
    # C's one prediction was known, and so was all its truth in the second aspect.
    assert found.to_dict() == {
        ("one", "knowledge: no"): 1,
        ("one", "knowledge: limited"): 1,
        ("one", "knowledge: partial"): 0,
    }
    assert "knowledge groups, m: 0.6667" in printed


def test_presets_set_options_and_yield_to_them(evaluate):
    files = {"m.tsv": "A\tX:3\t0.9\nA\tX:2\t0.0055\n"}

    def terms_at_one_half(*options):
        evaluate("--preset", "cafa5", "--ia", "ia.tsv", *options, files=files)
        curve = table("curves")
        assert curve["threshold"][0] == 0.001
        return curve["recall_micro"][499] * 5

    assert (terms_at_one_half(), terms_at_one_half("--prop", "max")) == pytest.approx((1, 2))


def test_the_papers_truth_follows_every_relation(evaluate):
    evaluate("--preset", "paper")
    assert table("proteins", "protein == 'B'")["true"].item() == 2


def test_computed_information_accretion_is_written_for_reuse(evaluate, tmp_path):
    evaluate("--ia-from", "truth.tsv")
    computed = table("metrics")
    ia = pd.read_csv("out/ia.tsv", sep="\t", header=None, index_col=0)[1]
    assert ia[["X:1", "X:2", "X:3", "X:4"]].tolist() == pytest.approx([0, np.log2(4 / 3), 0, 1])
    evaluate("--ia", "out/ia.tsv")
    pd.testing.assert_frame_equal(table("metrics"), computed)


def test_class_auc_of_sparse_scores_is_scikit_learns(cli, tmp_path):
    obo, methods, truth, _ = write_random_files(np.random.default_rng(3), tmp_path, proteins=60)
    cli("evaluate", obo, methods / "coarse.tsv", truth, "-o", tmp_path / "out")
    ontology = Ontology.from_obo(obo)

    def dense(path):
        values = np.zeros((len(ontology), 63))
        for protein, term, *score in map(str.split, path.read_text().splitlines()):
            if (index := ontology.resolve([term], replace=False)[0]) >= 0:
                cell = index, int(protein[1:])
                values[cell] = max(values[cell], float(score[0]) if score else 1)
        ontology.graph.raise_parents(values)
        return values

    labels, scores = dense(truth), dense(methods / "coarse.tsv")
    terms = pd.read_parquet(tmp_path / "out/terms.parquet")
    assert len(terms) > 40
    for row in terms.itertuples():
        cells = ontology.ids.get_loc(row.term), labels[ontology.slices[row.aspect]].any(axis=0)
        assert row.auc == pytest.approx(roc_auc_score(labels[cells], scores[cells]), abs=1e-12)


def test_a_fine_grid_keeps_its_limits_around_the_value(cli, tmp_path):
    obo, methods, truth, ia = write_random_files(np.random.default_rng(4), tmp_path, proteins=200)
    cli("evaluate", obo, methods, truth, "--ia", ia, "--step", "0.001", "-o", tmp_path / "out")
    metrics = pd.read_parquet(tmp_path / "out/metrics.parquet")
    assert metrics["value"].between(metrics["low"] - 1e-6, metrics["high"] + 1e-6).all()


def test_torch_is_never_imported(evaluate):
    evaluate()
    program = (
        "import sys; from gozero.cli import main;"
        "sys.exit(main('evaluate x.obo m.tsv truth.tsv -o out'.split()) or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0
