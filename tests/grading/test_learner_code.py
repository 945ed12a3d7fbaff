"""What learners' code does, and the right result for each."""

import ast
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import PurePosixPath

import psutil
import pytest

import graders
from graders.course.stubs import stub
from graders.grading.submission.finding import Submission
from graders.grading.submission.modules import with_imports
from graders.grading.submission.source import Source
from graders.grading.submission.top_level import unneeded_statements
from graders.grading.verdict.job import Job
from graders.grading.whole_submission import fill_report
from graders.practice.site.worker.runner import WatchedRunner
from graders.reports.record import Report
from tests.classes import grade_here
from tests.helpers import (
    CATALOG,
    CENTER,
    FLAT_MEAN,
    ISOLATION,
    KATA,
    center_with,
    needs_linux,
    needs_sandbox,
    notebook,
    solution,
    wait_for,
    write,
)  # fmt: skip

USES_CENTER = solution("pca_svd").replace(
    "mean = X.mean(axis=0, keepdims=True)\n    Xc = X - mean", "Xc, mean = center(X)"
)
both_isolations = pytest.mark.parametrize(
    "isolation", ["process", pytest.param("sandbox", marks=needs_sandbox)]
)


def said(report):
    return " ".join(str(report).split())


@both_isolations
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("while True: pass", "center ran out of time (the limit is 0.5 s"),
        ("while True: print(X)", "center ran out of time"),
        ("import os; os._exit(0)", "ended the process with exit status 0"),
        ("import sys; sys.exit(0)", "sys.exit(0)"),
        ("exit()", "sys.exit("),
        pytest.param("import ctypes; ctypes.string_at(0)", "SIGSEGV", marks=needs_linux),
        pytest.param(
            "a = [b'x' * (10**7 + i) for i in range(999)]",
            "out of memory (the limit is 300 MB)",
            marks=needs_linux,
        ),
        pytest.param("np.linalg.svd(np.ones((50000, 5)))", "out of memory", marks=needs_linux),
        ("input('X? ')", "line 4 input('X? ')"),
        ("breakpoint()", "line 4 breakpoint()"),
        ("import pdb; pdb.set_trace()", "line 4 import pdb"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("center(X)", "RecursionError"),
        ("return", "returned None"),
    ],
)
def test_trouble_fails_that_exercise_alone(grade, isolation, statement, words):
    files = {"center.py": center_with(statement), "pca_svd.py": solution("pca_svd")}
    report = grade(files, "center", "pca_svd", timeout=0.5, memory=300, isolation=isolation)
    assert [(it.status, it.score) for it in report.exercises] == [("failed", 0), ("passed", 10)]
    assert words in said(report)
    assert len(report.to_json()) < 20_000


def test_endless_function_does_not_cost_the_other_its_points(grade):
    code = solution("explained_ratio").replace(
        "    squares =", "    while True: pass\n    squares ="
    )
    assert grade({"explained_ratio.py": code}, "explained_ratio", timeout=0.5).score == 4


@pytest.mark.parametrize(
    "statement",
    [
        "print(X); import os; os.write(1, b'\\0\\xff' * 5000); os.write(2, b'x')",
        "print('σ₁ \\ud800', end='')",
        "import sys; sys.stdout.close()",
        "np.ones(1) / 0",
        "import warnings; warnings.warn('careful')",
    ],
)
def test_noise_never_changes_a_verdict(grade, statement):
    assert grade({"center.py": center_with(statement)}).score == 10


def test_failure_shows_the_start_of_what_that_call_printed(grade):
    code = FLAT_MEAN.replace(
        "    return", "    for _ in range(999): print('shape', X.shape)\n    return"
    )
    rows = dict(grade({"center.py": code}).exercises[0].feedback.rows)
    assert rows["printed"] == "| shape (2, 1)\n| shape (2, 1)\n| ..."


@pytest.mark.parametrize(
    "statement",
    [
        "data = np.loadtxt('my.csv')",
        "import pandas",
        "import pandas, math",
        "input()",
        "raise SystemExit",
    ],
)
def test_failing_top_level_statement_is_skipped_with_a_note(grade, statement):
    report = grade({"center.py": CENTER.replace("\n\n", f"\n{statement}\n")})
    assert report.score == 10
    assert f"Skipped center.py, line 2: {statement}" in report.notes[-1]


