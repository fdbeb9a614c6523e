import pandas as pd
import pytest
from browser import PHONE, visit
from predictions import PROVENANCE, prediction_table

from gozero.ontology.terms import Ontology
from gozero.report.proteome import ProteomePage

HOSTILE = "</script><img/src=x/onerror=alert(1)>\"'&amp;"
MF, KINASE, ODD, NUCLEUS = "GO:0003824", "GO:0016301", "GO:0000001", "GO:0005634"
OBO = f"""
[Term]
id: {MF}
name: catalytic activity
namespace: molecular_function
subset: goslim_generic
[Term]
id: {KINASE}
name: kinase activity
namespace: molecular_function
is_a: {MF}
[Term]
id: {ODD}
name: odd {HOSTILE}
namespace: biological_process
subset: goslim_generic
[Term]
id: {NUCLEUS}
name: nucleus
namespace: cellular_component
"""
PLAIN = [f"plain{number}" for number in range(30)]
EVIDENCE = {"domains": "IPR000719|IPR011009", "homologue": "P06493", "identity": 61.7}
CHUNKS = [
    [{"protein": protein, "term": MF} for protein in PLAIN],
    [],
    [
        {"protein": "cdk1", "term": MF, "score": 0.95, "specific": False},
        {"protein": "cdk1", "term": KINASE, "score": 0.9, "zero_shot": True, **EVIDENCE},
        {"protein": "cdk1", "term": NUCLEUS, "score": 0.4},
        {"protein": HOSTILE, "term": ODD, "homologue": HOSTILE, "identity": 50},
    ],
]


def write_page(folder, obo=OBO, chunks=CHUNKS):
    (folder / "go.obo").write_text(obo)
    page = ProteomePage(Ontology.from_obo(folder / "go.obo"), PROVENANCE)
    for rows in chunks:
        page.add(prediction_table(rows))
    proteins = pd.DataFrame({"protein": ["orphan", *PLAIN, "cdk1", HOSTILE]}).assign(
        description="", length=300, taxon=0, route="domains", terms=1, reason=""
    )
    proteins.loc[0, ["reason", "terms"]] = f"too short {HOSTILE}", 0
    proteins.loc[31:, "description"] = ["Cyclin-dependent 1", HOSTILE * 9]
    page.write(folder / "page.html", proteins)
    return folder / "page.html"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with visit(write_page(tmp_path_factory.mktemp("page")), PHONE) as seen:
        yield seen


@pytest.fixture
def page(opened):
    opened.page.reload()
    opened.page.wait_for_selector(".protein")
    yield opened.page
    assert (opened.errors, opened.requests, opened.scrolls_sideways()) == ([], [], False)


def listed(page):
    return page.locator(".protein b").all_text_contents()


def test_coverage_counts_every_protein(page):
    tiles = page.locator(".tile small").all_text_contents()
    assert tiles == ["32 of 33", "31 of 33", "1 of 33", "1 of 33"]
    page.check("#unannotated")
    assert listed(page) == ["orphan"]
    assert "no prediction: too short" in page.inner_text("#detail")


def test_search_finds_proteins_and_terms(page):
    for query in ["CDK1", "cyclin", "activity Kinase", KINASE]:
        page.fill("#search", query)
        assert listed(page) == ["cdk1"]
    page.fill("#search", "nothing like it")
    assert (page.inner_text("#count"), page.inner_text("#detail")) == ("0 proteins", "")


def test_a_protein_shows_its_specific_terms_with_their_evidence(page):
    page.fill("#search", "cdk1")
    assert page.locator(".term").all_text_contents() == ["kinase activity", "nucleus"]
    row = page.locator(".row").first.inner_text()
    for fact in ["0.90", "zero-shot", "IPR000719, IPR011009", "P06493, 62% identity"]:
        assert fact in row
    page.uncheck("#specific")
    assert page.locator(".term").first.inner_text() == "catalytic activity"


def test_a_slim_term_lists_its_proteins_a_page_at_a_time_best_first(page):
    assert page.locator(".bar .number").all_text_contents() == ["31", "1"]
    page.click(f'.bar[data-term="{MF}"]')
    pages = [listed(page)]
    while page.is_enabled("#next"):
        page.click("#next")
        pages.append(listed(page))
    assert len(pages) > 1
    assert [protein for shown in pages for protein in shown] == ["cdk1", *PLAIN]


def test_hostile_text_stays_text(page):
    page.fill("#search", HOSTILE)
    assert listed(page) == [HOSTILE]
    for place in ["#detail h2", ".term", ".evidence", ".chip", "#summary", "#coverage"]:
        assert HOSTILE in page.text_content(place)
    assert page.locator("img").count() == 0


def test_without_a_slim_the_most_frequent_terms_are_shown(tmp_path):
    text = write_page(tmp_path, OBO.replace("goslim_generic", "other")).read_text()
    assert "Most frequent terms" in text
    assert f'data-term="{KINASE}"' in text


def test_a_proteome_without_any_prediction_has_a_page(opened, tmp_path):
    page = opened.page.context.browser.new_page(offline=True)
    page.goto(write_page(tmp_path, chunks=[]).as_uri())
    page.fill("#search", "cdk1")
    assert listed(page) == ["cdk1"]
    assert page.text_content(".tile small") == "0 of 33"
