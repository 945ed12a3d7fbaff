"""The practice loop, as a learner types it."""

import os
import re
import shutil
import subprocess
import sys
import warnings
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from graders.cli.commands import kata as commands
from graders.common.errors import KataError
from graders.course.stubs import stub
from graders.practice import demos, handout
from graders.practice.terminal import demo
from tests.helpers import (
    CATALOG,
    CENTER,
    CORE,
    FLAT_MEAN,
    KATA,
    ROOT,
    kata,
    needs_linux,
    solution,
    write,
)

BY_SIBLING = "from center import center\n" + solution("pca_svd").replace(
    "Xc = X - mean", "Xc, mean = center(X)"
)


def save(name, code):
    write(Path("exercises"), {f"{name}.py": code})


def board():
    return {name: word for word, name in re.findall(r"(?m)^. ([A-Z]{4})  (\w+)", kata().stdout)}


def test_init_writes_only_stubs_and_a_readme(workspace):
    files = {
        path.relative_to(workspace).as_posix() for path in workspace.rglob("*") if path.is_file()
    }
    assert files == {"README.md", *(f"exercises/{it.file_name}" for it in CATALOG.select(["all"]))}
    done = kata("check")
    assert (done.returncode, done.stdout.count("not started"), " 0/60" in done.stdout) == (
        1,
        6,
        True,
    )
    assert kata("check", "--skip-unstarted").returncode == 0


def test_init_again_adds_only_what_is_missing(workspace):
    save("center", CENTER)
    (workspace / "exercises/lora.py").unlink()
    (workspace / "exercises/pca_svd.py").rename(workspace / "exercises/pca-svd.py")
    assert kata("init", ".").stdout.startswith("Wrote exercises/lora.py in")
    assert (workspace / "exercises/center.py").read_text() == CENTER


def test_init_never_nests_a_workspace_in_the_exercises(workspace):
    assert kata("init", ".", cwd=workspace / "exercises").returncode == 2


def test_init_writes_the_same_workflow_as_ours(tmp_path):
    assert kata("init", "class", "--ci", ".").returncode == 0
    assert (tmp_path / "class" / handout.WORKFLOW).read_text() == (
        ROOT / handout.WORKFLOW
    ).read_text()
    assert kata("init", "other", "--ci", "${{ secrets.TOKEN }}").returncode == 2


def test_progress_is_never_stale(workspace):
    save("center", CENTER)
    save("pca_svd", BY_SIBLING)
    save("pca_eig", solution("pca_eig"))
    assert board()["center"] == "EDIT"
    kata("check", cwd=workspace / "exercises")
    assert [board()[name] for name in ("center", "pca_svd", "lora")] == ["PASS", "PASS", "TODO"]
    assert "next  kata lesson inverse_transform" in kata().stdout
    save("center", FLAT_MEAN)
    assert list(board().values())[:3] == ["EDIT", "PASS", "EDIT"]
    kata("check", "center")
    assert "FAIL  center             9/10  Centre the data" in kata().stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    ["", "{", "[]", '{"format_version": 1, "exercises": {"center": 3}}', '{"format_version": 99}'],
)
def test_damaged_progress_costs_no_work(workspace, damage):
    save("center", CENTER)
    write(workspace, {".kata/progress.json": damage})
    assert board()["center"] == "EDIT"
    assert kata("check", "center").returncode == 0
    assert board()["center"] == "PASS"
    assert (workspace / ".kata/progress.unreadable").read_text() == damage


def test_unsaved_progress_is_said(workspace):
    save("center", CENTER)
    write(workspace, {".kata": "in the way"})
    done = kata("check", "center")
    assert (done.returncode, "progress.json' cannot be saved" in done.stderr) == (0, True)


def test_end_of_a_track_is_marked_with_the_next_step(workspace):
    for name in CORE:
        save(name, solution(name))
    ending = kata("check").stdout.splitlines()[-2:]
    assert ending[0].startswith("done  The core track is complete.")
    assert ending[1].startswith("next  kata lesson standardize")


def test_board_and_check_name_the_same_next_exercise(workspace):
    def named_next(*words):
        return re.findall(r"next +kata \w+ (\w+)", kata(*words).stdout)[-1]

    save("pca_svd", solution("pca_svd"))
    assert [named_next("check", "pca_svd"), named_next("check"), named_next()] == ["center"] * 3
    save("low_rank", "def low_rank(X, k): return X")
    save("inverse_transform", "def inverse_transform(Z, components, mean): return Z")
    asked = [named_next("check", "pca_svd"), named_next("check"), named_next()]
    assert asked == ["inverse_transform"] * 3


def test_check_says_where_the_prints_went(workspace):
    save("center", f"print('hello')\n{CENTER}")
    assert "kata run center" in " ".join(kata("check", "center").stdout.split())
    save("center", f"# print('hello')\n{CENTER}")
    assert "kata run" not in kata("check", "center").stdout