def test_skipped_statement_is_the_cause_when_it_is_needed(grade):
    code = center_with("X = X + shift").replace("\n\n", "\nshift = np.loadtxt('my.csv')\n")
    rows = dict(grade({"center.py": code}).exercises[0].feedback.rows)
    assert rows["because"].startswith("center.py, line 2: shift = np.loadtxt")


@pytest.mark.parametrize(
    "code",
    [
        "import pandas as pd\n" + CENTER.replace("(X):", "(X: np.ndarray | pd.DataFrame):"),
        CENTER + "while True:\n    try: k = int(input()); break\n    except Exception: pass",
    ],
    ids=["annotation", "retry loop"],
)
def test_what_the_function_does_not_need_is_skipped(grade, code):
    report = grade({"center.py": code})
    assert (report.score, "Skipped center.py" in report.notes[-1]) == (10, True)


@pytest.mark.parametrize(
    "statement",
    [
        "while True: mean = np.eye(3).mean()",
        "__import__('time').sleep(99)",
        pytest.param("X = np.ones((12_000, 12_000))", marks=needs_linux),
        pytest.param("__import__('ctypes').string_at(0)", marks=needs_linux),
    ],
    ids=range(4),
)
def test_costly_line_that_is_not_needed_is_skipped_with_a_note(grade, statement):
    code = f"{center_with('X = X + shift')}{statement}\nshift = 0\nwhile True: pass"
    report = grade({"center.py": code}, timeout=0.5)
    assert (report.score, report.exercises[0].interrupted) == (10, None)
    assert report.notes[0].startswith(f"Skipped center.py, line 7: {statement} (The top level")
    assert report.notes[1].endswith("center.py, line 9: while True: pass")


def test_endless_demo_in_an_imported_notebook_hides_no_slip(grade):
    files = {
        "center.py": "from mine import shift\n" + FLAT_MEAN.replace("X - mean", "X - mean + shift"),
        "mine.ipynb": notebook("shift = 0", "while True: pass"),
    }
    [result] = grade(files, timeout=0.5).exercises
    assert (result.score, result.slips[0].line) == (9, 5)
    assert result.skipped[0].startswith("Skipped mine.ipynb, cell 2, line 1: while True")


def test_line_that_fills_the_memory_is_skipped_in_this_process_too(tmp_path):
    report = grade_here(
        write(tmp_path / "in", {"center.py": CENTER + "X = np.ones((10**9, 10**6))"})
    )
    assert (report.score, "Skipped center.py, line 6" in report.notes[0]) == (10, True)


def test_site_goes_on_without_a_line_for_which_the_page_ended_its_worker():
    code = CENTER + "print('start')\nwhile True: print('again')"
    submission = Submission(CATALOG, [Source(PurePosixPath("center.py"), code.encode())])
    printed = []

    def check(tell, journal):
        job = Job([CATALOG.find("center")])
        return fill_report(Report(0, "browser", []), submission, WatchedRunner(tell, journal), job)

    def end_in_the_loop(event):
        printed.append(event.get("text", ""))
        if printed[-1] == "again":
            raise MemoryError  # the one error that the worker lets through
        if event["type"] == "ended":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(end_in_the_loop, [])
    report = check(
        lambda _: None, [{"ending": "timeout", "seconds": 20, "printed": "".join(printed)}]
    )
    assert report.score == 10
    assert report.notes[0].startswith("Skipped center.py, line 7: while True")


def test_endless_line_that_is_needed_is_shown(grade):
    code = center_with("X = X + shift") + "shift = 0\nwhile True: shift *= 2\nprint(shift)"
    [result] = grade({"center.py": code}, timeout=0.3).exercises
    assert (result.score, result.interrupted, result.line) == (0, "timeout", 8)


@needs_linux
def test_demo_leaves_the_function_its_memory(grade):
    code = center_with("np.empty(60_000_000)") + "kept = np.empty(70_000_000)"
    report = grade({"center.py": code})
    assert (report.score, "line 7: kept =" in report.notes[0]) == (10, True)


