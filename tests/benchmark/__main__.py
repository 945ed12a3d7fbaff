"""Times our commands beside the floor and the peers. docs/performance.md has the method."""

import argparse
import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmark import peers
from tests.benchmark.peers import SOLUTION, tool, write
from tests.corpus import Sample, samples, slips
from tests.helpers import CATALOG

KATA = tool("kata")
CORE = CATALOG.track("core")
# A mistake that needs two columns to show, so that the shrinker has to search.
MISTAKEN = SOLUTION.replace("Xc = X - mean", "Xc = X")
NOTEBOOK_CELL = """
import graders, statistics, time
times = []
for _ in range(9):
    start = time.perf_counter()
    assert graders.check(pca_svd).status == "passed"
    times.append(time.perf_counter() - start)
    time.sleep(0.5)
print(statistics.median(times))
"""


def timed(command, folder, expect=0, *, empty_cache=False):
    def run():
        env = os.environ | ({"XDG_CACHE_HOME": tempfile.mkdtemp(dir=folder)} if empty_cache else {})
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == expect, done.stdout + done.stderr
        return time.perf_counter() - start

    return run


def workspace(folder, **code):
    write(folder, {f"exercises/{name}.py": text for name, text in code.items()})
    return folder


@contextlib.contextmanager
def watching(folder):
    """Gives a job that saves pca_svd.py and waits for `kata watch` to pass it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([KATA, "watch", "pca_svd"], cwd=folder, **pipes) as watch:

        def verdict():
            assert any(line.startswith("PASS  pca_svd") for line in watch.stdout)

        def save():
            start = time.perf_counter()
            (folder / "exercises/pca_svd.py").write_text(f"{SOLUTION}\n# {start}\n")
            verdict()
            elapsed = time.perf_counter() - start
            time.sleep(0.6)  # it prepares for the next save, which must not slow the next job
            return elapsed

        verdict()
        time.sleep(2)
        try:
            yield save
        finally:
            watch.communicate("q")


def failing_checks(folder, peer):
    """A cold check of each slip, with the search and without. The peer is timed in between."""
    found, plain, beside = [], [], []
    for number, sample in enumerate(slips("fourth")):
        home = workspace(folder / f"slip-{number}", **{sample.exercise: sample.code})
        check = [KATA, "check", sample.exercise]
        found.append(timed(check, home, expect=1)())
        plain.append(timed([*check, "--no-locate"], home, expect=1)())
        if number % 8 == 0:
            beside.append(peer())
    extra = max(with_line - without for with_line, without in zip(found, plain, strict=True))
    middle = statistics.median(found)
    print(
        f"{len(found)} failing checks, with the line: median {1000 * middle:.0f} ms, "
        f"{middle / statistics.median(beside):.2f} x check50; the search adds at most {extra:.1f} s"
    )


def warm_notebook_check(folder):
    write(folder, {"cell.py": f"{SOLUTION}\n{NOTEBOOK_CELL}"})
    return float(subprocess.check_output([sys.executable, "cell.py"], cwd=folder).split()[-1])


def with_peak_memory(command, folder):
    """Seconds, and the greatest sum of resident memory over all its processes, in MB."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, cwd=folder, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.01 if time.perf_counter() - start < 3 else 0.25)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def batch(folder, size, pool, share_wrong, *flags):
    """Distinct students, each of whose files is drawn from the pool."""
    for student in range(size):
        rng = random.Random(student % 100)  # every class has the same mix of slow and quick code
        for exercise in CORE:
            is_right = rng.random() >= share_wrong
            choices = [s for s in pool if s.exercise == exercise.name and s.is_right == is_right]
            code = f"{rng.choice(choices).code}\n# student {student}\n"
            write(folder, {f"in/{student}/{exercise.file_name}": code})
    return with_peak_memory([KATA, "batch", "in", "--out", "out", "--jobs", "2", *flags], folder)


