"""A first attempt is explained by its steps: every fault, by its value, and nothing untrue."""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest

from graders.course import catalog
from graders.course.cases import cases_of
from graders.course.rubric import rubric_of
from graders.grading.feedback.locating.repairing import Repairer
from graders.grading.feedback.locating.truth import Truth
from graders.grading.verdict.job import Job
from graders.grading.whole_submission import fill_report
from graders.practice import hints
from graders.reports import html, text
from graders.reports.record import Report
from graders.runners.in_process import InProcessRunner
from tests.corpus import Sample, slip_called
from tests.grading.test_locating import BY_N, PCA, said
from tests.helpers import CATALOG, kata, notebook, solution, write

NUMPY = "import numpy as np\n"
TWO_FAULTS = PCA.replace("svd(Xc", "svd(X").replace(" ** 2", "")
GRAM_BRANCH = f"""{NUMPY}def pca_eig(X, k):
    n, d = X.shape
    mean = X.mean(axis=0, keepdims=True)
    Xc = X - mean
    if d > n:
        lam, U = np.linalg.eigh(Xc @ Xc.T / (n - 1))
        V = Xc.T @ U
    else:
        lam, V = np.linalg.eigh(Xc.T @ Xc / (n - 1))
    W = V[:, ::-1][:, :k]
    return Xc @ W, W, np.maximum(lam[::-1][:k], 0), mean
"""
RESHAPE = """def inverse_transform(Z, components, mean):
    return Z @ components.reshape(components.shape[::-1]) + mean
"""
NORM_FOR_QUOTIENT = f"""{NUMPY}def power_iteration(A, v, n_iter):
    for _ in range(n_iter):
        v = A @ v / np.linalg.norm(A @ v)
    return np.linalg.norm(A @ v), v
"""
NO_RETURN = """def explained_variance_ratio(singular_values, k):
    return singular_values[:k] ** 2 / (singular_values**2).sum()
def components_needed(singular_values, target):
    for count, share in enumerate((singular_values**2).cumsum() / (singular_values**2).sum()):
        if share >= target:
            return count + 1
"""
WRITES_BYTES = "import sys\n" + BY_N.replace(
    "    Z =", "    sys.stdout.buffer.write(b'x')\n    Z ="
)
MISLEADING = tomllib.loads(Path(__file__).with_name("misleading.toml").read_text("utf-8"))["case"]


@cache
def graded(code, name="pca_svd"):
    return Sample("", name, "", "", code).grade()


def all_hints(result):
    state, found, following = hints.HintState(), [], "a hint"
    while following:
        shown, following = state.take(CATALOG.find(result.name), result, digest="")
        found += shown
    return found


def test_both_faults_are_shown_and_the_first_leads():
    result = graded(TWO_FAULTS)
    assert [slip.line for slip in result.slips] == [5, 8]
    first = "Line 5 takes the SVD of the raw table, but it needs the centred table."
    assert result.slips[0].sentence == first
    assert "There is 1 more line to fix" in said(result)
    assert "covariance" not in said(result)
    assert all_hints(result)[-1].code == "U, S, Vt = np.linalg.svd(Xc, full_matrices=False)"


def test_call_stands_apart_from_each_of_several_lines():
    result = graded(TWO_FAULTS)
    for report in (text.explanation(result), html.inline([result])):
        parts = ["line 5", "line 8", "Your code as a whole", "pca_svd(np.", "without centring"]
        places = [" ".join(report.split()).index(part) for part in parts]
        assert places == sorted(places)
    assert "as a whole" not in text.explanation(graded(BY_N))


def test_steps_are_right_wrong_or_follow():
    steps = graded(TWO_FAULTS.replace("    Z =", "    odd = np.sin(X)\n    Z =")).steps
    assert {step.name: step.status for step in steps} == {
        **dict.fromkeys(["mean", "Xc"], "right"),
        **dict.fromkeys(["U", "S", "Vt", "explained"], "wrong"),
        **dict.fromkeys(["W", "Z"], "follows"),
        "odd": "unknown",
    }
    assert (steps[1].step, steps[1].sizes, steps[1].shape) == (
        "the centred table",
        "(N, D)",
        [2, 2],
    )
    assert [step.step is None for step in steps] == [step.name == "odd" for step in steps]


