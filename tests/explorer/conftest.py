import os
import shutil

import pytest

from tests.product.conftest import add, triples  # noqa: F401

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    names = os.environ.get("KBBUILDER_TEST_BROWSER"), "chromium", "google-chrome", "chromium-browser"
    found = next((path for name in names if name and (path := shutil.which(name))), None)
    assert found, "these tests need Chromium or Chrome, on PATH or named by KBBUILDER_TEST_BROWSER"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def page(chromium):
    """A tab that fails its test if a script fails, the policy is broken, or anything is asked of another host."""
    from playwright.sync_api import expect

    faults = []
    expect.set_options(timeout=60_000)
    tab = chromium.new_page(viewport={"width": 1280, "height": 800})
    tab.set_default_timeout(60_000)
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("console", lambda line: faults.append(line.text) if "Policy" in line.text else None)
    tab.on(
        "request",
        lambda asked: None if asked.url.startswith(("file:", "http://127.0.0.1:")) else faults.append(asked.url),
    )
    yield tab
    tab.close()
    assert faults == []
