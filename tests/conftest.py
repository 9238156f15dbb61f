import os

import pytest
from hypothesis import settings

import kgserver
from support import load_sample, serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("KGSERVER_")]:
    del os.environ[name]
os.environ["KGSERVER_EMBEDDING_MODEL"] = "none"


@pytest.fixture
def collection(tmp_path):
    """An empty collection of the test's own."""
    with kgserver.Collection(tmp_path / "collection") as opened:
        yield opened


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample collection, shared: only read it."""
    with load_sample(tmp_path_factory.mktemp("sample")) as opened:
        yield opened


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A live server on the sample collection, shared: take back what you write to it."""
    folder = tmp_path_factory.mktemp("served")
    load_sample(folder).close()
    with serving(folder) as live:
        yield live
