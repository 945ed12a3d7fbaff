"""The site fetches a data set only when its demo opens."""

import pytest

from graders.practice.demos.lab import DATA_FOLDER
from tests.browser import browser  # noqa: F401
from tests.helpers import solution
from tests.sites import Learner, address, contents, profile, site  # noqa: F401

# ruff: noqa: F811


@pytest.mark.slow
def test_data_is_fetched_only_when_its_demo_opens(browser, address):
    def fetched():
        return {url.rpartition("/")[2] for url in asked if "/data-" in url}

    asked = []
    with profile(browser) as context:
        context.on("request", lambda request: asked.append(request.url))
        learner = Learner(context.new_page(), address)
        assert "10/10" in learner.open("standardize").check(solution("standardize"))
        learner.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        kept = learner.page.evaluate(
            """async () => (await Promise.all((await caches.keys()).map(
                async name => (await caches.open(name)).keys()))).flat().map(one => one.url)"""
        )
        assert any(url.endswith("libraries.zip.zst") for url in kept)
        asked += kept
        assert fetched() == set()
        learner.open("standardize", "demo").shows("Using your standardize.")
        learner.shows("342 penguins")
        assert fetched() == {"data-penguins.csv"}


def test_licences_credit_the_data(site):
    credits = (DATA_FOLDER / "CREDITS.txt").read_text(encoding="utf-8").strip()
    assert credits in (site / "licenses.txt").read_text(encoding="utf-8")


def test_no_archive_holds_the_data(site):
    names = {file.name for file in DATA_FOLDER.iterdir()}
    assert [path for path in contents(site) if path.rpartition("/")[2] in names] == []
