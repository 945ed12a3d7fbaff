"""Results that are settled without running the learner's code."""

from graders.catalog import POINTS, Exercise
from graders.reports.plain import one_line
from graders.reports.record import ExerciseResult
from graders.submission.finding import Submission


def result_without_running(submission: Submission, exercise: Exercise) -> ExerciseResult | None:
    """The result of an exercise that is missing or not started."""
    name, match = exercise.name, submission.matches[exercise.name]
    if match.source is None:
        message = match.note or f"no {exercise.file_name} was found"
        return ExerciseResult(name, "missing", 0, POINTS, message=message)
    if match.source.is_untouched(exercise.functions):
        file = str(submission.base / match.source.path)
        return ExerciseResult(name, "not_started", 0, POINTS, message="not started", file=file)
    return None


def grader_error(name: str, error: BaseException) -> ExerciseResult:
    """Worth 0 out of 0, so that it is never mistaken for the learner's zero."""
    cause = f"{type(error).__name__}: {one_line(str(error))}"
    message = f"Not graded, through a fault of the grader ({cause}). Try reinstalling pca-kata."
    return ExerciseResult(name, "grader_error", 0, 0, message=message)
