"""Grades a submission in a worker process: the function behind `check`, `grade` and `batch`."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from graders.common.errors import KataError
from graders.course.catalog import POINTS, Exercise
from graders.grading.submission.finding import Submission
from graders.grading.verdict.job import Job
from graders.grading.verdict.results import grader_error
from graders.grading.whole_submission import Listener, fill_report, needs_running
from graders.reports.record import ExerciseResult, Report
from graders.runners.isolation import TRUSTING, Isolation
from graders.runners.subprocess_runner import SubprocessRunner

if TYPE_CHECKING:
    from graders.grading.verdict.judging import DeepSearch


def grade_submission(
    submission: Submission,
    job: Job,
    isolation: Isolation = TRUSTING,
    runner: SubprocessRunner | None = None,
    on_verdicts: Listener | None = None,
    deep: "DeepSearch | None" = None,
) -> Report:
    """Grade the submission in a worker. A runner that is passed in is left running."""
    started = [exercise for exercise in job.exercises if exercise.name in submission.started]
    fresh = SubprocessRunner(isolation, job.options.memory, runs_several=len(started) > 1)
    with nullcontext(runner) if runner else fresh as worker:
        worker.spare_work = worker.spare_work or _precompute_cases(started, job)
        if needs_running(submission, job):
            worker.start_early()
        blank, job = _blank_report(job, isolation), replace(job, on_failure=_load_feedback)
        return fill_report(blank, submission, worker, job, on_verdicts, deep)


def prepare(job: Job) -> None:
    """Load the engine and work out the inputs and their truth, ahead of a grading."""
    for exercise in job.exercises:
        _load_feedback(exercise)
    for _ in _precompute_cases(job.exercises, job):
        pass


@cache
def _load_feedback(exercise: Exercise) -> None:
    with suppress(Exception):  # the grading will meet it again, and say so
        import_module("graders.grading.feedback.locating.locate")
        import_module("graders.grading.feedback.explanation")
        from graders.course.rubric import mistakes_of

        mistakes_of(exercise)


def _precompute_cases(exercises: Sequence[Exercise], job: Job) -> Iterator[None]:
    """Fill the caches of inputs and truth, a little at each step."""
    from graders.course.cases import cases_of
    from graders.course.rubric import rubric_of

    with suppress(Exception):  # the grading will meet it again, and say so
        for problem in chain.from_iterable(rubric_of(each).problems for each in exercises):
            for case in cases_of(problem, job.seed, job.use_cache):
                with warnings.catch_warnings(action="ignore"):
                    _ = case.request, case.given.expected
                yield


def unreadable_report(job: Job, isolation: Isolation, error: KataError) -> Report:
    """Return the report for a submission that could not be read at all."""
    results = [ExerciseResult(exercise.name, "missing", 0, POINTS) for exercise in job.exercises]
    return replace(_blank_report(job, isolation), exercises=results, error=str(error))


def failed_report(job: Job, isolation: Isolation, error: Exception) -> Report:
    """Return the report for when a fault of ours prevents any grading."""
    results = [grader_error(exercise, error) for exercise in job.exercises]
    return replace(_blank_report(job, isolation), exercises=results)


def _blank_report(job: Job, isolation: Isolation) -> Report:
    return Report(job.seed, isolation.level, [], [], job.options)
