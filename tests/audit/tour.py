"""Grades every test submission, and runs the main commands, with whichever Python runs this."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from graders.common.paths import SOLUTIONS
from tests.audit.soak import grade, on_every_core
from tests.corpus import samples
from tests.helpers import CENTER, FLAT_MEAN, ISOLATION, KATA, center_with, write

FILES = {
    "exercises/center.py": FLAT_MEAN,
    "class/zoë/center.py": CENTER,
    "class/b/center.py": FLAT_MEAN,
    "class/c/center.py": center_with("while True: pass"),
    "hw.toml": "[exercises]\ncenter = { points = 5 }",
    "live.py": f"{FLAT_MEAN}import graders\nprint(graders.check(center))",
}
# The words, the exit status, and something that it must print.
COMMANDS = [
    ("init .", 0, "Wrote"),
    ("check center", 1, "Your steps"),
    ("", 0, "center"),
    ("hint center", 0, "line "),
    ("lesson pca_svd", 0, "Σ"),
    ("quiz center --count 1", 0, "of 1 right"),
    ("solution center --reveal", 0, "def center"),
    ("reset center", 0, "backups"),
    ("demo scree", 0, "scree.png"),
    ("grade class/b --exercise center --format html", 1, "<mark>"),
    ("grade class/c --exercise center --timeout 1", 1, "ran out of time"),
    ("grade solutions --track all", 0, "160/160"),
    (
        f"batch class --assignment hw.toml --out results --timeout 1 {' '.join(ISOLATION)}",
        0,
        "3 graded",
    ),
    ("gradebook results --out results", 0, "grades.csv"),
    ("gradescope --assignment hw.toml --out a.zip", 0, "a.zip"),
    ("pack new mine distances", 0, "solution.py"),
    ("pack check mine", 0, "passes on 20 seeds"),
    ("init starter --notebook", 0, "kata.ipynb"),
]


def wrong_verdicts():
    pool = samples()
    for sample, result in zip(pool, on_every_core(grade, pool), strict=True):
        if result.status != ("passed" if sample.is_right else "failed"):
            yield f"{sample}: {result.status}, {result.message}"


def failed_commands(folder):
    def fault(command, status, words):
        done = subprocess.run(command, cwd=folder, input=b"a\n", capture_output=True)
        printed = " ".join((done.stdout + done.stderr).decode(errors="replace").split())
        if done.returncode != status or words not in printed or "Warning: " in printed:
            yield f"{command[3:]} exits with {done.returncode}: {printed[-600:]!a}"

    write(
        folder,
        FILES | {f"solutions/{it.name}": it.read_bytes() for it in SOLUTIONS.glob("*.py")},
    )
    for words, *expected in COMMANDS:
        yield from fault([*KATA, *words.split()], *expected)
    yield from fault([sys.executable, "live.py"], 0, "mean has the wrong shape")
    write(folder, {"exercises/center.py": CENTER})
    yield from fault([*KATA, "check", "center", "--deep"], 0, "PASS")


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        commands, verdicts = list(failed_commands(Path(scratch))), list(wrong_verdicts())
    print(f"{platform.system()}, Python {platform.python_version()}, NumPy {np.__version__}")
    print(f"  {len(verdicts)} wrong verdicts in {len(samples())}, {len(commands)} failed commands")
    for fault in verdicts + commands:
        print(f"  {fault!a}")
    sys.exit(bool(verdicts or commands))
