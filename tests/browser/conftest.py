import pytest

from tests.browser.lab import CHROMIUM, serve


@pytest.fixture(scope="module")
def lab(tmp_path_factory, need):
    need(CHROMIUM, "Chromium is not on the PATH, and MELSIM_CHROMIUM does not name it")
    with serve(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
