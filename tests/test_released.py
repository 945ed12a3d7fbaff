"""What each release wrote still opens whole, and what it offered still works."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from graders.cli.commands import kata as commands
from graders.course import catalog
from graders.course.stubs import is_stub
from graders.reports.record import Report
from tests.helpers import CATALOG, kata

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
    offered = {flag for option in commands.get_command(None, name).params for flag in option.opts}
    assert set(FLAGS[name].split()) <= offered


def test_workspace_and_progress(tmp_path):
    workspace = shutil.copytree(RELEASED / "workspace", tmp_path / "workspace")
    (workspace / "_kata").rename(workspace / ".kata")
    board = kata(cwd=workspace).stdout
    assert "PASS  center" in board
    assert "FAIL  pca_svd            8/10" in board
    assert board.count("TODO") == 14
    assert "line 30" in kata("hint", "pca_svd", cwd=workspace).stdout  # it follows the fault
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


def test_workspace_of_2_0_0_keeps_its_progress_quiz_and_interviews(tmp_path):
    workspace = shutil.copytree(RELEASED.with_name("2.0.0") / "workspace", tmp_path / "workspace")
    state = (workspace / "_kata").rename(workspace / ".kata")
    cards = json.loads((state / "quiz.json").read_text())["cards"]
    board = kata(cwd=workspace)
    assert ("PASS  center" in board.stdout, "FAIL  pca_svd" in board.stdout) == (True, True)
    assert (board.stdout.count("TODO"), board.stderr) == (14, "")
    kata("quiz", "--count", 1, cwd=workspace, typed="a\n1\n")
    assert set(cards) <= set(json.loads((state / "quiz.json").read_text())["cards"])
    assert "0:04" in kata("interview", "center", "--minutes", 0.01, cwd=workspace).stdout


def test_pack_handout_and_batch_of_2_0_0(tmp_path):
    course = shutil.copytree(RELEASED.with_name("2.0.0") / "course", tmp_path / "course")
    marks = [row["total"] for row in rows(course / "batch/grades.csv")]
    shutil.copy(course / "private/distances/solution.py", course / "handout/exercises/distances.py")
    assert kata("check", "distances", cwd=course / "handout").returncode == 0
    assert kata("gradebook", "batch", "--out", "joined", cwd=course).returncode == 0
    done = kata("batch", "class", "--assignment", "hw.toml", "--out", "batch", cwd=course)
    assert (done.returncode, "seed 3" in done.stdout, marks) == (0, True, ["30", "10"])
    for folder in ("joined", "batch"):
        assert [row["total"] for row in rows(course / folder / "grades.csv")] == marks


@pytest.mark.parametrize("release", ["1.0.0", "2.0.0"])
def test_stubs_of_a_release_are_not_taken_for_work(tmp_path, release):
    folder = tmp_path / "workspace"
    shutil.copytree(RELEASED.with_name(release) / "workspace/exercises", folder / "exercises")
    lora, whiten = folder / "exercises/lora.py", folder / "exercises/whiten.py"
    lora.write_bytes(b"\xef\xbb\xbf" + lora.read_bytes().replace(b"\n", b"\r\n"))
    whiten.write_bytes(whiten.read_bytes() + b"# my plan\n")
    work = "exercises/center.py, exercises/pca_svd.py, exercises/whiten.py."
    assert work in kata("init", folder).stdout
    assert "backups" not in kata("reset", "lora", cwd=folder).stdout
    assert "backups" in kata("reset", "whiten", cwd=folder).stdout
    assert not is_stub(CATALOG.find("lora"), (folder / "exercises/low_rank.py").read_bytes())


def test_stub_of_a_pack_of_2_0_0_is_not_taken_for_work():
    course = RELEASED.with_name("2.0.0") / "course"
    content = (course / "handout/exercises/distances.py").read_bytes()
    assert is_stub(catalog.load([course / "private"]).find("distances"), content)
