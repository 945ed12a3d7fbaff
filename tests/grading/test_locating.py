"""The wrong line, crashes in plain words, and the hints that lead to the edit."""

import subprocess

import numpy as np
import pytest

from graders.grading.feedback.locating.repairing import Repairer
from graders.reports import text
from graders.runners.in_process import InProcessRunner
from graders.runners.protocol import Budget, Program, Request, packed
from graders.runners.worker.previews import RAISES
from graders.runners.worker.trials import PREVIEW, Patch, Trial
from tests.corpus import Sample, slip_called, slips
from tests.helpers import KATA, center_with, kata, notebook, write

PCA = """import numpy as np
def pca_svd(X, k):
    mean = X.mean(axis=0, keepdims=True)
    Xc = X - mean
    U, S, Vt = np.linalg.svd(Xc, full_matrices=False)
    W = Vt[:k].T
    Z = Xc @ W
    explained = S[:k] ** 2 / (len(X) - 1)
    return Z, W, explained, mean
"""
BY_N = PCA.replace("(len(X) - 1)", "len(X)")
# The value can truly be repaired on another line too, and that line is the one found.
ELSEWHERE = {
    "lora/sqrt-one-side",
    "randomized_svd/extra-step-and-no-lift",
    "standardize/ddof-and-inplace",
}


def graded(code, name="pca_svd", **settings):
    return Sample("", name, "", "", code).grade(**settings)


def said(result):
    return " ".join(text.explanation(result).split())


@pytest.mark.slow
def test_cause_is_not_said_again_among_the_other_faults():
    sample = slip_called("pca_svd/sign-omitted-and-all-variances")
    assert said(sample.grade()).count("goes on past them") == 1


@pytest.mark.slow
@pytest.mark.parametrize("sample", slips("known"), ids=str)
def test_known_slip(sample):
    result = sample.grade(locate=bool(sample.lines) and sample.id not in ELSEWHERE)
    assert result.status == "failed"
    if sample.mistake:
        assert result.mistake == sample.mistake
    if sample.untrue:
        assert result.mistake != sample.untrue
    if sample.lines and sample.id not in ELSEWHERE:
        assert sorted(slip.line for slip in result.slips) == sample.lines
        assert result.line == result.slips[0].line
    for slip in result.slips:
        assert (
            not slip.edit
            or slip.edit.strip() in (slip.code, "pass")
            or slip.edit.strip() not in said(result)
        )


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("Vt[:k].T", "Vt[:k]", 6, "`Xc` has shape (N, D) = (4, 3), and `W` has shape (k, D)"),
        ("Vt[:k].T", "Vt[:k]", None, "`W` was made on line 6."),
        ("Xc @ W", "Xc * W", 7, "It is not the matrix product."),
        ("** 2", "^ 2", 8, "It is not a power."),
        (
            "X - mean",
            "X.copy - mean",
            4,
            "`X.copy` is a method or function that has not been called.",
        ),
        ("U, S, Vt =", "Vt =", None, "is a tuple of"),
        ("Xc = X - mean", "Xc = (X - mean).sort()", 4, "`Xc` is None"),
        ("U, S, Vt =", "U, Vt, S =", 5, "`Vt` holds the singular values, but the code after"),
        ("Vt[:k].T", "S.T[:, :k]", None, "`S` was unpacked on line 5, as result 2 of 3 from svd."),
        ("import numpy as np", "import math", 1, "`np` is not imported under that name."),
        ("return Z, W, explained, mean", "Z, W, explained, mean", 9, "may lack a return"),
        ("len(X)", "n_samples", 8, "a global variable left over from another cell"),
        ("    mean =", "    raise NotImplementedError\n    mean =", 3, "left over from the stub"),
    ],
    ids=range(13),
)
def test_crash_is_explained(old, new, line, words):
    result = graded(PCA.replace(old, new), locate=line is not None)
    assert words in said(result)
    assert line in (None, result.line)