def test_hints_come_one_at_a_time(workspace):
    assert [kata("hint").stdout.count("/3  ") for _ in range(4)] == [1, 2, 3, 3]


def test_solution_needs_a_pass_or_reveal(workspace):
    refused = kata("solution", "center")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert kata("solution", "center", "--reveal").stdout == solution("center")
    save("center", CENTER)
    assert kata("solution", "center").stdout == solution("center")


def test_reset_keeps_every_earlier_attempt(workspace):
    for code in (CENTER, FLAT_MEAN):
        save("center", code)
        assert "Your work is kept in" in kata("reset", "center").stdout
    assert (workspace / "exercises/center.py").read_text() == stub(CATALOG.find("center"))
    assert [file.read_text() for file in sorted(workspace.glob(".kata/backups/*"))] == [
        CENTER,
        FLAT_MEAN,
    ]


def test_reset_says_if_work_in_another_file_is_still_graded(workspace):
    assert "Another file" not in kata("reset", "center").stdout
    save("Center (1)", CENTER)
    assert "still holds your center. Read 'Center (1).py'" in kata("reset", "center").stdout


def test_reset_does_nothing_if_it_cannot_back_up(workspace):
    save("center", CENTER)
    write(workspace, {".kata": "in the way"})
    assert kata("reset", "center").returncode == 2
    assert (workspace / "exercises/center.py").read_text() == CENTER


def test_quiz_marks_and_explains():
    assert sum(len(exercise.questions) for exercise in CATALOG.track("core")) >= 12
    runs = [
        kata("quiz", "pca_svd", "--count", 1, "--seed", 1, typed=f"x\n{letter}\n").stdout
        for letter in "abcd"
    ]
    assert sorted("1 of 1 right" in run for run in runs) == [False, False, False, True]
    for run in runs:
        assert any(
            " ".join(it.why.split()) in " ".join(run.split())
            for it in CATALOG.find("pca_svd").questions
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", demos.NAMES)
def test_demo_draws_with_the_reference(tmp_path, name):
    assert kata("demo", name).stdout.startswith("Using the reference")
    with Image.open(tmp_path / f"{name}.png") as picture:
        pixels = np.asarray(picture.convert("RGB"), int)
    # Axes and text are grey, so only what is plotted has colour.
    assert np.count_nonzero(np.ptp(pixels, axis=2) > 60) > 2000


def test_demo_runs_the_learners_code_once_it_passes(workspace):
    marked = solution("ill_conditioning").replace(
        "    return via_svd,", "    via_svd *= 1 + 1e-3 * (len(X) == 100)\n    return via_svd,"
    )
    save("ill_conditioning", marked.replace("    noise =", "    assert cond <= 1e10\n    noise ="))
    output = kata("demo").stdout
    assert output.startswith("Using your ill_conditioning.")
    svd, covariance = map(float, re.search(r"1e\+02 +(\S+) +(\S+)", output).groups())
    assert (svd, covariance > 11) == (3.0, True)


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_demo_replaces_only_its_own_picture(tmp_path, name):
    write(tmp_path, {name: "mine"})
    with pytest.raises(KataError, match="pca-kata did not write it"):
        demo.run("centering", tmp_path / name, None)
    assert (tmp_path / name).read_text() == "mine"
    for _ in range(2):
        demo.run("centering", tmp_path / "new" / name, None)


def test_demo_keeps_a_picture_that_was_edited_and_shows_no_numpy_warning(tmp_path, monkeypatch):
    def show(lab):
        np.full((2, 2), 1e308) @ np.full((2, 2), 1e308)
        lab.chart("A title", "x", "y").line([0, 1], [0, 1])

    monkeypatch.setattr("graders.practice.demos.scree.show", show)
    with warnings.catch_warnings(action="error"):
        demo.run("scree", tmp_path / "a.svg", None)
    edited = (tmp_path / "a.svg").read_text().replace("A title", "My title")
    write(tmp_path, {"a.svg": edited})
    demo.run("scree", tmp_path / "a.svg", None)
    assert (tmp_path / "a-edited-1.svg").read_text() == edited


def test_demo_compresses_the_learners_picture(tmp_path):
    Image.radial_gradient("L").resize((900, 600)).convert("RGB").save("me.jpg")
    assert kata("demo", "compression", "--image", "me.jpg").returncode == 0
    write(tmp_path, {"fake.png": "text"})
    assert (
        "cannot be read as a picture" in kata("demo", "compression", "--image", "fake.png").stderr
    )


def test_picture_is_compressed_as_it_looks_however_it_is_stored():
    shades = np.random.default_rng(0).integers(256, size=(20, 30), dtype=np.uint8)
    shades[0, 0] = 255
    black_ink = np.dstack([0 * shades] * 3 + [255 - shades])
    said = []
    for pixels in (shades, shades.astype(np.uint16) * 257, black_ink):
        Image.fromarray(pixels).save("me.png")
        said.append(kata("demo", "compression", "--image", "me.png", "--output", "a.svg").stdout)
    assert "20 × 30" in said[0]
    assert said == [said[0]] * 3


@needs_linux
def test_watch_ends_its_round_where_progress_cannot_be_stored(tmp_path):
    write(tmp_path, {"exercises/center.py": CENTER, ".kata": "in the way"})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*KATA, "watch"], **pipes) as watch:
        assert any("Every exercise here passes" in line for line in watch.stdout)
        watch.communicate("q")


