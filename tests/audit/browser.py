"""Every test submission, typed into the site in Chromium and graded in a terminal too."""

import re
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from tests.audit.comparing import chosen, compare, outcome
from tests.helpers import write_zip
from tests.sites import Learner, build, chromium, serving

# The search comes after the verdict and takes far longer, so most checks are asked to leave it out.
OPTIONAL_SEARCH = """const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (request) {
  if (request.action === "check") request.values.locate &&= window.locates;
  postMessage.call(this, request);
};"""
READ_THE_OUTCOME = """(outcome) => [
  outcome.querySelector(".result")?.className ?? "error",
  outcome.querySelector(".verdict")?.textContent ?? "",
  outcome.dataset.mistake,
  [...outcome.querySelectorAll(".slip .quiet")].map((it) => it.textContent),
]"""
_until_the_process_ends = ExitStack()


def run(files=(), every=1, lines_every=1):
    pool = chosen(files, every)
    with tempfile.TemporaryDirectory() as scratch, serving(build(Path(scratch, "site"))) as address:
        tasks = [(one, address, number % lines_every == 0) for number, one in enumerate(pool)]
        yield from compare("browser", _in_both, tasks)


def on_the_site(learner, sample):
    learner.open(sample.exercise)
    if sample.files:
        with tempfile.TemporaryDirectory() as scratch:
            learner.load(write_zip(Path(scratch, "work.zip"), sample.sources))
    learner.check(None if sample.files else sample.code)
    classes, heading, mistake, places = learner.page.locator("#outcome").evaluate(READ_THE_OUTCOME)
    score = re.search(r"(\d+)/10", heading)
    return {
        "status": classes.split()[-1],
        "score": score and int(score[1]),
        "mistake": mistake or None,
        "lines": [int(place.split()[-1]) for place in places],
    }


def _in_both(sample, address, locate):
    # Helper files stay in a browser's storage, so those submissions get a new one.
    learner = _new_learner(address) if sample.files else _usual_learner(address)
    learner.page.evaluate("(locate) => { window.locates = locate }", locate)
    try:
        return on_the_site(learner, sample), outcome(sample, "process", locate)
    finally:
        if sample.files:
            learner.page.close()


@cache
def _browser():
    return _until_the_process_ends.enter_context(chromium())


def _new_learner(address):
    page = _browser().new_page(reduced_motion="reduce")
    page.add_init_script(OPTIONAL_SEARCH)
    page.goto(f"{address}index.html")
    page.add_style_tag(content="#reading, #exercises { display: none }")  # drawing them takes time
    return Learner(page, address)


_usual_learner = cache(_new_learner)
