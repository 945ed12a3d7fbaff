"""The mock interview, through the real command."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

from graders.course.catalog import POINTS
from graders.grading.api import grade_submission
from graders.grading.selection import select as select_exercises
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.practice.interview import open_questions
from graders.practice.interview.history import Answer, Round
from graders.practice.interview.task import Task, statement
from tests.corpus import interview_samples
from tests.helpers import (
    CATALOG,
    CENTER,
    FLAT_MEAN,
    KATA,
    ROOT,
    kata,
    needs_linux,
    solution,
)

pytestmark = needs_linux
NEW_ROWS = """
def project_new_rows(train, new, k):
    _, W, _, mean = pca_svd(train, k)
    return (new - mean) @ W, W
"""
ROUTES = solution("pca_eig") + solution("pca_svd")
RIGHT = ROUTES + NEW_ROWS
OWN_MEAN = RIGHT.replace("new - mean", "new - new.mean(axis=0)")


class Interview(subprocess.Popen):
    """A running round, and all that it has printed."""

    def __init__(self, *words):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        super().__init__([*KATA, "interview", *words], **pipes)
        self.screen = ""
        self.file = Path(self.until("Write it in").split(" in ", 1)[1].strip())

    def until(self, words):
        for line in self.stdout:
            self.screen += line
            if words in line:
                return line
        raise AssertionError(f"{words} never came:\n{self.screen}")

    def save(self, code, until="Attempt"):
        draft = self.file.with_suffix(".tmp")
        draft.write_text(code)
        draft.replace(self.file)
        self.until(until)

    def type(self, keys):
        self.stdin.write(keys)
        self.stdin.flush()

    def finish(self, keys=""):
        """Type the keys, end the input, and return what is printed from here on."""
        self.type(keys)
        self.stdin.close()
        rest = self.stdout.read()
        self.screen += rest
        self.wait()
        return rest


def rounds():
    return json.loads(Path(".kata/interviews.json").read_text())["rounds"]


def flat(text):
    return " ".join(text.split())


def test_classic_round_from_a_blank_file_to_a_pass(workspace):
    board = kata().stdout
    with Interview() as run:
        assert (run.file.read_text(), "Part 2" in run.screen) == ("", False)
        run.save(solution("pca_eig"), "Part 2 of 3")
        assert "pca_svd is not written yet." in run.screen
        run.save(ROUTES, "Part 3 of 3")
        run.save(RIGHT, "Open questions")
        end = run.finish("\nIt squares\nthe condition.\n\n7\n1, 3\n" + "?\nall\n" * 3)
    assert run.returncode == 0
    assert "Which route is more stable" in end
    assert end.count("A model answer") == 4
    assert "Type the numbers of the key points, from 1 to 3" in end
    assert "11 of 12 key points" in end
    assert flat(end.partition("What to revise")[2]) == (
        "kata lesson ill_conditioning - Forming Xc.T @ Xc squares the condition number."
    )
    [stored] = rounds()
    assert [stored[key] for key in ("attempts", "score", "right", "asked")] == [3, 30, 3, 4]
    assert stored["answers"][0]["text"] == "It squares\nthe condition."
    assert "the condition." in run.file.with_name("answers.md").read_text()
    assert run.file.with_name("task.txt").read_text().count("def ") == 3
    assert kata().stdout == board
    again = kata("interview", typed="q\n?\nnone\n").stdout
    assert "fewest attempts 3" in again
    assert rounds()[1]["answers"][0]["question"] != "stable-route"


def test_feedback_comes_only_after_the_round(workspace):
    with Interview() as run:
        run.save(OWN_MEAN)
        run.type("q")
        run.until("Open questions")
        during, after = run.screen, run.finish()
    assert (run.returncode, "FAIL  project_new_rows" in during) == (1, True)
    for help_ in ["on their own mean", "new.mean(axis=0)", "kata lesson pca_class"]:
        assert (help_ in flat(during), help_ in flat(after)) == (False, True)
    assert "kata hint" not in run.screen
    assert "Read 'pca.py'" not in run.screen


def test_part_that_passed_is_not_to_be_revised_after_a_half_typed_save(workspace):
    with Interview() as run:
        run.save(solution("pca_eig"), "Part 2 of 3")
        run.save(solution("pca_eig") + "def pca_svd(X, k")
        run.type("q")
        run.until("Open questions")
        to_revise = run.finish().partition("What to revise")[2]
    assert ("pca_eig" in to_revise, "Your pca_svd did not pass." in to_revise) == (False, True)


def test_round_on_one_exercise_keeps_the_best_and_ends_with_feedback(workspace):
    stub = (workspace / "exercises/center.py").read_text()
    with Interview("center") as run:
        run.save(CENTER.replace("center", "centre"), "center is not written yet.")
        run.save(FLAT_MEAN, "has the wrong shape")
        run.type("q")
        run.until("follow-up")
        during, after = run.screen, run.finish("a\nq\n")
    assert ("line 4" in during, "line 4" in after) == (False, True)
    for words in ["attempts      2", "of 1 right", "none yet", "kata lesson center"]:
        assert words in after
    for expected in ["earlier best  9/10", "fewest attempts 1"]:
        with Interview("center") as run:
            run.save(CENTER, "follow-up")
            assert re.search(expected.replace("9", r"\d"), run.finish())
        assert run.returncode == 0
    assert (workspace / "exercises/center.py").read_text() == stub
    assert not (workspace / ".kata/progress.json").exists()
    assert not (workspace / ".kata/quiz.json").exists()


def test_rounds_at_once_are_recorded_though_their_terminals_are_closed(workspace):
    with Interview("center") as first, Interview("center") as second:
        for run, code in [(second, FLAT_MEAN), (first, "x = 1"), (second, CENTER)]:
            run.save(code)
        for run in (first, second):
            run.send_signal(signal.SIGHUP)
    assert sorted((each["attempts"], each["score"]) for each in rounds()) == [(1, 0), (2, 10)]


@pytest.mark.parametrize("ending", ["Ctrl-C", "closed"])
def test_answer_that_is_broken_off_in_a_terminal_is_kept(workspace, ending):
    import pty

    ours, theirs = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def read_until(words):
        screen = b""
        while words not in screen:
            if not select.select([ours], [], [], 30)[0]:
                run.kill()
                pytest.fail(f"{words} never came: {screen}")
            screen += os.read(ours, 4096)

    with subprocess.Popen([*KATA, "interview", "--minutes", "0.001"], **ends) as run:
        read_until(b"\n> ")
        os.write(ours, b"A whole line.\nHalf a li")
        read_until(b"> Half a li")
        time.sleep(0.5)  # as a person pauses between the last key and the interrupt
        if ending == "Ctrl-C":
            run.send_signal(signal.SIGINT)
            read_until(b"What to revise")
        os.close(ours)
        os.close(theirs)
        for _ in ("from the system", "from the shell"):
            run.send_signal(signal.SIGHUP)
    assert rounds()[0]["answers"][0]["text"] == "A whole line.\nHalf a li"


def test_save_whose_grading_is_cut_off_still_counts(workspace):
    slow = f"import time\ntime.sleep(1)\n{CENTER}"
    with Interview("center") as run:
        run.file.write_text(slow)
        run.send_signal(signal.SIGINT)
        run.finish()
    assert "Checking your code once more" in run.screen
    assert (run.returncode, rounds()[0]["score"]) == (0, POINTS)


def test_round_ends_when_the_time_is_up(workspace):
    done = kata("interview", "--minutes", 0.005)
    assert done.returncode == 1
    for words in ["Time is up", "not passed, 0/30", "You did not write pca_svd."]:
        assert words in done.stdout


def test_rounds_of_2_0_0_stay_whole_beside_a_new_one(workspace):
    (workspace / ".kata").mkdir(exist_ok=True)
    shutil.copy(ROOT / "tests/released/2.0.0/workspace/_kata/interviews.json", ".kata")
    [before] = rounds()
    kata("interview", typed="q\nNo blank line follows.")
    old, new = rounds()
    assert before.items() <= old.items()
    assert new["answers"][0]["text"] == "No blank line follows."


def test_every_question_is_whole_and_has_its_turn():
    bank, earlier = open_questions.bank(), []
    for question in bank.values():
        assert CATALOG.find(question.lesson)
        assert question.ask and question.answer and len(question.points) == 3
    for _ in range(7):
        answers = [Answer(each.name, "", []) for each in open_questions.choose(earlier)]
        earlier.append(Round("", "", answers=answers))
    assert {answer.question for each in earlier for answer in each.answers} == set(bank)


BY_EIG = NEW_ROWS.replace("pca_svd", "pca_eig")
SIGNS_FROM_NEW = "Z = (new - mean) @ W; return Z * np.where(Z[0] < 0, -1, 1), W"


@pytest.mark.parametrize(
    ("code", "status", "mistake"),
    [
        (NEW_ROWS, "passed", None),
        (BY_EIG, "passed", None),
        (NEW_ROWS.replace("(new - mean) @ W, W", "mean @ W - new * 1.0 @ W, -W"), "passed", None),
        (NEW_ROWS.replace("new - mean", "new"), "failed", "projects-uncentered"),
        (NEW_ROWS.replace("new - mean", "new - new.mean(0)"), "failed", "own-mean"),
        (NEW_ROWS.replace("new - mean", "train - mean"), "failed", "training-scores"),
        (NEW_ROWS.replace("svd(train", "svd(np.vstack([train, new])"), "failed", "refitted"),
        (NEW_ROWS.replace("return (new - mean) @ W, W", SIGNS_FROM_NEW), "failed", None),
    ],
    ids=["svd", "eig", "flipped", "raw", "own-mean", "train", "refit", "signs"],
)
def test_verdict_on_new_rows(code, status, mistake):
    task = Task.classic(select_exercises())
    source = Source(Path("pca.py"), (ROUTES + code).encode())
    job = replace(task.selection.only(task.parts[-1]).job(locate=False), seed=1)
    [result] = grade_submission(Submission(task.selection.catalog, [source]), job).exercises
    assert (result.status, result.mistake) == (status, mistake)


def test_the_classic_task_fits_a_terminal_and_loses_no_word():
    for part in Task.classic(select_exercises([], [])).parts:
        shown = statement(part)
        assert max(map(len, shown.splitlines())) <= 80
        assert " ".join(part.solution.split('"""')[3].split()) in " ".join(shown.split())


@pytest.mark.parametrize("sample", interview_samples(), ids=str)
def test_submissions_for_new_rows_get_their_verdict(sample):
    result = sample.grade(locate=False)
    assert (result.status == "passed", result.mistake) == (sample.is_right, sample.mistake)
