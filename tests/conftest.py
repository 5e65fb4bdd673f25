import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _case_store(tmp_path_factory, worker_id):
    """One store for all the tests, and not the user's own."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    os.environ.setdefault("MLGRADER_CACHE", str(shared / "case-store"))
