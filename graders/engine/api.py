"""The one function behind `check`, `grade`, `watch` and `batch`."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from graders import catalog
from graders.catalog import POINTS, Exercise
from graders.engine.unexamined import fault_of_ours, unexamined
from graders.errors import KataError
from graders.reports.record import ExerciseResult, Options, Report
from graders.submission import isolation as isolations
from graders.submission.finding import CODE, Submission, read_submission
from graders.submission.isolation import Isolation
from graders.submission.matching import sole_exercise
from graders.submission.runner import Runner

PRACTICE_SEED = 0


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


@dataclass(frozen=True)
class Job:
    """Everything about a grading but the submission."""

    exercises: Sequence[Exercise]
    seed: int = PRACTICE_SEED
    options: Options = field(default_factory=Options)
    isolation: Isolation = Isolation("process")  # noqa: RUF009 - it is frozen
    skip_unstarted: bool = False

    def runner(self) -> Runner:
        return Runner(self.isolation, self.options.memory, self.options.allow_imports)

    def report(self, results: list[ExerciseResult], notes: Iterable[str] = ()) -> Report:
        notes = list(dict.fromkeys(filter(None, [self.isolation.warning, *notes])))
        return Report(self.seed, self.isolation.level, results, notes, self.options)

    def unreadable(self, error: KataError) -> Report:
        """The report for a submission that could not be read at all."""
        results = [
            ExerciseResult(exercise.name, "missing", 0, POINTS) for exercise in self.exercises
        ]
        report = self.report(results)
        report.error = str(error)
        return report

    def failed(self, error: Exception) -> Report:
        """The report when a fault of ours prevents any grading."""
        return self.report([fault_of_ours(exercise.name, error) for exercise in self.exercises])


def grade(
    path: str | PathLike[str],
    *,
    track: str | None = None,
    exercises: Sequence[str] = (),
    seed: int | None = None,
    timeout: float = Options.timeout,
    memory: int = Options.memory,
    allow_imports: Sequence[str] = (),
    isolation: str = "auto",
    skip_unstarted: bool = False,
) -> Report:
    """Grade a folder, zip, .py file or notebook, as `kata grade` does, and return the record.

    The record's attributes are the fields of the JSON report, which `to_dict()` gives.
    Raises an exception that names the cause if the submission cannot be read.
    """
    path = Path(path)
    job = Job(
        catalog.select(track, exercises),
        fresh_seed() if seed is None else seed,
        Options.of(timeout, memory, allow_imports),
        isolations.choose(isolation, private=[path, path.parent]),
        skip_unstarted,
    )
    return grade_path(path, job, narrow=not (track or exercises))


def grade_path(path: Path, job: Job, *, narrow: bool) -> Report:
    """With `narrow`, a single file that is named for an exercise is graded as just that."""
    submission = read_submission(path)
    is_single = path.is_file() and path.suffix.lower() in CODE
    if narrow and is_single and (sole := sole_exercise(submission.sources[0])):
        job = replace(job, exercises=[sole])
    return grade_submission(submission, job)


def grade_submission(submission: Submission, job: Job, runner: Runner | None = None) -> Report:
    """A runner that was started ahead of time is used up, and stopped."""
    results = {exercise.name: unexamined(submission, exercise) for exercise in job.exercises}
    started = [name for name, result in results.items() if result is None]
    report = job.report([], submission.notes_on(job.exercises))
    report.files_hash = submission.files_hash
    try:
        if started:
            runner = runner or job.runner()
            results |= _examine(submission, started, job, runner, report)
    except Exception as error:
        results |= {name: fault_of_ours(name, error) for name in started}
    finally:
        if runner:
            runner.stop()
    left_out = [name for name in results if job.skip_unstarted and name not in started]
    if left_out := [name for name in left_out if not submission.matches[name].ambiguous]:
        report.notes.append(f"Left out as not started: {', '.join(left_out)}.")
    report.exercises = [it for it in results.values() if it and it.name not in left_out]
    return report


def _examine(
    submission: Submission, names: list[str], job: Job, runner: Runner, report: Report
) -> dict[str, ExerciseResult]:
    # Imported late: the worker starts meanwhile, and untouched stubs need none of it.
    from graders.engine.grading import Grading
    from graders.engine.session import run_checks

    grading = Grading(submission, runner, job.seed, job.options)
    run_checks(grading, names)
    results = {name: grading.result(name) for name in names}
    report.notes += dict.fromkeys(grading.notes(names))
    report.numpy_version = grading.numpy_version
    return results
