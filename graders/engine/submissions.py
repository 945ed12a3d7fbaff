"""From a whole submission to its report."""

from graders.engine.job import Job
from graders.engine.results import grader_error, result_without_running
from graders.reports.record import Report
from graders.submission.finding import Submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from graders.runners.protocol import Runner


def needs_running(submission: Submission, job: Job) -> bool:
    return any(result_without_running(submission, it) is None for it in job.exercises)


def fill_report(report: Report, submission: Submission, runner: "Runner", job: Job) -> Report:
    """Add each exercise's result to a report that so far only says how it is graded."""
    report.files_hash = submission.files_hash
    report.notes += submission.notes_on(job.exercises)
    left_out = []
    for exercise in job.exercises:
        result = result_without_running(submission, exercise)
        if result and job.skip_unstarted and not submission.matches[exercise.name].ambiguous:
            left_out.append(exercise.name)
            continue
        if result is None:
            try:
                # Imported late: the worker starts meanwhile, and untouched stubs need none of it.
                import numpy as np

                from graders.engine import grading
            except Exception as error:
                result = grader_error(exercise.name, error)
            else:
                result, run = grading.grade_exercise(exercise, submission, runner, job)
                report.notes += grading.notes_on(run) if run else ()
                report.numpy_version = np.__version__
        report.exercises.append(result)
    if left_out:
        report.notes.append(f"Left out as not started: {', '.join(left_out)}.")
    report.notes = list(dict.fromkeys(report.notes))
    return report
