import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import gozero
from gozero.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo():
    """The folder of bundled demo data."""
    return Path(gozero.__file__).parent / "demo"


@pytest.fixture(scope="session")
def shared():
    """The folder that holds benchmark/ and samples/: real data too large to commit."""
    if not os.environ.get("GOZERO_DATA"):
        pytest.skip("needs real data: set GOZERO_DATA to the folder with benchmark/ and samples/")
    return Path(os.environ["GOZERO_DATA"]).resolve()


@pytest.fixture
def cli(capsys):
    """Run the command in this process, and return its exit code, output and messages."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
