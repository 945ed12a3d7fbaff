"""Every exercise is complete."""

import doctest
import shutil
import tomllib
from collections import Counter

import pytest

import graders
from graders.authoring import check
from graders.common.paths import SOLUTIONS
from graders.course import catalog, exporting
from graders.course.cases import cases_of
from graders.course.rubric import rubric_of
from graders.course.stubs import stub
from tests.corpus import samples
from tests.helpers import CATALOG, FLAT_MEAN, copy_of_checkout, kata, solution, write

every_exercise = pytest.mark.parametrize(
    "exercise", CATALOG.select(["all"]), ids=lambda it: it.name
)


@pytest.mark.parametrize("exercise", CATALOG.select(["all", "projects"]), ids=lambda it: it.name)
def test_exercise_has_all_its_parts(exercise):
    checks = rubric_of(exercise).checks
    assert sum(check.points for check in checks) == 10
    assert all(bool(check.points) != check.stretch for check in checks)
    assert {"shape", "stability"} <= {check.kind for check in checks}
    assert len(exercise.hints) == 3
    assert exercise.lesson.startswith("# ")
    assert exercise.questions
    assert all(question.right not in question.wrong for question in exercise.questions)
    verdicts = Counter(sample.expect for sample in samples() if sample.exercise == exercise.name)
    assert verdicts["pass"] >= 3
    assert verdicts["fail"] >= 6


@pytest.mark.parametrize("exercise", CATALOG.exercises, ids=lambda it: it.name)
def test_docstring_examples_hold_for_the_solution(exercise):
    names = {}
    exec(exercise.solution, names)
    for function in exercise.functions:
        example = doctest.DocTestParser().get_doctest(
            names[function].__doc__, dict(names), function, None, 0
        )
        outcome = doctest.DocTestRunner().run(example)
        assert (outcome.failed, outcome.attempted > 0) == (0, True)


@every_exercise
def test_stub_has_the_contract_and_no_answer(exercise):
    names, solved = {}, {}
    exec(stub(exercise), names)
    exec(exercise.solution, solved)
    assert [
        name for name in names if name in solved and hasattr(names[name], "__code__")
    ] == exercise.functions
    for function in exercise.functions:
        assert names[function].__doc__ == solved[function].__doc__
        assert names[function].__code__.co_names == ("NotImplementedError",)


def test_solutions_pass_every_check_on_a_fresh_seed():
    report = graders.grade(SOLUTIONS, track="all")
    assert (report.score, report.max_score) == (160, 160), f"seed {report.seed}"
    assert {check.status for exercise in report.exercises for check in exercise.checks} == {
        "passed"
    }


def test_warmup_solutions_pass(tmp_path):
    write(tmp_path, {it.file_name: it.solution for it in CATALOG.track("warmup")})
    assert graders.grade(tmp_path, track="warmup").score == 50


def test_public_names():
    assert dir(graders) == ["check", "demo", "grade", "hint", "lesson", "quiz", "run", "solution"]


def test_pca_exercises_see_a_hundred_distinct_inputs_of_every_kind():
    for name in ("pca_eig", "pca_svd"):
        one, other = (cases_of(rubric_of(CATALOG.find(name)).problems[0], seed) for seed in (1, 2))
        assert len({case.request.arguments for case in one}) >= 100
        assert len({case.request.arguments for case in [*one, *other]}) >= len(one) + 35
        fixed = [case.given.X for case in one if case in other]
        assert {X.dtype.name for X in fixed} == {"float64", "float32", "int64"}
        assert {(X.flags.c_contiguous, X.flags.f_contiguous) for X in fixed} >= {
            (True, False), (False, True), (False, False)
        }  # fmt: skip
        assert {(X.shape[0] > X.shape[1]) - (X.shape[0] < X.shape[1]) for X in fixed} == {-1, 0, 1}


def test_an_ordinary_check_needs_neither_pytest_nor_hypothesis(workspace):
    write(workspace, {"exercises/center.py": FLAT_MEAN})
    done = kata("check", "center", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "FAIL  center   9/10" in done.stdout
    assert imported & {"numpy", "pytest", "hypothesis"} == {"numpy"}


def test_adding_an_exercise_is_adding_a_folder(tmp_path):
    checkout = copy_of_checkout(tmp_path / "checkout")
    old, new = checkout / "graders/katas/center", checkout / "graders/katas/demean"
    shutil.copytree(old, new)
    write(new, {"problem.py": (old / "problem.py").read_text().replace('"center"', '"demean"')})
    write(checkout, {"solutions/demean.py": solution("center").replace("center", "demean")})
    write(tmp_path, {"demean.py": FLAT_MEAN.replace("center", "demean")})
    done = kata("grade", "demean.py", env={"PYTHONPATH": str(checkout)})
    assert "FAIL  demean   9/10  mean-shape" in done.stdout


def test_an_unknown_kind_of_check_is_refused():
    with pytest.raises(ValueError, match="'valeu' is no kind of check"):
        check(print, kind="valeu")


def test_a_pack_takes_the_place_of_an_optional_track_or_exercise(tmp_path):
    write(tmp_path, {"warmup/mine/solution.py": "", "private/products/solution.py": ""})
    assert [one.name for one in catalog.load([tmp_path / "warmup"]).track("warmup")] == ["mine"]
    assert catalog.load([tmp_path / "private"]).find("products").track.name == "private"


@pytest.mark.parametrize("exercise", CATALOG.exercises, ids=lambda exercise: exercise.name)
def test_nothing_that_a_check_needs_comes_after_the_hints(exercise):
    texts = [(exercise.folder / "exercise.toml").read_text(encoding="utf-8")]
    if exercise.forbid:  # the site has a warm-up's settings as they are exported
        texts.append(exporting.files_of(exercise)["exercise.toml"].decode())
    for text in texts:
        before, whole = (tomllib.loads(part) for part in (text.partition("\nhints = ")[0], text))
        assert whole.keys() - before.keys() == {"hints", "question"}
