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
from tests.corpus import samples
from tests.helpers import CATALOG

KATA = tool("kata")
CORE = CATALOG.track("core")
# A mistake that needs two columns to show, so that the shrinker has to search.
MISTAKEN = SOLUTION.replace("Xc = X - mean", "Xc = X")


def timed(command, folder, expect=0):
    def run():
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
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


def batch(folder, size, share_wrong):
    """Distinct students, each of whose files is one of the test submissions."""
    folder = folder / f"class-{size}-{share_wrong}"
    pool = [sample for sample in samples() if not sample.files]
    for student in range(size):
        rng = random.Random(student % 100)  # every class has the same mix of slow and quick code
        for exercise in CORE:
            is_right = rng.random() >= share_wrong
            choices = [s for s in pool if s.exercise == exercise.name and s.is_right == is_right]
            code = f"{rng.choice(choices).code}\n# student {student}\n"
            write(folder, {f"in/{student}/{exercise.file_name}": code})
    return with_peak_memory([KATA, "batch", "in", "--out", "out", "--jobs", "2"], folder)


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
    }
    if options.slow_peers:
        jobs["otter check"] = timed(*peers.otter(folder / "otter"))
        jobs["nbgrader autograde"] = timed(*peers.nbgrader(folder / "nbgrader"))
    with watching(workspace(folder / "watch", pca_svd=SOLUTION)) as save:
        jobs["kata watch, save to verdict"] = save
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(options.rounds + 1)]
    # The first round fills the bytecode caches.
    medians = {name: statistics.median(times[name] for times in rounds[1:]) for name in jobs}
    floor, peer = medians["floor: import numpy"], medians["check50 --dev"]

    def show(name, seconds, remark=""):
        ratios = f"{seconds / floor:6.2f} {seconds / peer:8.2f}"
        print(f"{name:<44} {1000 * seconds:6.0f} {ratios}  {remark}", flush=True)

    print(f"{'':<44} {'ms':>6} {'floor':>6} {'check50':>8}")
    for name, seconds in medians.items():
        show(name, seconds)
    print(f"peak memory of one grading: {with_peak_memory(grade, right)[1]:.0f} MB")
    for size in options.classes:
        for share_wrong in (0, 0.25) if size <= 100 else (0.25,):
            seconds, peak = batch(folder, size, share_wrong)
            name = f"batch of {size}, {share_wrong:.0%} wrong, per exercise"
            show(name, seconds / size / len(CORE), f"{seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="tox -e bench --", description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--classes", type=int, nargs="*", default=[100], metavar="SIZE")
    parser.add_argument("--slow-peers", action="store_true", help="add otter-grader and nbgrader")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args())
