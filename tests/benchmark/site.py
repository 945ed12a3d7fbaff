"""Times the site in Chromium, on loopback. docs/browser.md has the method."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from graders.practice.site.toolchain import Toolchain
from graders.runners.wasm.runtime import numpy_wheel
from tests.benchmark import peers
from tests.benchmark.__main__ import MISTAKEN, timed
from tests.benchmark.peers import SOLUTION
from tests.sites import PATIENCE, Learner, build, chromium, gzipped_mb, serving

FLOOR_PAGE = """<script>
window.started = new Promise((resolve) => {
  new Worker("worker.js", { type: "module" }).onmessage = () => resolve(performance.now());
});
</script>"""
FLOOR_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const numpy = fetch("numpy").then((response) => response.arrayBuffer());
const python = await loadPyodide();
UNPACK;
python.runPython("import sys; sys.path.append('/kata'); import numpy");
postMessage("started");
"""
UNPACK_WHEEL = 'python.unpackArchive(await numpy, "zip", { extractDir: "/kata" })'
UNPACK_OURS = """python.runPython(`import io, zipfile; from compression.zstd import decompress
lambda it: zipfile.ZipFile(io.BytesIO(decompress(it.to_bytes()))).extractall("/kata")
`)(await numpy)"""
# The times are the page's own, in ms since it began to load.
STOPWATCH = """
window.times = {};
addEventListener("keydown", (event) => {
  if (event.key === "Enter") times = { ...times, asked: performance.now(), verdict: 0, line: 0 };
}, { capture: true });
new MutationObserver(() => {
  const has = (selector) => document.querySelector(selector) && performance.now();
  times.usable ||= has("#lesson h1") && has(".cm-content");
  times.python ||= times.usable && has("#python:empty");
  times.verdict ||= has("[role=status] .result");
  times.line ||= has(".wrong-line");
}).observe(document, { childList: true, subtree: true });
"""


def floors(folder, site):
    """Pyodide and NumPy alone: as they are published, and with this site's bytecode."""
    tools = Toolchain(print)
    published, compiled = folder / "published", folder / "compiled"
    for floor, unpack in {published: UNPACK_WHEEL, compiled: UNPACK_OURS}.items():
        shutil.copytree(tools.node_modules() / "pyodide", floor)
        worker = FLOOR_WORKER.replace("UNPACK", unpack)
        peers.write(floor, {"index.html": FLOOR_PAGE, "worker.js": worker})
    shutil.copy(numpy_wheel(), published / "numpy")
    shutil.copy(next(site.rglob("libraries.zip.zst")), compiled / "numpy")
    shutil.copy(next(site.rglob("stdlib.zip")), compiled / "python_stdlib.zip")
    return {"Pyodide and NumPy alone": published, "the same, with our bytecode": compiled}


def start_of(browser, floor):
    with serving(floor) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address, timeout=PATIENCE)
        return page.evaluate("started")


def visit(browser, site):
    """A first visit, in which the learner pastes an answer and checks it at once."""

    def check(code, expected):
        assert expected in learner.check(code)
        time.sleep(0.5)
        return learner.page.evaluate("times")

    with serving(site) as address, browser.new_context() as context:
        context.add_init_script(STOPWATCH)
        learner = Learner(context.new_page(), address).open("pca_svd")
        first = check(SOLUTION, "10/10")
        warm = [check(f"{SOLUTION}# {number}", "10/10") for number in range(3)]
        wrong = check(MISTAKEN, "Not yet")
    return {
        "lesson and editor usable": first["usable"],
        "Python loaded": first["python"],
        "first verdict": first["verdict"],
        "warm pca_svd, passing": statistics.median(it["verdict"] - it["asked"] for it in warm),
        "the same, with a mistake": wrong["verdict"] - wrong["asked"],
        "and its line marked": wrong["line"] - wrong["asked"],
    }


def download(browser, site):
    """The files that the server sends in a first visit, up to the first verdict."""
    sent = []
    with serving(site, sent.append) as address, browser.new_context() as context:
        assert "10/10" in Learner(context.new_page(), address).open("pca_svd").check(SOLUTION)
        return sent[:]


def main(folder, rounds):
    site = build(folder / "site")
    alone, check50 = floors(folder, site), timed(*peers.check50(folder / "check50"))
    with chromium() as browser:
        times = [
            {
                **{name: start_of(browser, floor) for name, floor in alone.items()},
                "check50 --dev": 1000 * check50(),
                **visit(browser, site),
            }
            for _ in range(rounds + 1)
        ]
        sent = download(browser, site)
        print(f"Chromium {browser.version}, medians of {rounds} rounds")
    medians = {name: statistics.median(it[name] for it in times[1:]) for name in times[0]}
    floor, peer = medians["Pyodide and NumPy alone"], medians["check50 --dev"]
    print(f"{'':<30} {'ms':>6} {'floor':>6} {'check50':>8}")
    for name, ms in medians.items():
        print(f"{name:<30} {ms:6.0f} {ms / floor:6.2f} {ms / peer:8.2f}")
    whole = [file for file in site.rglob("*") if file.is_file()]
    for name, files in {"download up to the first verdict": sent, "the whole site": whole}.items():
        plain = sum(file.stat().st_size for file in files) / 1e6
        print(f"{name}: {gzipped_mb(files):.2f} MB with gzip, {plain:.2f} without")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmark.site", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args().rounds)