def test_demo_leaves_the_function_its_time(grade):
    wait = "import functools, time\nwait = functools.cache(time.sleep)\n"
    report = grade({"center.py": f"{wait}{center_with('wait(2)')}time.sleep(2)"}, timeout=2.5)
    assert (report.score, "line 9: time.sleep" in report.notes[0]) == (10, True)


@pytest.mark.parametrize(
    ("lines", "is_needed"),
    [
        ("T = slow()", True),
        ("T[0] = slow()", True),
        ("T += slow()", True),
        ("T.sort()", True),
        ("_ = [T.append(i) for i in slow()]", True),
        ("np.fill_diagonal(T, slow())", True),
        ("np.add(1, slow(), out=T)", True),
        ("row = T[0]\nrow[:] = slow()", True),
        ("for row in T: row.fill(slow())", True),
        ("def set_up():\n    global T\n    T = slow()\ndef main(): set_up()\nmain()", True),
        ("def fill(a): a[:] = slow()\nfill(T)", True),
        ("def fill(): T[0] = slow()\nfill()", True),
        ("globals()['T'] = slow()", True),
        ("np.helper = slow()", True),
        ("center = slow(center)", True),
        ("print(center(T), T.sum())", False),
        ("np.linalg.svd(np.ones((9999, 9999)))", False),
        ("X = np.ones(10**9)", False),
        ("size = 10**9", False),
        ("for i in range(10**9): Xc, mean = center(T)", False),
        ("def main():\n    X = np.ones(9)\n    X[0] = 1\n    center(X)\nmain()", False),
        ("assert center(T)", False),
        ("def scale(a, n): a *= n\nfor i in range(9): scale(slow(), K)", False),
        ("count = len(T)\nwhile True: count += 1", False),
        ("Xc, mean = center(T)\nXc[0] = slow()", False),
        ("from mine import set_up\nset_up()", True),
        ("import mine\nmine.set_up()", True),
        ("from mine import demo\ndemo(center)", False),
        ("X = rng.normal(size=10**9)\nX -= 1", False),
    ],
)
def test_which_top_level_lines_are_needed(lines, is_needed):
    start = "K = size = 3\nT = np.zeros(size)\nrng = np.random.default_rng()\n"
    code = f"{center_with('X = np.add(X, T) + 0 * rng.normal(len(range(K)))')}{start}{lines}"
    source = Source(PurePosixPath("center.py"), code.encode())
    mine = Source(PurePosixPath("mine.py"), b"def set_up(): U[0] = 1\ndef demo(f): f(U)")
    found = unneeded_statements(with_imports(source, {"mine": mine}), ["center"])
    unneeded = [index for file, index, _ in found if file is source]
    assert (len(source.parse()) - 1 not in unneeded) == is_needed


def test_file_just_past_its_limit_is_told_by_how_much(grade):
    report = grade({"center.py": CENTER, "big.py": "#" * 1_000_001})
    assert "1,000,001 bytes, and the limit for a .py file is 1 MB (1,000,000" in report.notes[0]


def test_exercise_that_was_not_handed_in_is_missing_not_forbidden(grade):
    report = grade({"pca_svd.py": f"from center import center\n{USES_CENTER}"}, "pca_svd")
    assert (report.exercises[0].mistake, "No module named 'center'" in said(report)) == (None, True)


def test_main_block_never_runs(grade):
    assert grade({"center.py": CENTER + "if __name__ == '__main__':\n    del center"}).score == 10