def main(folder, options):
    right = workspace(folder / "right", **{exercise.name: exercise.solution for exercise in CORE})
    wrong = workspace(folder / "wrong", pca_svd=MISTAKEN)
    grade = [KATA, "grade", "exercises", "--isolation", "sandbox"]
    jobs = {
        "floor: import numpy": timed([sys.executable, "-c", "import numpy"], folder),
        "plain pytest": timed(*peers.plain_pytest(folder / "pytest")),
        "check50 --dev": timed(*peers.check50(folder / "check50")),
        "kata --help": timed([KATA, "--help"], folder),
        "kata check pca_svd": timed([KATA, "check", "pca_svd"], right),
        "the same, with a mistake": timed([KATA, "check", "pca_svd"], wrong, expect=1),
        "kata grade, six, sandboxed": timed(grade, right),
        "one check, with an empty cache": timed(
            [KATA, "check", "pca_svd"], right, empty_cache=True
        ),
        "six, with an empty cache": timed(grade, right, empty_cache=True),
    }
    if options.slow_peers:
        jobs["otter check"] = timed(*peers.otter(folder / "otter"))
        jobs["nbgrader autograde"] = timed(*peers.nbgrader(folder / "nbgrader"))
    with watching(workspace(folder / "watch", pca_svd=SOLUTION)) as save:
        jobs["kata watch, save to verdict"] = save
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(options.rounds + 1)]
    # The first round fills the caches of bytecode and inputs.
    medians = {name: statistics.median(times[name] for times in rounds[1:]) for name in jobs}
    floor, peer = medians["floor: import numpy"], medians["check50 --dev"]

    def show(name, seconds, remark="", peer=peer):
        ratios = f"{seconds / floor:6.2f} {seconds / peer:8.3f}"
        print(f"{name:<44} {1000 * seconds:6.0f} {ratios}  {remark}", flush=True)

    print(f"{'':<44} {'ms':>6} {'floor':>6} {'check50':>8}")
    for name, seconds in medians.items():
        show(name, seconds)
    print(f"peak memory of one grading: {with_peak_memory(grade, right)[1]:.0f} MB")
    show("graders.check(pca_svd), warm", warm_notebook_check(folder / "notebook"))
    if options.slips:
        failing_checks(folder, jobs["check50 --dev"])
    varied = [sample for sample in samples() if not sample.files]
    references = [Sample(it.name, it.name, "pass", "", it.solution) for it in CORE]
    kinds = {
        "the references": (references, 0),
        "all right": (varied, 0),
        "a quarter wrong, no search": (varied, 0.25, "--no-locate"),
        "a quarter wrong": (varied, 0.25),
    }
    if options.wasm:
        seconds, peak = batch(folder / "wasm", 40, varied, 0.25, "--isolation", "wasm")
        print(f"batch of 40 in WebAssembly, a quarter wrong: {seconds:.0f} s, {peak:.0f} MB")
    for size in options.classes:
        for kind in kinds if size <= 100 else ["a quarter wrong"]:
            # A machine's speed drifts, so the peer is timed on either side of each batch.
            beside = [jobs["check50 --dev"]() for _ in range(7)]
            seconds, peak = batch(folder / f"{size}, {kind}", size, *kinds[kind])
            beside += [jobs["check50 --dev"]() for _ in range(7)]
            remark = f"each exercise; {seconds:.1f} s, {peak:.0f} MB"
            each = seconds / size / len(CORE)
            show(f"batch of {size}: {kind}", each, remark, statistics.median(beside))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="tox -e bench --", description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--classes", type=int, nargs="*", default=[100], metavar="SIZE")
    parser.add_argument("--no-slips", dest="slips", action="store_false")
    parser.add_argument("--no-wasm", dest="wasm", action="store_false")
    parser.add_argument("--slow-peers", action="store_true", help="add otter-grader and nbgrader")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args())