def test_every_view_lists_the_same_steps():
    result = graded(TWO_FAULTS)
    stored = Report.from_json(Report(0, "none", [result]).to_json()).exercises[0]
    assert stored.steps == result.steps
    for view in (" ".join(str(result).split()), result._repr_html_()):
        assert all(step.step in view for step in result.steps)


def test_practice_leaves_out_points_caps_and_codes():
    result = graded(TWO_FAULTS)
    report = Report(0, "none", [result])
    for words in ("not-centered", "capped at", "lost "):
        assert words in text.render(report, with_points=True)
        assert words not in text.render(report) + str(result) + result._repr_html_()


@pytest.mark.parametrize(
    ("name", "code", "line", "words"),
    [
        ("pca_eig", GRAM_BRANCH, 8, "`V` holds the principal directions times the singular"),
        ("pca_svd", PCA.replace("Vt[:k].T", "Vt[:, :k]"), 6, "directions in its rows"),
        ("inverse_transform", RESHAPE, 2, "it is not a transpose"),
        ("explained_ratio", NO_RETURN, 4, "returned None"),
        ("power_iteration", NORM_FOR_QUOTIENT, 5, "should hold the Rayleigh quotient"),
        ("pca_svd", WRITES_BYTES, 10, "(N - 1) / N times"),
        ("pca_svd", PCA.replace("    Z =", "    breakpoint()\n    Z ="), 7, "or use `kata run`"),
    ],
    ids=range(7),
)
def test_only_the_faulty_line_is_marked(name, code, line, words):
    result = graded(code, name)
    assert [slip.line for slip in result.slips] == [line]
    assert words in result.slips[0].sentence
    texts = [hint.text for hint in all_hints(result)]
    assert len(texts) == len(set(texts))
    assert not any(hint in said(result) for hint in texts)


@pytest.mark.slow
@pytest.mark.parametrize("case", MISLEADING, ids=lambda case: case["id"])
def test_nothing_untrue_is_said(case):
    result = graded(case["code"], case["id"].partition("/")[0])
    report = " ".join(str(result).split())
    assert sorted(slip.line for slip in result.slips) == case["lines"]
    assert "says" not in case or case["says"] in report
    assert "untrue" not in case or case["untrue"] not in report
    followers = [step.name for step in result.steps if step.status == "follows"]
    assert case.get("never_follows") not in followers
    assert (
        case.get("steps", {}).items() <= {step.name: step.status for step in result.steps}.items()
    )


def test_no_edit_is_tried_while_an_imported_file_is_not_python(monkeypatch):
    tried = []
    monkeypatch.setattr(Repairer, "repair", lambda repairer: tried.append(repairer))
    code = "from .center import center\ndef pca_svd(X, k):\n    return center(X)"
    files = {"center.py": "def center(X):\n    return (X"}
    assert "SyntaxError" in said(Sample("", "pca_svd", "", "", code, files=files).grade())
    assert not tried


def test_mistake_that_cannot_be_the_cause_is_not_named():
    assert graded(RESHAPE, "inverse_transform").mistake is None
    assert "one off" not in said(graded(NO_RETURN, "explained_ratio"))


@pytest.mark.parametrize(
    "name", ["customer_map-multi-1", "inverse_transform-multi-2", "incremental_pca-missing-1"]
)
def test_search_goes_on_past_a_fault_and_into_loops(name):
    sample = slip_called(name, "attempts")
    lines = [slip.line for slip in sample.grade().slips]
    assert all(line in fault for line, fault in zip(lines, sample.faults, strict=True))


def test_methods_of_a_class_have_steps():
    lines = solution("pca_class").splitlines()
    [line] = [number for number, code in enumerate(lines, 1) if "self.mean_ =" in code]
    lines[line - 1] += " / 2"
    result = graded("\n".join(lines), "pca_class")
    assert [slip.line for slip in result.slips] == [line]
    [wrong] = [step for step in result.steps if step.status == "wrong"]
    assert (wrong.name, wrong.step) == ("self.mean_", "the column means")


def test_later_cell_that_rebinds_a_global_is_marked(grade):
    cells = notebook("ddof = 1", PCA.replace("- 1)", "- ddof)"), "ddof = 0")
    [slip] = grade({"hw.ipynb": cells}, "pca_svd").exercises[0].slips
    assert (slip.cell, slip.line) == (3, 1)