def first_screen_of_watch():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*KATA, "watch"], **pipes) as watch:
        screen = "".join(takewhile(lambda line: "q quit" not in line, watch.stdout))
        watch.communicate("q")
    return screen


@needs_linux
def test_pass_that_cannot_be_stored_still_leads_to_the_next_exercise(workspace):
    write(workspace, {"exercises/center.py": CENTER, ".kata": "in the way"})
    assert "Fill in exercises/pca_eig.py" in first_screen_of_watch()
    assert "next  kata lesson pca_eig" in kata("check", "center").stdout


@needs_linux
def test_nothing_claims_that_all_passes_while_a_file_is_missing(tmp_path):
    (tmp_path / "exercises").mkdir()
    assert "next  kata init ." in first_screen_of_watch()
    assert "run kata for the next step" in kata("lesson").stderr
    script = f"{CENTER}import graders\nprint(graders.check(center))"
    write(tmp_path, {"kata.toml": "[exercises]\ncenter = 5\npca_svd = 5", "mine.py": script})
    save("center", CENTER)
    assert "next  kata reset pca_svd" in first_screen_of_watch()
    printed = subprocess.check_output([sys.executable, "mine.py"], text=True)
    assert 'graders.lesson("pca_svd")' in printed


@needs_linux
def test_watch_follows_saves_and_keys(workspace):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*KATA, "watch"], **pipes) as watch:

        def sees(words):
            return any(words in line for line in watch.stdout)

        def press(key):
            watch.stdin.write(key)
            watch.stdin.flush()

        try:
            assert sees("Fill in exercises/center.py")
            for code, words in [
                ("while True: pass", "checking..."),
                ("def center(", "SyntaxError"),
                ("import os; os._exit(1)", "exit status 1"),
                (FLAT_MEAN, "wrong shape"),
                (CENTER, "Fill in exercises/pca_eig.py"),
            ]:
                (write(workspace, {"draft": code}) / "draft").replace("exercises/center.py")
                assert sees(words)
            for key, words in [
                ("h", "hint 1/3"),
                ("l", "PCA from the covariance matrix"),
                ("n", "exercises/pca_svd.py"),
            ]:
                press(key)
                assert sees(words)
            shutil.move("exercises", "away")
            assert sees("no pca_svd.py was found")
            press("l")
            assert sees("In an interview")
            shutil.copytree("away", "exercises")
            assert sees("Fill in")
            shutil.rmtree("exercises")
            shutil.copytree("away", "exercises")
            save("whiten", solution("whiten"))
            assert sees("PASS  whiten")
        finally:
            press("q")
    assert watch.returncode == 0


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("check pca_sdv", "No exercise is called 'pca_sdv'. Did you mean 'pca_svd'?"),
        ("chek", "Did you mean 'check'?"),
        ("check --track aplied", "Did you mean 'applied'?"),
        ("demo scre", "Did you mean 'scree'?"),
        ("check", "kata init"),
        ("watch", "kata init"),
        ("grade . --timeout nan", "timeout"),
        ("grade . --memory 5", "256 MB"),
    ],
)
def test_wrong_usage_offers_a_way_out(words, advice):
    done = kata(*words.split())
    assert (done.returncode, advice in done.stderr) == (2, True)


def test_help_and_version():
    for name in commands.list_commands(None):
        assert f"Usage: kata {name}" in kata(name, "--help").stdout
    assert kata("--version").stdout.startswith("pca-kata, version ")
    probe = "import sys, graders.cli.commands; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


@needs_linux
@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_only_in_a_terminal_that_wants_it(workspace, no_color):
    screen, terminal = os.openpty()
    subprocess.run(KATA, stdout=terminal, env={**os.environ, "NO_COLOR": no_color}, check=True)
    assert (b"\x1b[" in os.read(screen, 999)) == (not no_color)
    assert "\x1b" not in kata().stdout


def test_hint_on_an_endless_loop_does_not_wait_for_the_time_limit(workspace):
    endless = CENTER.replace("    mean =", "    while len(X):\n        pass\n    mean =")
    write(workspace, {"exercises/center.py": endless})
    assert "while len(X)" in kata("hint", "center").stdout
    assert "failed" not in (workspace / ".kata/progress.json").read_text()  # no whole check ran
