"""Every exercise is complete."""

import doctest
from collections import Counter

import pytest

import graders
from graders import catalog
from graders.engine.rubric import checks_of
from graders.practice.quiz import questions
from graders.stubs import stub
from tests.corpus import samples

every_exercise = pytest.mark.parametrize("exercise", catalog.exercises(), ids=lambda it: it.name)


@every_exercise
def test_exercise_has_all_its_parts(exercise):
    checks = checks_of(exercise.name).values()
    assert sum(check.points for check in checks) == 10
    assert all(bool(check.points) != check.stretch for check in checks)
    assert {"shape", "stability"} <= {check.kind for check in checks}
    assert len(exercise.hints) == 3
    assert (catalog.PACKAGE / "lessons" / f"{exercise.name}.md").is_file()
    assert questions(exercise)
    assert all(question.right not in question.wrong for question in questions(exercise))
    verdicts = Counter(sample.expect for sample in samples() if sample.exercise == exercise.name)
    assert verdicts["pass"] >= 3
    assert verdicts["fail"] >= 6


@every_exercise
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
    report = graders.grade(catalog.SOLUTIONS, track="all")
    assert (report.score, report.max_score) == (160, 160), f"seed {report.seed}"
    assert {check.status for exercise in report.exercises for check in exercise.checks} == {
        "passed"
    }


def test_pca_exercises_see_a_hundred_distinct_inputs_of_every_kind():
    from graders.engine.inputs import cases_of
    from graders.engine.rubric import problems_of

    for name in ("pca_eig", "pca_svd"):
        one, other = (cases_of(problems_of(name)[0], seed) for seed in (1, 2))
        assert len({case.request.arguments for case in one}) >= 100
        assert len({case.request.arguments for case in [*one, *other]}) >= len(one) + 35
        fixed = [case.given.X for case in one if case in other]
        assert {X.dtype.name for X in fixed} == {"float64", "float32", "int64"}
        assert {(X.flags.c_contiguous, X.flags.f_contiguous) for X in fixed} >= {
            (True, False), (False, True), (False, False)
        }  # fmt: skip
        assert {(X.shape[0] > X.shape[1]) - (X.shape[0] < X.shape[1]) for X in fixed} == {-1, 0, 1}
