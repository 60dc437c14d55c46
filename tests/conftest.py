"""Settings shared by all the tests."""

import gc
import os
import shutil

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def chromium():
    """The path of Chromium. Without one the test is skipped, except in CI, where it fails."""
    names = (os.environ.get("TTT_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        reason = "no Chromium on the PATH: install it, or set TTT_CHROMIUM to a browser's path"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return path


@pytest.fixture(scope="module")
def browser(chromium):
    """Playwright's handle on that Chromium, closed after each file so that kernels can run."""
    from playwright.sync_api import sync_playwright

    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser
        browser.close()


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported, and most of its runs."""
    gc.freeze()
    gc.set_threshold(20_000)