def test_global_is_named():
    assert "`n` is a global variable" in said(graded("n = 9\n" + PCA.replace("len(X)", "n")))


def test_line_is_underlined_and_its_value_described():
    screen = text.explanation(graded(BY_N))
    assert "  line 8    explained = S[:k] ** 2 / len(X)\n" + " " * 37 + "^^^^^^\n" in screen
    assert "its values are (N - 1) / N times the right ones" in " ".join(screen.split())


def test_repair_that_leaves_a_rare_fault_does_not_hide_it():
    code = BY_N.replace(
        "    Xc =",
        "    assert X.std(axis=0).max() < 1e7, [][0]\n    assert X.max() < 1e7\n    Xc =",
    )
    result = graded(code)
    assert result.line == 10
    assert "raises" in " ".join(result.feedback.others)


def test_crash_comes_before_a_lesser_slip():
    code = PCA.replace("Xc = X - mean", "Xc = X; Xc -= mean").replace("Vt[:k].T", "Vt[:k]")
    claim = graded(code, locate=False).feedback.claim
    assert claim == "pca_svd stopped with an error (ValueError) on line 7"


def test_search_changes_no_score_and_can_be_skipped():
    searched, without = graded(BY_N), graded(BY_N, locate=False)
    assert (searched.score, searched.checks, searched.mistake) == (
        8,
        without.checks,
        without.mistake,
    )
    assert (len(searched.slips), without.slips) == (1, [])


def test_code_that_reaches_files_is_never_edited(tmp_path):
    log = tmp_path / "log"
    code = BY_N.replace("    Xc =", f"    open({str(log)!r}, 'a').write(str(1))\n    Xc =")
    assert {slip.evidence for slip in graded(code).slips} <= {"trace"}
    assert set(log.read_text()) == {"1"}


def test_endless_loop_gets_its_line(grade):
    [result] = grade({"center.py": center_with("while len(X) > 1: k = 1")}, timeout=0.3).exercises
    assert (result.line, result.interrupted) == (4, "timeout")


def test_endless_loop_that_prints_an_array_gets_its_line(grade):
    loop = "np.set_printoptions(threshold=10**6)\n    while len(X) > 1: print(np.ones((300, 300)))"
    report = grade({"center.py": center_with(loop)}, timeout=0.3)
    assert [slip.line for slip in report.exercises[0].slips] == [5]
    assert report.notes == []


def test_wrong_call_of_print_is_not_taken_for_repaired(grade):
    [result] = grade({"center.py": center_with("print(X, digits=2)")}).exercises
    assert [slip.line for slip in result.slips] == [4]


def test_loop_too_slow_to_follow_says_so(grade, monkeypatch):
    monkeypatch.setattr("graders.grading.feedback.locating.search.HANG_SECONDS", 0.3)
    code = center_with("import time\n    while True: time.sleep(0.1)")
    report = grade({"center.py": code}, timeout=0.3)
    assert report.exercises[0].slips == []
    assert "was cut short" in report.notes[0]


def test_slip_in_an_imported_file_is_annotated_there(tmp_path):
    files = {
        "center.py": "from tools import means\ndef center(X):\n    return X - means(X), means(X)",
        "tools.py": "\n\ndef means(X):\n    return X.sum(axis=0, keepdims=True)",
    }
    log = kata(
        "grade", write(tmp_path / "hw", files).name, "--exercise", "center", "--format", "github"
    ).stdout
    assert "::error file=hw/tools.py,line=4," in log


def test_slip_in_a_notebook_has_its_cell(grade):
    [result] = grade({"hw.ipynb": notebook("x = 1", "\n" + BY_N)}, "pca_svd").exercises
    assert (result.slips[0].cell, result.slips[0].line) == (2, 9)


