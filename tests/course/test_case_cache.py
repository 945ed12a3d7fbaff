"""Inputs from the user's cache are those that would have been made, and never outdated."""

import dataclasses
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from graders.course import case_cache
from graders.course.cases import cases_of
from graders.course.rubric import rubric_of
from graders.runners.protocol import is_strided
from tests.helpers import CATALOG, CENTER, copy_of_checkout, kata, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache")
OWN = [exercise for exercise in CATALOG.exercises if not exercise.holds_solution]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write(tmp_path, {"exercises/center.py": CENTER})
    return tmp_path / "cache/pca-kata/inputs"


def spelled_out(value):
    if isinstance(value, np.ndarray):
        order = is_strided(value), value.ndim == 2 and value.flags.f_contiguous
        return value.dtype, value.shape, order, value.tobytes()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return type(value), spelled_out(vars(value))
    if isinstance(value, dict):
        return {key: spelled_out(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value), [spelled_out(item) for item in value]
    return type(value), repr(value)


@pytest.mark.parametrize("exercise", OWN, ids=lambda exercise: exercise.name)
def test_each_input_and_its_truth_come_back_bit_for_bit(exercise, cache):
    for problem in rubric_of(exercise).problems:
        made = case_cache.load_or_make(problem, "all", cases_of(problem, 3).copy)
        loaded = case_cache.load_or_make(problem, "all", make=None)
        assert spelled_out(loaded) == spelled_out(made)


def test_a_later_check_uses_the_files_and_reports_the_same(cache, tmp_path):
    write(tmp_path, {"exercises/center.py": CENTER.replace("X - mean", "X + mean")})
    first = kata("check", "center", "--format", "json").stdout
    written = {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    assert kata("check", "center", "--format", "json").stdout == first
    assert json.loads(first)["exercises"][0]["status"] == "failed"
    assert len(written) == 2
    assert {file: file.stat().st_mtime_ns for file in cache.iterdir()} == written


@pytest.mark.parametrize("kept", [0, 0.001, 0.5])
def test_a_file_that_was_cut_short_is_made_again(cache, kept):
    kata("check", "center")
    size = (file := cache / "center-fixed").stat().st_size
    os.truncate(file, int(kept * size))
    assert kata("check", "center").returncode == 0
    assert file.stat().st_size == size


def test_a_cache_that_cannot_be_written_is_done_without(cache, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    done = kata("check", "center")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_user_with_no_home_is_graded_without_a_cache(cache, tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME", raising=False)
    unknown_user = "import pwd; pwd.getpwuid = {}.__getitem__"
    program = f"{unknown_user}; from graders.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", program, "check", "center"]).returncode == 0
    assert not (tmp_path / "~").exists()


def test_a_change_to_the_graders_outdates_the_files(cache, tmp_path):
    copy_of_checkout(checkout := tmp_path / "checkout")

    def check():
        command = [sys.executable, "-m", "graders", "check", "center"]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(checkout)}).returncode

    assert check() == 0
    truth = checkout / "graders/authoring/numerics/truth.py"
    truth.write_text(truth.read_text().replace("shifted - shift,", "shifted + shift,"))
    assert check() == 1


def test_neither_the_inputs_of_a_marking_seed_nor_those_of_a_pack_are_kept(cache, tmp_path):
    assert kata("pack", "new", "mine", "halve").returncode == 0
    solution = (tmp_path / "mine/halve/solution.py").read_text()
    write(tmp_path, {"exercises/halve.py": solution})
    assert kata("check", "halve", "--pack", "mine").returncode == 0
    assert kata("check", "center", "--seed", "5").returncode == 0
    assert [file.name for file in cache.iterdir()] == ["center-fixed"]