def test_unwritten_code_is_named_and_no_line_is_marked():
    code = "from center import center\ndef pca_svd(X, k):\n    return center(X)"
    files = {"center.py": "def center(X):\n    raise NotImplementedError"}
    result = Sample("", "pca_svd", "", "", code, files=files).grade()
    assert (result.slips, len(all_hints(result))) == ([], 1)
    assert "imports your center, which is not written yet" in said(result)
    kernel = graded(
        f"{NUMPY}def rbf_kernel(X, gamma):\n    return np.exp(-gamma * ((X[:, None] - X) ** 2).sum(2))",
        "kernel_pca",
    )
    assert "kernel_pca is not written yet" in said(kernel)
    assert "meant to be" not in said(kernel)


def test_hints_speak_of_a_syntax_error_or_the_stretch_goal_and_nothing_else():
    [error] = all_hints(graded("def center(X):\n    return (X", "center"))
    [stretch] = all_hints(graded(PCA))
    assert "SyntaxError" in error.text
    assert "stretch goal" in stretch.text


class Spy(InProcessRunner):
    """Notes what happens in order."""

    def __init__(self):
        super().__init__()
        self.events = []

    def unload(self):
        self.events.append("end")
        super().unload()

    def call(self, requests, budget, early=None):
        self.events += [
            "truth" for request in requests if request.trial and request.trial.true_values
        ]
        return super().call(requests, budget)


def test_truth_enters_after_the_verdicts_and_its_worker_then_ends():
    sample, runner = Sample("", "power_iteration", "", "", NORM_FOR_QUOTIENT), Spy()
    job = Job([CATALOG.find("power_iteration")])
    report = fill_report(
        Report(0, "none", []),
        sample.submission,
        runner,
        job,
        lambda _: runner.events.append("verdicts"),
    )
    assert report.exercises[0].slips[0].evidence == "step"
    assert runner.events.index("verdicts") < runner.events.index("truth")
    assert runner.events[-1] == "end"


def test_pack_gets_its_steps_from_its_solution(tmp_path):
    solution = "def spread(X):\n    centred = X - X.mean(axis=0)\n    squares = centred**2\n    return squares.sum(axis=0)"
    files = {
        "pack/spread/solution.py": solution,
        "pack/spread/inputs.py": "def inputs(rng):\n    yield rng.normal(size=(6, 3))\n    yield rng.normal(size=(7, 2))",
        "hw/spread.py": "def spread(X):\n    a = X - X.mean(axis=0)\n    b = abs(a)\n    return b.sum(axis=0)",
    }
    write(tmp_path, files)
    done = kata("grade", "hw", "--pack", "pack", "--exercise", "spread", "--format", "json")
    steps = json.loads(done.stdout)["exercises"][0]["steps"]
    assert [(step["step"], step["status"]) for step in steps] == [
        ("step 1 of a right solution", "right"),
        ("step 2 of a right solution", "wrong"),
        ("the result", "follows"),
    ]
    assert "squares" not in done.stdout


@pytest.mark.parametrize("exercise", catalog.load().exercises, ids=lambda exercise: exercise.name)
def test_built_in_steps_need_no_solution(exercise):
    assert (exercise.folder / "steps.py").is_file()
    for problem in rubric_of(exercise).problems:
        given = min(cases_of(problem, 0), key=lambda case: case.role.name != "PROBE").given
        own = [step for step in Truth(exercise, given).steps if "`" not in step.name]
        assert len(own) > 1


def test_slip_in_a_lambda_is_found():
    sample = slip_called("low_rank-single-w1", "seventh_attempts")
    assert [[slip.line] for slip in sample.grade().slips] == sample.fault_lines


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        pytest.param("randomized_svd-single-x1", [10], id="a slice goes into a QR"),
        pytest.param("pca_class-several-x1", [9, 22, 29], id="a list is not converted"),
        pytest.param("power_iteration-several-x1", [10], id="a short loop precedes an unknown"),
    ],
)
def test_only_faulty_lines_are_marked(name, lines):
    assert [slip.line for slip in slip_called(name, "eighth_attempts").grade().slips] == lines


def test_first_turn_of_a_loop_is_no_step_by_chance():
    sentence = (
        slip_called("incremental_pca-several-x1", "eighth_attempts").grade().slips[0].sentence
    )
    assert sentence.startswith("`mean` on line 18 should hold the running mean")
