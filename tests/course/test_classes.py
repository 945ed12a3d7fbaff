"""Exercises that are classes, in each place where one can be graded."""

import json
import textwrap

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import graders
from graders.course import catalog, stubs
from tests.helpers import FULL_SYSTEM, copy_of_checkout, kata, needs_sandbox, notebook, write

RIGHT = '''\
import numpy as np


class RunningMean:
    """Keep the column means of all rows seen so far, in mean_.

    >>> RunningMean().update(np.eye(2)).mean_.tolist()
    [0.5, 0.5]
    """

    def __init__(self):
        self.count, self.mean_ = 0, 0.0

    def update(self, X: np.ndarray) -> "RunningMean":
        """Take in the rows of X, and return self."""
        self.count += len(X)
        self.mean_ = self.mean_ + self._offsets(X).sum(axis=0) / self.count
        return self

    def center(self, X):
        """Return X less the mean so far."""
        return X - self.mean_

    @property
    def size(self):
        """The number of rows so far."""
        return self.count

    def _offsets(self, X):
        return X - self.mean_
'''
SECRET = ".sum(axis=0) / self.count"
SCRIPTS = """\
import numpy as np

SHIFT = 1.0


def _shifted(X):
    return X + SHIFT


def two_batches(RunningMean, A, B):
    return RunningMean().update(A).update(B).mean_


def two_objects(cls, A, B):
    first, second = cls(), cls()
    for model, X in [(first, A), (second, _shifted(B))]:
        model.update(X)
    return first.center(B), second.size
"""
PACK = {
    "running_mean/exercise.toml": 'classes = ["RunningMean"]\nresults = [["mean"], ["centred", "size"]]\n',
    "running_mean/solution.py": RIGHT,
    "running_mean/scripts.py": SCRIPTS,
    "running_mean/inputs.py": "def inputs(rng):\n    for n, m, d in [(1, 1, 1), (5, 2, 3), (7, 4, 2)]:\n        yield rng.normal(size=(n, d)), rng.normal(size=(m, d))\n",
}
HOMEWORK = 'packs = ["private"]\n[exercises]\nrunning_mean = 10\n'
WRONG_COUNT = RIGHT.replace("self.count += len(X)", "self.count = len(X)")
OWN_MEAN = RIGHT.replace(
    'far."""\n        return X - self.mean_', 'far."""\n        return X - X.mean(axis=0)'
)
SHARED = """\
import numpy as np

class RunningMean:
    batches = []

    def update(self, X):
        self.batches.append(X)
        rows = np.vstack(self.batches)
        self.mean_, self.size = rows.mean(axis=0), len(rows)
        return self

    def center(self, X):
        return X - self.mean_
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("course"), {"hw.toml": HOMEWORK})
    write(folder / "private", PACK)
    return folder


@pytest.fixture
def graded(course, tmp_path):
    def grade(code, name="running_mean.py", **options):
        write(tmp_path / "work", {name: code})
        options = {"isolation": "process", **options}
        [result] = graders.grade(tmp_path / "work", packs=[course / "private"], **options).exercises
        return result

    return grade


def stub_of(course):
    return stubs.stub(catalog.load([course / "private"]).find("running_mean"))


def pasted(code, result):
    """Run the lines that are shown, and return the value of the last."""
    *steps, last = dict(result.feedback.rows)["call"].split("\n")
    exec("\n".join([code, *steps]), names := {})
    return eval(last, names)


@pytest.mark.slow
def test_pack_check_passes(course):
    done = kata("pack", "check", course / "private")
    assert done.returncode == 0, done.stdout
    assert "two_objects is tried" in done.stdout and "examples hold (1)" in done.stdout
    assert "sign_free" not in done.stdout


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("scripts.py", "", "must define a function that takes the class"),
        ("scripts.py", "import os\n" + SCRIPTS, "line 1: a script may import only NumPy"),
        ("scripts.py", SCRIPTS.replace(".mean_", ".mean"), "scripts.py, line 11: AttributeError"),
        (
            "solution.py",
            RIGHT.replace("class RunningMean", "class Mean"),
            "a class called RunningMean",
        ),
    ],
)
def test_pack_check_names_the_authors_error(tmp_path, file, text, words):
    done = kata("pack", "check", write(tmp_path / "private", PACK | {f"running_mean/{file}": text}))
    assert (done.returncode, words in done.stdout) == (1, True), done.stdout


def test_stub_keeps_signatures_and_docstrings(course, graded):
    stub = stub_of(course)
    assert '    def update(self, X: np.ndarray) -> \'RunningMean\':\n        """Take in' in stub
    assert "    @property\n    def size(self):" in stub and "Keep the column means" in stub
    assert "_offsets" not in stub and "self.count" not in stub
    assert graded(stub).status == "not_started"
    begun = graded(stub.replace("raise NotImplementedError", "self.count = 0", 1))
    assert (begun.status, begun.slips) == ("failed", [])
    assert "not written yet" in dict(begun.feedback.rows)["error"]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (WRONG_COUNT, 16),
        (OWN_MEAN, 22),
        (RIGHT.replace("sum(axis=0)", "sum(axis=1)"), 17),
        (RIGHT.replace("        return self\n", ""), 17),
        (
            RIGHT.replace(
                "X):\n        return X - self.mean_", "X):\n        return X + self.mean_"
            ),
            30,
        ),
    ],
)
def test_wrong_line_is_found_inside_a_method(graded, code, line):
    result = graded(code)
    assert [(slip.file, slip.line, slip.evidence) for slip in result.slips] == [
        ("running_mean.py", line, "repair")
    ]


def test_shown_lines_fail_when_pasted(graded):
    result = graded(WRONG_COUNT)
    assert not np.allclose(pasted(WRONG_COUNT, result), pasted(RIGHT, result))


