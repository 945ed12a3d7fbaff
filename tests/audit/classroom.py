"""A troublesome class gets the same grades however it is graded."""

import json
import random
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.corpus import samples
from tests.helpers import CORE, KATA, center_with, kata, wait_for, write, write_zip

SETTINGS = ["--seed", "7", "--timeout", "0.5"]
TROUBLE = [
    "while True: pass",
    "import os; os._exit(0)",
    "import ctypes; ctypes.string_at(0)",
    "while True: print(X)",
    "hoard = [bytearray(10**8) for _ in range(99)]",
]


def make_class(folder, size):
    """Of every 20: five troublemakers, a corrupt zip, two duplicates and some zips."""
    # Slow code would take about as long as the short timeout, which would be a toss-up.
    slow = re.compile("matplotlib|for |while |Fraction")
    pool = [it for it in samples() if not it.files and not slow.search(it.code)]
    rng, files = random.Random(0), {}
    for number in range(size):
        kind, name = number % 20, f"student{number:03}"
        if kind not in (7, 8):
            files = {
                f"{exercise}.py": rng.choice([it.code for it in pool if it.exercise == exercise])
                for exercise in CORE
            }
        if kind < len(TROUBLE):
            files["center.py"] = center_with(TROUBLE[kind])
        if kind == 5:
            write(folder, {f"{name}.zip": b"PK\x03\x04 cut short"})
        elif kind % 3 == 0:
            write_zip(folder / f"{name}.zip", {f"hw/{file}": code for file, code in files.items()})
        else:
            write(folder / name, files)


def reports_in(out):
    reports = [json.loads(file.read_text()) for file in sorted(out.glob("reports/*.json"))]
    batch_only = ("student", "student_id", "lms", "late")
    return [{key: it[key] for key in it if key not in batch_only} for it in reports]


def compare(folder, size):
    source = folder / "class"
    make_class(source, size)
    batch = ["batch", str(source), *SETTINGS, "--out"]
    assert kata(*batch, folder / "whole").returncode == 0
    whole, grades = reports_in(folder / "whole"), (folder / "whole/grades.csv").read_text()
    if len(whole) != size or len(grades.splitlines()) != size + 1:
        yield f"{len(whole)} reports for {size} students"

    def alone(path):
        return json.loads(kata("grade", path, *SETTINGS, "--format", "json").stdout)

    with ThreadPoolExecutor(2) as pool:
        paths = sorted(source.iterdir())
        for path, own, row in zip(paths, pool.map(alone, paths), whole, strict=True):
            if own != row:
                yield f"{path.name} differs from its own kata grade"

    with subprocess.Popen([*KATA, *batch, folder / "killed"], stderr=subprocess.DEVNULL) as victim:
        wait_for(lambda: len(list(folder.glob("killed/reports/*.json"))) >= size // 2, 900)
        victim.kill()
    if " 0 unchanged" in kata(*batch, folder / "killed").stdout:
        yield "the killed batch started again from nothing"
    shards = [folder / f"shard{number}" for number in range(1, 5)]
    for number, shard in enumerate(shards, start=1):
        kata(*batch, shard, "--shard", f"{number}/4")
    kata("gradebook", *shards, "--out", folder / "joined")
    for out in (folder / "killed", folder / "joined"):
        if reports_in(out) != whole or (out / "grades.csv").read_text() != grades:
            yield f"the {out.name} batch differs"


def run(size=200):
    with tempfile.TemporaryDirectory() as folder:
        faults = list(compare(Path(folder), size))
    yield from faults
    print(
        f"class: {len(faults)} differences for {size} students: whole, alone, killed, in 4 shards"
    )