def test_verdict_is_printed_before_the_search_starts(tmp_path):
    """The search is held up until the verdict has been read."""
    gate = tmp_path / "gate"
    wait = f"import sys, os, time\nwhile os.path.exists({str(gate)!r}) and os.path.getsize({str(gate)!r}): time.sleep(0.01)\nopen({str(gate)!r}, 'w').write('loaded')\n"
    write(tmp_path, {"pca_svd.py": wait + BY_N})
    with subprocess.Popen(
        [*KATA, "grade", "pca_svd.py", "--isolation", "process"], stdout=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline().startswith("FAIL  pca_svd   8/10")
        gate.write_text("")
        assert "line 11" in run.stdout.read()


def test_hints_climb_to_the_edit_and_start_again_for_new_code(workspace):
    write(workspace, {"exercises/pca_svd.py": BY_N})
    report = kata("check", "pca_svd", "--format", "json").stdout
    shown = [kata("hint", "pca_svd").stdout for _ in range(3)]
    assert [hint.split()[0] for hint in shown] == ["step", "where", "edit"]
    assert ["len(X) - 1" in words for words in (report, *shown)] == [False] * 3 + [True]
    assert "len(X) - 1" not in (workspace / ".kata/progress.json").read_text()
    write(workspace, {"exercises/pca_svd.py": PCA.replace("X - mean", "X")})
    assert kata("hint", "pca_svd").stdout.startswith("step ")


def test_missed_stretch_goal_is_shown():
    result = graded(PCA)
    assert (result.score, "the sign of each largest entry is not" in str(result)) == (10, True)


@pytest.mark.parametrize(
    ("code", "label"),
    [
        (PCA.replace("X - mean", "X"), "directions"),
        (PCA.replace("Xc @ W", "X @ W"), "reconstruction"),
        (PCA.replace("W, explained, mean", "W, explained, 0 * mean"), "mean"),
        (PCA.replace("W, explained, mean", "W, explained, mean[0]"), None),
        (PCA.replace("Xc @ W", "(Xc @ W).round(6)"), None),
        (PCA.replace("Vt[:k].T", "Vt[:k]"), None),
    ],
    ids=range(6),
)
def test_picture_only_where_the_fault_shows(code, label):
    result = graded(code, locate=False)
    picture = result.feedback.picture
    assert (picture and picture.caption.split(",")[0]) == (label and f"The {label}")
    assert ("<figure" in result._repr_html_()) == bool(label)


def tried(code, *arguments, **trial):
    """Return the answer of one trial of center."""
    runner, budget = InProcessRunner(), Budget(5)
    runner.load(Program("center", [], {"c.py": code.encode()}, {"center": "c.py"}, [], {}), budget)
    trial = Trial((Patch("c.py", 1, code),), 100, 100, **trial)
    return runner.call([Request("center", packed(arguments), trial=trial)], budget)[0]


def test_trial_stops_at_a_list_that_holds_itself():
    answer = tried("def center():\n    rows = []\n    rows.append(rows)\n    return 1")
    assert "holds itself" in answer.crash.message


def test_previews_tell_values_apart_and_change_nothing():
    texts = ["X * 2", "X + X", "X", "X.copy()", "X[9]", "X.fill(0)", "rows.pop()"]
    code = f"def center(X, rows):\n    return {PREVIEW}(0) or X[0] + len(rows)"
    answer = tried(code, np.ones(2), [1], previews=[(0, text) for text in texts])
    digests = {texts[number]: preview.digest for number, preview in answer.previews.items()}
    assert [*digests] == texts[:5]
    assert digests["X * 2"] == digests["X + X"] != digests["X"] != digests["X.copy()"]
    assert (digests["X[9]"], answer.results[0]) == (RAISES, 2)


def test_missing_import_of_another_exercise_is_not_searched(monkeypatch):
    searches = []
    monkeypatch.setattr(Repairer, "repair", lambda repairer: searches.append(repairer))
    result = graded(PCA.replace("Xc = X - mean", "Xc, mean = center(X)"))
    assert (result.line, searches) == (4, [])
