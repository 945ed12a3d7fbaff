"""Checks grade learners; these grade the checks."""

from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np
import pytest

from graders.authoring import Case, Role
from graders.authoring.derived import Derived
from graders.course.cases import cases_of
from graders.course.rubric import rubric_of
from graders.grading.verdict.job import Job
from graders.grading.verdict.run import ask, program_of
from graders.reports import text
from graders.reports.record import Report
from graders.reports.saved_inputs import shorten_calls
from graders.runners.in_process import InProcessRunner
from graders.runners.protocol import Budget, Stream
from tests.corpus import samples
from tests.helpers import CATALOG

RIGHT = [sample for sample in samples() if sample.is_right]
# One for each named mistake of an exercise runs on every change, as do all that have no name.
ONE_OF_EACH = {(sample.exercise, sample.mistake or sample.id): sample for sample in samples()}
WRONG = [
    pytest.param(sample, marks=[] if sample in ONE_OF_EACH.values() else [pytest.mark.slow])
    for sample in samples()
    if not sample.is_right
]


@pytest.mark.parametrize("sample", RIGHT, ids=str)
def test_right_submission_passes(sample):
    result = sample.grade(locate=False)
    assert (result.status, result.score, result.mistake) == ("passed", 10, None), result.message


@pytest.mark.parametrize("sample", WRONG, ids=str)
def test_wrong_submission_fails_for_the_right_reason(sample):
    result = sample.grade(locate=False)
    assert (result.status, result.score < 10) == ("failed", True), result.message
    assert result.mistake in sample.true_names | ({None} if sample.mistake is None else set())

    is_a_class = bool(CATALOG.find(sample.exercise).classes)
    assert_is_shown = (
        assert_lines_run_as_the_script_did if is_a_class else assert_call_shows_the_failure
    )
    if call := dict(result.feedback.rows).get("call"):
        assert_is_shown(sample, call, result)
    if result.feedback.short_call:
        shorten_calls(Report(0, "none", [result]))
        assert_is_shown(sample, dict(result.feedback.rows)["call"], result)

    screen = text.explanation(result).splitlines()
    assert len(screen) <= 34
    assert max(map(len, screen)) <= 80


def assert_call_shows_the_failure(sample, call, result):
    """The printed call, run as its reader would, breaks the claim that it is shown under."""
    function, rubric = call.partition("(")[0], rubric_of(CATALOG.find(sample.exercise))
    [problem] = [it for it in rubric.problems if it.function == function]
    names = cases_of(problem, 0)[0].given.arguments

    def by_name(*values, **named):
        return dict(zip(names, values, strict=False)) | named

    arguments = eval(call, {"np": np, function: by_name})
    known = [it for it in rubric.checks if it.claim == result.feedback.claim]
    if any(check.together for check in known):
        return  # it takes several calls to break such a claim
    arguments = {name: as_argument(it) for name, it in arguments.items()}
    given = problem(arguments) if issubclass(problem, Derived) else problem(**arguments)
    # An exact hit is judged more strictly, as the stub says.
    traits = ("exact-hit",) * (function == "components_needed")
    case = Case(given, traits, known[0].on or Role.ORDINARY if known else Role.ORDINARY)
    runner, exercise = InProcessRunner(), CATALOG.find(sample.exercise)
    runner.load(program_of(exercise, sample.submission, Job([])), Budget(9))
    [answered] = ask(runner, [case], Budget(9))
    assert known[0].mismatch([answered]) if known else answered.answer.crash


def assert_lines_run_as_the_script_did(sample, lines, result):
    """The printed lines suit the solution. With the submission they raise what is shown, if any."""
    exec(f"{CATALOG.find(sample.exercise).solution}\n{lines}", {})
    error = dict(result.feedback.rows).get("error")
    with pytest.raises(Exception) if error else nullcontext() as raised:
        exec(f"{sample.code}\n{lines}", {})
    assert not error or error.startswith(raised.typename)


def as_argument(value):
    return Stream(value) if isinstance(value, Iterator) else value


@pytest.mark.slow
@pytest.mark.parametrize("sample", samples()[::40], ids=str)
def test_a_worker_gives_the_same_result_as_this_process(sample):
    assert sample.grade_in_a_worker() == sample.grade(locate=False)


def test_ids_are_unique():
    ids = [sample.id for sample in samples()]
    assert len(ids) == len(set(ids))


class AnswersEarly(InProcessRunner):
    """Passes on the first answers a few at a time, as a worker does when timing allows."""

    def __init__(self, share):
        super().__init__()
        self.share = share

    def call(self, requests, budget, early=None):
        answers = super().call(requests, budget)
        for start in range(0, int(self.share * len(answers)) if early else 0, 13):
            early(answers[start : start + 13])
        return answers


BY_EXERCISE = {sample.exercise: sample for sample in samples() if not sample.is_right}
EXCUSED_BY_OTHER_CALLS = next(it for it in samples() if it.id == "pca_class/epsilon-total-3")


@pytest.mark.parametrize(
    "sample",
    [
        EXCUSED_BY_OTHER_CALLS,
        *(pytest.param(sample, marks=pytest.mark.slow) for sample in BY_EXERCISE.values()),
    ],
    ids=str,
)
def test_result_does_not_depend_on_how_many_answers_come_early(sample):
    results = [sample.grade(locate=False, runner=AnswersEarly(share)) for share in (0, 0.4, 1)]
    assert results[0] == results[1] == results[2]
