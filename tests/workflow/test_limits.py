"""Input past the stated limits is refused, under a cap on memory and time."""

import gzip
import sys

import pytest

from gozero import limits

CAPPED = (
    "import resource, sys; from gozero import cli, limits; limits.DOCUMENT_BYTES = 2**25; "
    "resource.setrlimit(resource.RLIMIT_CPU, (20, 20)); "
    "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31)); sys.exit(cli.main())"
)


def ontology(*links):
    stanzas = (
        f"[Term]\nid: GO:{child:07}\nname: t\nnamespace: molecular_function\n"
        + (f"{relation} GO:{parent:07}\n" if relation else "")
        for child, relation, parent in links
    )
    return gzip.compress("\n".join(["format-version: 1.2\n", *stanzas]).encode())


def bomb(piece):
    """Four gigabytes, as a few megabytes of gzip."""
    return gzip.compress(piece * (2**20 // len(piece))) * 2**12


CHAIN = [(1, "", 0), *((n + 1, "is_a:", n) for n in range(1, limits.ONTOLOGY_DEPTH + 2))]
CYCLE = [(1, "is_a:", 2), (2, "relationship: part_of", 1)]
CASES = {
    "a line is longer than": lambda: bomb(b"x"),
    "unpacks to more than": lambda: bomb(b"! a comment\n"),
    "levels deep": lambda: ontology(*CHAIN),
    "is its own ancestor": lambda: ontology(*CYCLE),
}


@pytest.mark.parametrize("problem", CASES)
def test_refusal(run, tmp_path, problem):
    (tmp_path / "go.obo.gz").write_bytes(CASES[problem]())
    step = ("step", "ontology", "--obo=go.obo.gz", "--terms=terms", "--normal-forms=forms")
    message = run(sys.executable, "-c", CAPPED, *step, fails=True).splitlines()[-1]
    assert message.startswith("gozero: error: go.obo.gz")
    assert problem in message
    assert [path.name for path in tmp_path.iterdir()] == ["go.obo.gz"]
