"""What 1.0.0 wrote still opens whole, and what it offered still works."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from graders.cli import kata as commands
from graders.reports.record import Report
from tests.helpers import kata

RELEASED = Path(__file__).parent / "released/1.0.0"
LIMITS = "--track --seed --timeout --allow-import"
FLAGS = {
    "check": f"{LIMITS} --memory --skip-unstarted --format --output",
    "grade": f"{LIMITS} --memory --exercise --isolation --user --skip-unstarted --format --output",
    "batch": f"{LIMITS} --memory --out --exercise --isolation --jobs --shard",
    "gradebook": "--out --fill --column",
    "gradescope": f"{LIMITS} --out --exercise --require",
    "solution": "--reveal",
    "quiz": "--track --count --seed",
    "demo": "--output --image",
    "init": "--track --ci",
    **dict.fromkeys(["watch", "lesson", "hint", "reset"], ""),
}


def holds(new, old):
    """Whether nothing of the old is lost or changed. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def rows(file):
    with file.open(encoding="utf-8", newline="") as sheet:
        return list(csv.DictReader(sheet))


@pytest.mark.parametrize("name", FLAGS)
def test_every_command_keeps_its_flags(name):
    offered = {flag for option in commands.commands[name].params for flag in option.opts}
    assert set(FLAGS[name].split()) <= offered


def test_workspace_and_progress(tmp_path):
    workspace = shutil.copytree(RELEASED / "workspace", tmp_path / "workspace")
    (workspace / "_kata").rename(workspace / ".kata")
    board = kata(cwd=workspace).stdout
    assert "PASS  center" in board
    assert "FAIL  pca_svd            8/10 divides-by-n" in board
    assert board.count("TODO") == 14
    assert "hint 3/" in kata("hint", "pca_svd", cwd=workspace).stdout
    assert "hint 2/" in kata("hint", "pca_eig", cwd=workspace).stdout
    assert (workspace / ".kata/backups/whiten-2026-12-26-1.py").is_file()


def test_report_reads_back_and_a_new_one_has_its_fields():
    stored = (RELEASED / "report.json").read_text()
    old = json.loads(stored)
    assert holds(Report.from_json(stored).to_dict(), old)
    new = json.loads(kata("grade", RELEASED / "workspace", "--seed", 3, "--format", "json").stdout)
    assert set(old) <= set(new)
    for then, now in zip(old["exercises"], new["exercises"], strict=True):
        assert set(then) <= set(now)
        assert holds(now, {key: then[key] for key in ("name", "status", "score", "mistake")})


def test_batch_is_joined_and_carried_on(tmp_path):
    out, old = shutil.copytree(RELEASED / "batch", tmp_path / "out"), RELEASED / "batch"
    assert kata("gradebook", out, "--out", "joined").returncode == 0
    assert holds(rows(tmp_path / "joined/grades.csv"), rows(old / "grades.csv"))
    for report in old.glob("reports/*.json"):
        joined = (tmp_path / "joined/reports" / report.name).read_text()
        assert holds(json.loads(joined), json.loads(report.read_text()))
    assert (
        "seed 3"
        in kata("batch", RELEASED / "download", "--out", out, "--exercise", "center").stdout
    )
    assert holds(rows(out / "grades.csv"), rows(old / "grades.csv"))
