"""The centre of the engine: from a learner's code to its result."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from graders.catalog import POINTS, Exercise
from graders.engine import feedback, scoring
from graders.engine.diagnosis import diagnose
from graders.engine.job import Job
from graders.engine.results import result_without_running
from graders.engine.run import ExerciseRun, run_exercise
from graders.engine.shrinking import smallest
from graders.reports.plain import one_line
from graders.reports.record import ExerciseResult
from graders.runners.protocol import Runner
from graders.submission.finding import Submission

NUMPY_VERSION = np.__version__


@dataclass
class Graded:
    result: ExerciseResult
    run: ExerciseRun

    @property
    def notes(self) -> Iterator[str]:
        for skipped in self.run.loaded.skipped:
            place = feedback.place_of(skipped, self.run.submission)
            yield f"Skipped {place} ({one_line(str(skipped), 160)})"

    def explain(self, runner: Runner) -> None:
        pass


def grade_exercise(exercise: Exercise, submission: Submission, runner: Runner, job: Job) -> Graded:
    """The terminal, pytest, a batch, a notebook and the browser all call this."""
    with warnings.catch_warnings(action="ignore"):  # wrong answers hold NaN and worse
        run = run_exercise(exercise, submission, runner, job)
        if run.interrupted == "killed":  # by something else, most likely
            run = run_exercise(exercise, submission, runner, job)
        result = _result(run, runner)
        result.interrupted = run.interrupted
        result.imports = [
            str(submission.base / it) for it in run.files if it != str(run.source.path)
        ]
        if job.deep and not run.broken:
            run = replace(run, calls=[*run.calls, *job.deep(run, runner)])
            result = replace(_result(run, runner), score=POINTS, cap=None)
        return Graded(result, run)


def _result(run: ExerciseRun, runner: Runner) -> ExerciseResult:
    name, file = run.exercise.name, str(run.submission.base / run.source.path)
    checks = [scoring.check_result(run, check) for check in run.checks]
    if not run.broken:
        return ExerciseResult(name, "passed", POINTS, POINTS, file=file, checks=checks)
    mistakes = diagnose(run)
    score, cap = scoring.score(run, mistakes)
    cause = mistakes[0] if mistakes else None
    check, failure = feedback.headline(run, cause)
    result = ExerciseResult(
        name,
        "failed",
        score,
        POINTS,
        mistake=cause.mistake.name if cause else None,
        message=scoring.message(failure),
        cap=cap,
        file=file,
        line=feedback.line_of(failure, run.source),
        feedback=feedback.explain(run, check, smallest(run, runner, check, failure), cause),
        checks=checks,
    )
    _point_to_failing_import(result, run, runner)
    return result


def _point_to_failing_import(result: ExerciseResult, run: ExerciseRun, runner: Runner) -> None:
    """A failure may be another exercise's, if this one imports it."""
    submission = run.submission
    for other in submission.catalog.exercises:
        source = submission.matches[other.name].source
        if source is None or source is run.source or str(source.path) not in run.files:
            continue
        is_unwritten = result_without_running(submission, other)
        if is_unwritten or run_exercise(other, submission, runner, run.job).broken:
            state = "is not written yet" if is_unwritten else "fails its own checks"
            pointer = f"{result.name} imports your {other.name}, which {state}. Fix that first."
            assert result.feedback
            result.feedback.cause = f"{result.feedback.cause} {pointer}".strip()
            result.feedback.next_step = run.job.step("check", other.name)
            result.message = f"{result.message} {pointer}"
            return
