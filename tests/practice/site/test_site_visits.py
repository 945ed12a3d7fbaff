"""Visits that start badly or from afar: a cut download, older work, and an older Safari."""

import json
import threading

import pytest

from tests.browser import browser  # noqa: F401
from tests.helpers import CENTER
from tests.sites import PATIENCE, RELEASED, Learner, address, gzipped_mb, profile, serving, site  # noqa: F401

# ruff: noqa: F811

FILL_THE_DATABASE = """({ version, store, entries }) => new Promise((resolve) => {
  const opening = indexedDB.open(`pca-kata ${new URL(".", location.href).pathname}`, version);
  opening.onupgradeneeded = () => {
    const fresh = opening.result.createObjectStore(store);
    for (const [key, value] of Object.entries(entries)) fresh.put(value, key);
  };
  opening.onsuccess = () => resolve(opening.result.close());
})"""
AS_SAFARI_16_4 = """
for (const path of `Promise.withResolvers Promise.try Object.groupBy Map.groupBy Array.fromAsync
  URL.canParse URL.parse AbortSignal.any Set.prototype.union Set.prototype.intersection
  Set.prototype.difference ArrayBuffer.prototype.transfer Response.prototype.bytes RegExp.escape
  Uint8Array.fromBase64 Uint8Array.prototype.toBase64 Iterator.prototype.map Iterator.prototype.filter
  Iterator.prototype.toArray Float16Array requestIdleCallback WebAssembly.Suspending
  WebAssembly.promising WebAssembly.JSTag`.split(/\\s+/)) {
  const names = path.split("."), last = names.pop();
  delete names.reduce((owner, name) => owner[name], globalThis)[last];
}
"""


def test_one_reads_and_types_while_python_loads_and_a_verdict_needs_at_most_12_mb(browser, site):
    sent, may_load = [], threading.Event()

    def before_sending(file):
        sent.append(file)
        if file.suffix == ".wasm":
            may_load.wait(PATIENCE / 1000)

    with serving(site, before_sending) as address, profile(browser) as context:
        learner = Learner(context.new_page(), address).open("center")
        learner.shows("Centring the data")
        learner.start_check(CENTER)
        learner.shows("X - mean", learner.editor)
        learner.shows("Loading Python, then checking")
        may_load.set()
        assert "10/10" in learner.outcome()
        learner.shows("Works offline.")
    assert {"index.html", "pyodide.asm.wasm", "libraries.zip.zst"} <= {file.name for file in sent}
    assert gzipped_mb(sent) <= 12


def test_work_from_2_0_0_opens_whole_and_is_graded_again(browser, address):
    database = json.loads((RELEASED / "indexeddb.json").read_bytes())
    with profile(browser) as context:
        page = (learner := Learner(context.new_page(), address)).page
        page.goto(f"{address}licenses.txt")
        page.evaluate(FILL_THE_DATABASE, database)
        page.goto(address)
        learner.shows("# café: a draft of whiten")
        learner.has_standing("center", "passed")
        learner.press("Backups")
        assert page.locator("#backup-list pre").all_text_contents() == ["# a first try at whiten\n"]
        learner.press("Close")
        earlier = learner.open("whiten", "hints").page.locator("#hints-so-far").inner_text()
        learner.press("Hint")
        page.locator("#next-hint", has_not_text="Looking").wait_for(state="attached")
        assert earlier and earlier in page.locator("#hints-so-far").inner_text()
        learner.open("center", "quiz").shows("Question 1 of")
        assert "10/10" in learner.check()
        learner.press("tools.py")
        learner.shows("def center")


@pytest.mark.slow
@pytest.mark.parametrize("asset", ["pyodide.asm.wasm", "stdlib.zip", "libraries.zip.zst"])
def test_python_that_fails_to_load_is_said(browser, address, asset):
    # Pyodide logs errors of its own here, which `profile` would take for faults.
    with browser.new_context(service_workers="block") as context:
        context.route(f"**/{asset}", lambda route: route.abort())
        learner = Learner(context.new_page(), address).open("center")
        assert "Python could not be loaded" in learner.check(CENTER)
        if asset == "libraries.zip.zst":  # Once shows that the next check tries again.
            context.unroute(f"**/{asset}")
            assert "10/10" in learner.check()


@pytest.mark.slow
def test_it_needs_nothing_that_safari_16_4_lacks(browser, address, site):
    [worker], [styles] = site.rglob("worker.js"), site.rglob("styles.css")
    older = AS_SAFARI_16_4 + worker.read_text(encoding="utf-8")
    with profile(browser, service_workers="block", color_scheme="dark") as context:
        context.add_init_script(AS_SAFARI_16_4)
        context.route(
            "**/worker.js", lambda route: route.fulfill(body=older, content_type="text/javascript")
        )
        page = (learner := Learner(context.new_page(), address).open("center")).page
        assert "10/10" in learner.check(CENTER)
        assert page.workers[0].evaluate("typeof Promise.withResolvers") == "undefined"
        assert page.locator(".banner:visible").count() == 0
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    for file in (styles, site / "index.html"):
        assert "light-dark(" not in file.read_text(encoding="utf-8")