def test_state_is_shared_within_a_script_and_never_between_calls(graded):
    result = graded(SHARED + "RunningMean().update(np.ones((2, 9)))\n")
    status = {check.name: check.status for check in result.checks}
    assert (status["two_batches"], status["two_objects"]) == ("passed", "failed")
    assert pasted(SHARED, result)[1] != pasted(RIGHT, result)[1]


def test_error_inside_a_script_marks_no_line(graded):
    result = graded(RIGHT.replace("mean_", "average"))
    assert "no attribute 'mean_'" in result.message
    assert (result.slips, result.line) == ([], 4)


def test_submitted_notebook_runs_its_demo_once(graded):
    patched = "def add(cls):\n    cls.update = update\nadd(RunningMean)"
    update = textwrap.dedent(RIGHT[RIGHT.index("    def update") : RIGHT.index("    def center")])
    cells = [
        RIGHT.replace("def update", "def unused"),
        update,
        patched,
        "import time\ntime.sleep(0.5)\nsum(range(10**7))",
    ]
    assert graded(notebook(*cells), "homework.ipynb", timeout=3).status == "passed"


@pytest.mark.parametrize(
    "isolation",
    [
        pytest.param("sandbox", marks=needs_sandbox),
        pytest.param(
            "wasm",
            marks=[pytest.mark.slow, pytest.mark.skipif(not FULL_SYSTEM, reason="it needs Deno")],
        ),
    ],
)
def test_batch(course, tmp_path, isolation):
    write(tmp_path / "class", {"ann/running_mean.py": RIGHT, "bo/hw.ipynb": notebook(WRONG_COUNT)})
    options = ["--assignment", course / "hw.toml", "--isolation", isolation]
    kata("batch", tmp_path / "class", "--out", tmp_path / "out", *options)
    [ann], [bo] = (
        json.loads((tmp_path / f"out/reports/{name}.json").read_text())["exercises"]
        for name in ("ann", "bo")
    )
    assert (ann["status"], bo["status"], bo["slips"][0]["line"]) == ("passed", "failed", 16)


def test_handout_in_a_terminal_and_a_kernel(course, tmp_path):
    handout = tmp_path / "handout"
    assert kata("init", handout, "--assignment", course / "hw.toml").returncode == 0
    assert not any(
        SECRET.encode() in file.read_bytes() for file in handout.rglob("*.*") if file.is_file()
    )
    write(handout, {"exercises/running_mean.py": RIGHT})
    assert kata("check", cwd=handout).returncode == 0
    write(handout, {"exercises/running_mean.py": WRONG_COUNT})
    assert "\nRunningMean().update(A).update(B).mean_\n" in kata("check", cwd=handout).stdout

    check = "result = graders.check(RunningMean); print(result.status, [(s.cell, s.line) for s in result.slips])"
    cells = [
        "import graders",
        WRONG_COUNT,
        check,
        RIGHT.replace("class RunningMean", "class Base"),
        "class RunningMean(Base):\n    def __init__(self):\n        super().__init__()\n" + check,
        "class RunningMean(Base):\n    pass\n" + check,
        OWN_MEAN,
        "def center(self, X):\n    return X - self.mean_\nRunningMean.center = center\n" + check,
    ]
    live = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(live, resources={"metadata": {"path": handout}}).execute()
    printed = "".join(output.text for cell in live.cells for output in cell.outputs)
    assert printed.splitlines() == ["failed [(2, 16)]", *["passed []"] * 3]


PROBLEM = """\
from dataclasses import dataclass
import numpy as np
from graders.authoring import Problem

@dataclass(frozen=True, eq=False)
class TwoBatches(Problem):
    A: np.ndarray
    B: np.ndarray
    function, results = "two_batches", ("mean",)

    @classmethod
    def from_table(cls, table, rng):
        return cls(table.X[:-1], table.X[-1:])

    def solve(self):
        return (np.vstack([self.A, self.B]).mean(axis=0),)
"""
BUILT_IN = {
    "solutions/running_mean.py": RIGHT,
    "graders/katas/running_mean/exercise.toml": 'track = "further"\nclasses = ["RunningMean"]\n',
    "graders/katas/running_mean/scripts.py": SCRIPTS.partition("def two_objects")[0],
    "graders/katas/running_mean/problem.py": PROBLEM,
    "graders/katas/running_mean/checks.py": 'from graders.authoring import check\n@check(points=8, of="two_batches")\ndef mean(calls):\n    """the mean is right"""\n    for call in calls:\n        call.expect_right("mean", 1e-9)\n',
    "graders/katas/running_mean/mistakes.py": 'from graders.authoring import mistake\n@mistake("last-batch", "Only the last batch counts.")\ndef last(call):\n    return call.matches("mean", call.given.B.mean(axis=0))\n',
}


def test_built_in_class_in_a_new_track_needs_no_code(tmp_path):
    checkout = write(copy_of_checkout(tmp_path / "checkout"), BUILT_IN)
    with (checkout / "graders/katas/tracks.toml").open("a") as tracks:
        tracks.write('[[track]]\nname = "further"\ntitle = "More"\nin_all = false\ncontract = []\n')

    def results(code, track):
        write(tmp_path / "work", {"running_mean.py": code})
        done = kata(
            "grade",
            tmp_path / "work",
            "--track",
            track,
            "--format",
            "json",
            env={"PYTHONPATH": str(checkout)},
        )
        return json.loads(done.stdout)["exercises"]

    assert [result["score"] for result in results(RIGHT, "further")] == [10]
    assert results(WRONG_COUNT, "further")[0]["mistake"] == "last-batch"
    assert len(results(RIGHT, "all")) == 16
