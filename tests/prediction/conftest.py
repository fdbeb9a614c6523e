import pytest


@pytest.fixture(scope="session")
def model(demo_run):
    return demo_run / "results" / "model"
