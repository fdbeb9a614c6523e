"""Both reports, in a real browser."""

import json

import numpy as np
import pandas as pd
from browser import PHONE, visit
from evaluation.cases import dense_case, evaluate_dense, write_random_files

from gozero.evaluation.tables import write_tables
from gozero.report.run import write_run_report

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"
DRAWN = """() => [...document.querySelectorAll('.plot')].map(
    plot => plot.querySelectorAll('.scatterlayer .trace path').length > 0)"""


def check_page(seen, plots):
    seen.page.wait_for_function("[...document.querySelectorAll('.plot')].every(plot => plot.data)")
    assert seen.page.evaluate(DRAWN) == [True] * plots
    assert seen.page.locator("main img, main b, main svg a").count() == 0
    assert not seen.scrolls_sideways()
    assert (seen.errors, seen.requests) == ([], [])


def test_the_commands_report(cli, tmp_path):
    obo, methods, truth, ia = write_random_files(np.random.default_rng(0), tmp_path)
    (methods / "coarse.tsv").rename(methods / f"{MARKUP}.tsv")
    with truth.open("a") as stream:
        stream.write("P1\tA:</script><b>\n")
    cli("evaluate", obo, methods, truth, "--ia", ia, "-o", tmp_path / "out")
    with visit(tmp_path / "out/report.html") as seen:
        check_page(seen, plots=4)
        assert MARKUP in seen.page.locator(".scores th").all_inner_texts()
        seen.page.get_by_role("button", name=MARKUP).first.click()
        assert seen.page.locator(".scatterlayer .trace").count() == 4


def test_the_runs_report_on_a_phone(tmp_path):
    case = dense_case(seed=2)
    names = ("gozero", "diamondscore", "parent_floor", "mlp")
    case = case._replace(
        scores=dict(zip(names, case.scores.values(), strict=True)),
        proteins=case.proteins.replace("mouse", MARKUP),
    )
    write_tables([evaluate_dense(case, split=split) for split in ("valid", "test")], tmp_path / "e")
    losses = dict.fromkeys(["train_loss", "axiom_loss", "valid_loss", "seconds"], (2.0, 1.0))
    history = {"aspect": "mf", "member": 0, "epoch": [1, 2], "proteins_per_second": 9.0} | losses
    pd.DataFrame(history).to_parquet(tmp_path / "history.parquet")
    counts = {"step": ["with evidence"], "proteins": [1234], "annotations": [None]}
    pd.DataFrame(counts).to_parquet(tmp_path / "counts.parquet")
    source = {"name": "go", "origin": MARKUP, "release": None, "sha256": "ab" * 32, "bytes": 5}
    (tmp_path / "source.json").write_text(json.dumps(source))
    (tmp_path / "jobs/train").mkdir(parents=True)
    (tmp_path / "jobs/train/mf.tsv").write_text("s\tmax_rss\tcpu_time\n12.34\tNA\t10\n")
    write_run_report(
        evaluation=list((tmp_path / "e").iterdir()),
        histories=[tmp_path / "history.parquet"],
        counts=[tmp_path / "counts.parquet"],
        sources=[tmp_path / "source.json"],
        benchmarks=tmp_path / "jobs",
        config={"preset": "default", "note": MARKUP},
        output=tmp_path / "report.html",
    )
    with visit(tmp_path / "report.html", PHONE) as seen:
        check_page(seen, plots=7)
        text = seen.page.inner_text("main")
        for shown in ("with evidence\t1,234\t–", "train/mf\t12.3\t10.0\t–", "ab" * 32):
            assert shown in text
        assert "parent_floor" not in seen.page.inner_text("#scores")
        assert any(MARKUP in tick for tick in seen.page.locator(".ytick").all_text_contents())