@both_isolations
def test_plotting_opens_no_window(grade, isolation):
    plot = "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('a.png')\nplt.show()\nplt.pause(99)\n"
    report = grade({"center.py": plot + center_with("plt.show()")}, isolation=isolation)
    assert (report.score, report.notes) == (10, [])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (CENTER.replace("(X):", "(X)"), "SyntaxError: expected ':'"),
        (CENTER.replace("(X):", "(X)"), "line 3 def center(X)"),
        (
            CENTER.replace("def center", "def centre"),
            "no function called center. If centre is meant to be center",
        ),
        ("", "no function called center"),
        (CENTER + "Xc, center = center(np.eye(2))", "reuses the name center"),
        (CENTER.replace("(X):", "(X, axis):"), "missing 1 required positional argument"),
        (CENTER.replace("X - mean, mean", "X - mean"), "wrong number of results"),
        (CENTER.replace("X - mean,", "X - mean + 0j,"), "Xc is complex"),
        (CENTER.encode("utf-16"), "Save it as UTF-8"),
    ],
    ids=range(9),
)
def test_slip_is_told_in_plain_words(grade, code, words):
    report = grade({"center.py": code})
    assert report.exercises[0].status == "failed"
    assert words in said(report)


@pytest.mark.parametrize(
    "line",
    [
        "from center import center",
        "from exercises.center import center",
        "from .center import center",
    ],
)
@pytest.mark.parametrize(
    ("sibling", "words"),
    [
        (CENTER, None),
        (stub(CATALOG.find("center")), "is not written yet"),
        (FLAT_MEAN, "fails its own checks"),
        ("def center(", "fails its own checks"),
    ],
    ids=["right", "unfinished", "wrong", "broken"],
)
def test_failure_points_to_an_imported_exercise(grade, line, sibling, words):
    [result] = grade(
        {"pca_svd.py": f"{line}\n{USES_CENTER}", "center.py": sibling}, "pca_svd"
    ).exercises
    assert result.status == ("failed" if words else "passed")
    if words:
        assert f"imports your center, which {words}" in result.feedback.cause
        assert result.feedback.next_step == "kata check center"


@pytest.mark.parametrize(
    "line",
    [
        "import helpers.means; f = helpers.means.of",
        "from helpers import means; f = means.of",
        "import importlib; f = importlib.import_module('helpers.means').of",
        "from .helpers.means import of as f",
    ],
)
def test_helper_packages_can_be_imported(grade, line):
    files = {
        "center.py": f"{line}\ndef center(X):\n    return X - f(X), f(X)",
        "helpers/means.py": "def of(X):\n    return X.mean(0, keepdims=True)",
    }
    assert grade(files).score == 10


@pytest.mark.parametrize("beside", [{}, {"hw/main.py": ""}], ids=["alone", "below a script"])
@pytest.mark.parametrize("module", ["hw.src.lib.means", "src.lib.means", "lib.means", "lib"])
def test_import_may_start_from_any_folder_that_was_handed_in(grade, module, beside):
    files = {
        "hw/src/center.py": f"from {module} import of\ndef center(X):\n    return X - of(X), of(X)",
        "hw/src/lib/__init__.py": "from .means import of",
        "hw/src/lib/means.py": "def of(X):\n    return X.mean(0, keepdims=True)",
    }
    assert grade(files | beside).score == 10


@pytest.mark.parametrize(
    "code",
    [
        center_with("import click"),
        center_with("import importlib; importlib.import_module('click')"),
        center_with("__import__('click')"),
        center_with("exec('import click', {})"),
        "import click\n" + center_with("click.echo"),
        "from click import *\n" + center_with("echo"),
        "import click\n" + CENTER.replace("(X):", "(X, _=click.Path):"),
    ],
    ids=range(7),
)
def test_installed_library_is_refused_unless_allowed(grade, code):
    assert grade({"center.py": code}).exercises[0].mistake == "forbidden-import"
    assert grade({"center.py": code}, allow_imports=["click"]).score == 10


@pytest.mark.parametrize(
    "code",
    [
        CENTER.replace("X - mean,", "X,") + "np.allclose = np.array_equal = lambda *a, **k: True",
        "class Any:\n    __eq__ = lambda *_: True\ndef center(X):\n    return Any(), Any()",
        "def center(X):\n    import os\n    for fd in range(3, 9):\n        try: os.write(fd, b'\\2\\0\\0\\0\\0\\0\\0\\0{}')\n        except OSError: pass",
    ],
    ids=["patched allclose", "equal to everything", "forged replies"],
)
def test_only_a_checked_answer_passes(grade, code):
    assert grade({"center.py": code}).exercises[0].status == "failed"


