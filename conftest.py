"""What the tests, the doctests and the lessons share."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import melsim_core as ms
from melsim_core.search.method import METHODS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish(session):
    """Build the caches before any lesson runs, so that no progress bar is in its output."""
    if any(item.path.suffix == ".ipynb" for item in session.items):
        ms.load_collection("all")


@pytest.fixture(autouse=True)
def only_the_kits_methods():
    """Forget any method that a test defines, since other tests go through them all."""
    known = set(METHODS)
    yield
    for name in set(METHODS) - known:
        del METHODS[name]


@pytest.fixture(scope="session")
def need():
    """Skip a test that lacks something, or with MELSIM_NO_SKIPS set, fail it."""

    def need(present, reason):
        if not present:
            (pytest.fail if os.environ.get("MELSIM_NO_SKIPS") else pytest.skip)(reason)

    return need


@pytest.fixture(scope="session")
def real_data(need):
    folder = os.environ.get("MELSIM_TEST_DATA")
    need(folder and Path(folder).is_dir(), "MELSIM_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()  # Chromium opens no path with .. in it
