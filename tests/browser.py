"""A real browser. Import the `browser` and `page` fixtures into a test module to use them."""

import shutil

import pytest

from tests.helpers import FULL_SYSTEM


@pytest.fixture(scope="module")
def browser():
    give_up = pytest.fail if FULL_SYSTEM else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("Playwright is not installed")
    if (chromium := shutil.which("chromium")) is None:
        give_up("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=chromium))
        browser.close()


@pytest.fixture
def page(browser):
    """A test fails if its page raises an error or opens a dialog."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert faults == []
