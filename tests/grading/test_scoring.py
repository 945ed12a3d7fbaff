"""Partial credit, caps and stretch checks."""

import json

import pytest

from graders.course.cases import cases_of
from graders.course.rubric import rubric_of
from graders.course.stubs import stub
from graders.reports.record import Options
from tests.corpus import Sample, slips
from tests.helpers import CATALOG, FLAT_MEAN, center_with, solution

ZEROS = """
import numpy as np
def pca_svd(X, k):
    n, d = X.shape
    return np.zeros((n, k)), np.zeros((d, k)), np.zeros(k), np.zeros((1, d))
"""
AXES = """
import numpy as np
def pca_svd(X, k):
    mean, axes = X.mean(axis=0, keepdims=True), np.eye(X.shape[1], k)
    return (X - mean) @ axes, axes, np.ones(k), mean
"""


def lost(result):
    return [check.name for check in result.checks if check.score < check.max_score]


def test_flat_mean_loses_only_the_shape_points(grade):
    [result] = grade({"center.py": FLAT_MEAN}).exercises
    assert (result.score, lost(result)) == (9, ["shapes"])


@pytest.mark.parametrize("code", [ZEROS, AXES], ids=["zeros", "axes"])
def test_meaningless_values_are_capped_and_not_named(grade, code):
    [result] = grade({"pca_svd.py": code}, "pca_svd").exercises
    assert (result.score, result.mistake) == (2, None)
    assert result.cap == "capped at 2 (meaningless values)"


@pytest.mark.parametrize(
    ("name", "other", "mistake"),
    [("pca_svd", "pca_eig", "covariance-route"), ("pca_eig", "pca_svd", "svd-route")],
)
@pytest.mark.parametrize("slip", ["", "[0]"], ids=["alone", "with a flat mean"])
def test_wrong_route_is_capped(grade, name, other, mistake, slip):
    code = (
        solution(other)
        .replace(other, name)
        .replace("explained, mean\n", f"explained, mean{slip}\n")
    )
    [result] = grade({f"{name}.py": code}, name).exercises
    assert (result.score, result.cap) == (5, "capped at 5 (wrong route)")
    assert result.mistake in {mistake, "mean-shape" if slip else mistake}


@pytest.mark.parametrize("finished", [0, 1])
def test_one_finished_function_of_two_earns_partial_credit(grade, finished):
    exercise = CATALOG.find("explained_ratio")
    code = stub(exercise) + "def " + exercise.solution.split("\ndef ")[1 + finished]
    [result] = grade({exercise.file_name: code}, exercise.name).exercises
    assert (result.status, result.score) == ("failed", 4)
    assert "not written yet" in dict(result.feedback.rows)["error"]


def test_crash_on_one_kind_of_input_keeps_the_other_points(grade):
    code = solution("pca_eig").replace("Xc.T @ Xc / (len(X) - 1)", "np.cov(Xc, rowvar=False)")
    [result] = grade({"pca_eig.py": code}, "pca_eig").exercises
    assert lost(result) == ["shapes", "stability"]
    assert "only on one-column input" in result.feedback.cause


def test_missed_stretch_costs_nothing(grade):
    code = solution("pca_eig").replace("np.maximum(variances[::-1][:k], 0)", "variances[::-1][:k]")
    [result] = grade({"pca_eig.py": code}, "pca_eig").exercises
    assert (result.status, result.score) == ("passed", 10)
    assert [check.status for check in result.checks if check.stretch] == ["failed"]


def test_hang_on_stretch_input_costs_nothing(grade):
    hang = "    while np.ptp(X, axis=0).min() == 0: pass\n    constant ="
    code = solution("standardize").replace("    constant =", hang)
    assert grade({"standardize.py": code}, "standardize", timeout=1).score == 10