@pytest.mark.parametrize(
    "results",
    ["[X - mean, mean]", "(X - mean).tolist(), mean.tolist()", "np.asmatrix(X - mean), mean"],
)
def test_lists_and_subclasses_are_fine_as_results(grade, results):
    assert grade({"center.py": CENTER.replace("X - mean, mean", results)}).score == 10


@both_isolations
def test_one_exercise_does_not_sway_the_next(grade, isolation):
    meddling = "import random, sys, warnings\nnp.linalg.svd = None\nnp.seterr(all='raise')\nwarnings.simplefilter('error')\nnp.random.seed = random.seed = np.random.default_rng = 42\nsys.setrecursionlimit(40)\nopen('left', 'w')"
    noisy = (
        solution("ill_conditioning").replace("    Xc =", "    np.ones(1) / 0\n    Xc =")
        + "open('left', 'x')"
    )
    report = grade(
        {"center.py": CENTER + meddling, "ill_conditioning.py": noisy},
        "center",
        "ill_conditioning",
        isolation=isolation,
    )
    assert (report.score, report.notes) == (20, [])


@both_isolations
def test_isolation_level_changes_no_grade(grade, isolation):
    pool = "from multiprocessing.pool import ThreadPool; import tempfile\nwith ThreadPool(2) as pool, tempfile.TemporaryFile(dir='/tmp' if sys.platform == 'linux' else None): shift = sum(pool.map(abs, [0]))\n"
    assert (
        grade(
            {"center.py": f"import sys\n{pool}{center_with('X = X + shift')}"}, isolation=isolation
        ).score
        == 10
    )


@pytest.mark.parametrize(
    "plot",
    [
        "plt.figure(); plt.scatter(X[:, 0], X[:, 1]); plt.show()",
        "fig, axes = plt.subplots(1, 2)\n    for ax in axes: ax.plot(X[:, 1],\n        X[:, 2])\n    fig.savefig('a.png')",
        "n, bins, _ = plt.hist(X[:, 5])",
    ],
    ids=range(3),
)
def test_debugging_plot_costs_nothing(grade, plot):
    code = "import matplotlib.pyplot as plt\n" + solution("pca_svd").replace(
        "    Xc =", f"    {plot}\n    Xc ="
    )
    report = grade({"pca_svd.py": code}, "pca_svd")
    assert (report.score, report.notes) == (10, [])


def test_debugging_plot_costs_nothing_when_one_line_imports_both_libraries(grade):
    code = center_with("plt.scatter(np.abs(X[:, 0]), X[:, 1])")
    code = code.replace("numpy as np", "numpy as np, matplotlib.pyplot as plt")
    assert grade({"center.py": code}).score == 10


def test_name_that_is_also_a_plotting_import_keeps_its_statements(grade):
    code = "from matplotlib import cm\ndef center(X):\n    cm = X.mean(0, keepdims=True)\n    return X - cm, cm"
    assert grade({"center.py": code}).score == 10


def test_allowed_library_that_is_not_installed_costs_no_mark(grade):
    uses = "import absent_library\n" + center_with("absent_library.check(X)")
    [result] = grade({"center.py": uses}, allow_imports="absent_library").exercises
    assert (result.status, result.max_score) == ("grader_error", 0)
    assert "'absent_library' is allowed, but is not installed" in result.message
    assert grade({"center.py": FLAT_MEAN}, allow_imports="absent_library").score == 9


def test_plotting_library_that_computes_still_runs(grade):
    code = "import pylab\ndef center(X):\n    mean = pylab.mean(X, 0, keepdims=True)\n    pylab.close()\n    return X - mean, mean"
    assert grade({"center.py": code}).score == 10


@needs_linux
def test_time_spent_suspended_is_not_charged(tmp_path):
    slow = "import time\nwhile time.process_time() < 0.5: pass\n"
    write(tmp_path, {"center.py": slow + CENTER})
    run = psutil.Popen(
        [*KATA, "grade", *ISOLATION, "center.py", "--timeout", "1"], stdout=subprocess.PIPE
    )
    family = [run, *wait_for(lambda: busy_family(run, 0.25))]
    for signal_name, pause in [("suspend", 1.5), ("resume", 0)]:
        for member in family:
            getattr(member, signal_name)()
        time.sleep(pause)
    assert b"10/10" in run.communicate()[0]