def test_answers_memorised_on_one_seed_fail_on_another(grade):
    table = {
        repr(case.given.X.tolist()): [part.tolist() for part in case.given.solve()]
        for case in cases_of(rubric_of(CATALOG.find("center")).problems[0], 1)
        if case.given.X.size <= 4000  # the others would make the file too large to be read
    }
    code = """
from memo import TABLE
def center(X):
    if X.size > 4000:
        return X - X.mean(axis=0), X.mean(axis=0, keepdims=True)
    return TABLE[repr(X.tolist())]
"""
    files = {
        "center.py": code,
        "memo.py": f"import json\nTABLE = json.loads({json.dumps(table)!r})",
    }
    assert [grade(files, seed=seed).exit_status for seed in (1, 2)] == [0, 1]


TUTORIAL = """
import numpy as np
def pca_eig(X, k):
    mean = X.mean(axis=0, keepdims=True)
    values, vectors = np.linalg.eig(np.cov(X.T))
    best = values.argsort()[::-1][:k]
    return (X - mean) @ vectors[:, best], vectors[:, best], values[best], mean
"""


def scored(name, code):
    return Sample("", name, "", "", code).grade(locate=False)


def test_code_that_is_right_on_ordinary_input_gets_five_and_its_rules():
    result = scored("pca_eig", TUTORIAL)
    assert result.score >= 5
    assert {"unchanged", "mean", "route"}.isdisjoint(lost(result))


def test_missing_cut_to_k_beats_meaningless_values():
    assert scored("pca_svd", solution("pca_svd").replace("[:k]", "")).score > 2


@pytest.mark.slow
@pytest.mark.parametrize("sample", [it for it in slips() if len(it.lines) == 2], ids=str)
def test_fixing_one_of_two_slips_never_lowers_the_score(sample):
    wrong, right = sample.code.splitlines(), sample.fixed.splitlines()
    both = scored(sample.exercise, sample.code).score
    for line in sample.lines if len(wrong) == len(right) else ():
        half = "\n".join([*wrong[: line - 1], right[line - 1], *wrong[line:]])
        assert scored(sample.exercise, half).score >= both, line


@pytest.mark.parametrize(
    "exercise",
    [it for it in CATALOG.select(["warmup", "all"]) if ":k]" in it.solution],
    ids=lambda it: it.name,
)
def test_leaving_out_the_cut_to_k_gets_at_least_three(exercise):
    result = scored(exercise.name, exercise.solution.replace(":k]", ":]"))
    assert 3 <= result.score < 10


@pytest.mark.parametrize(
    ("statement", "forbid", "score"),
    [
        ("np.ma.cov(X[:2, :2])", "numpy.cov", 0),
        ("np.nanvar(X)", "numpy.var", 0),
        ("X.var()", "numpy.var", 0),
        ("np.ma.array(X).var()", "numpy.var", 0),
        ("np.ma.var(X)", "numpy.var", 0),
        ("np.amax(X)", "numpy.max", 0),
        ("np.emath.sqrt(4)", "numpy.sqrt", 0),
        ("np.ma.corrcoef(X[:2, :2])", "numpy.cov", 10),
        ("X.std(), np.nanstd(X)", "numpy.var", 10),
        ("np.outer([1], [1]), max(1, 2)", "numpy.linalg", 10),
    ],
)
def test_other_spelling_of_a_forbidden_function(statement, forbid, score):
    sample = Sample("", "center", "", "", center_with(statement))
    result = sample.grade(options=Options(forbid={"center": [forbid]}))
    assert (result.score, result.line) == (score, None if score else 4)
    assert score or f"forbids {forbid}, and numpy." in result.message


@pytest.mark.parametrize("cov", ["np.cov", "np.ma.cov"])
def test_covariance_by_hand_may_not_use_numpys(cov):
    code = f"import numpy as np\ndef covariance_by_hand(X):\n    return np.atleast_2d({cov}(X.T))"
    result = scored("covariance_by_hand", code)
    assert (result.score, result.mistake, result.line) == (0, "forbidden-function", 3)
    assert "forbids numpy.cov" in result.message