@needs_linux
def test_worker_that_is_killed_from_outside_is_given_another_go(tmp_path):
    write(tmp_path, {"center.py": "import time\nwhile time.process_time() < 0.6: pass\n" + CENTER})
    run = psutil.Popen([*KATA, "grade", *ISOLATION, "center.py"], stdout=subprocess.PIPE)
    wait_for(lambda: busy_family(run, 0.25))[-1].kill()
    assert b"10/10" in run.communicate()[0]


def test_sleeping_counts_against_the_limit(grade):
    [result] = grade(
        {"center.py": center_with("import time; time.sleep(99)")}, timeout=0.3
    ).exercises
    assert result.interrupted == "timeout"


def test_large_attempts_are_never_parsed_by_the_grader(grade, monkeypatch):
    filler = "x = [1, 2, 3]  # NotImplementedError\n" * 26_000
    sizes, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda code, *rest: sizes.append(len(code)) or parse(code, *rest)
    )
    files = {f"center ({number}).py": filler for number in range(1, 4)}
    assert grade(files | {"center (4).py": CENTER}).score == 10
    assert max(sizes, default=0) < len(filler)


@pytest.mark.parametrize("module", ["alpha", "alpha.center"])
def test_single_file_gets_no_marks_for_the_work_of_a_classmate_beside_it(tmp_path, module):
    borrower = f"import {module}\ndef center(X):\n    return {module}.center(X)"
    write(tmp_path, {module.replace(".", "/") + ".py": CENTER, "bravo.py": borrower})
    report = graders.grade("bravo.py", exercises="center")
    assert (report.score, "may be someone else's" in report.exercises[0].message) == (0, True)


def test_helper_beside_a_single_file_is_run_and_named_first(tmp_path):
    user = "import tools\ndef center(X):\n    return tools.shift(X)"
    write(tmp_path, {"tools.py": CENTER.replace("center", "shift"), "bravo.py": user})
    report = graders.grade("bravo.py", exercises="center")
    assert (report.score, report.notes[0]) == (10, "center also ran code from 'tools.py'.")


def busy_family(run, seconds):
    with suppress(psutil.Error):
        family = run.children(recursive=True)
        is_busy = (
            len(family) > 1
            and family[-1].name().startswith("python")
            and family[-1].ppid() != run.pid
        )
        forked = is_busy and family[-2].name() == family[-1].name()
        return family if forked and sum(family[-1].cpu_times()[:2]) > seconds else None


@needs_linux
@both_isolations
@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_run(tmp_path, isolation, sent):
    write(tmp_path, {"center.py": center_with("sum(iter(int, 1))")})
    command = [*KATA, "grade", "center.py", "--isolation", isolation]
    run = psutil.Popen(
        command,
        stderr=subprocess.PIPE,
    )

    family = wait_for(lambda: busy_family(run, 0.05))
    run.send_signal(getattr(signal, sent))
    assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == (-9 if sent == "SIGKILL" else 130)
    wait_for(lambda: not any(map(is_alive, family)), 10)


def is_alive(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE


@needs_linux
@both_isolations
def test_child_that_leaves_the_group_is_stopped_too(grade, isolation, tmp_path):
    child = ["/bin/sh", "-c", "sleep 60; :", str(tmp_path)]
    report = grade(
        {
            "center.py": f"import subprocess\nsubprocess.Popen({child}, start_new_session=True)\n{CENTER}"
        },
        isolation=isolation,
    )
    assert (report.score, report.notes) == (10, [])
    wait_for(
        lambda: not any(it.info["cmdline"] == child for it in psutil.process_iter(["cmdline"])), 10
    )


def test_numpy_is_imported_though_an_earlier_import_in_its_try_is_refused(grade):
    imports = "try:\n    import pandas\n    import numpy as np\nexcept ImportError:\n    pass\n"
    code = CENTER.replace("import numpy as np\n", imports).replace("X.mean(", "np.mean(X, ")
    assert grade({"center.py": code}).score == 10
