"""Grades one exercise. The terminal, pytest, a batch, a notebook and the site all come here."""

import warnings
from typing import TYPE_CHECKING

from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.grading.submission.finding import Submission
from graders.grading.verdict.job import Job
from graders.grading.verdict.results import result_without_running
from graders.reports.record import ExerciseResult

if TYPE_CHECKING:
    from graders.grading.feedback.explanation import Explanation
    from graders.grading.verdict.judging import DeepSearch
    from graders.runners.protocol import Runner


@dataclass(frozen=True)
class Graded:
    result: ExerciseResult
    explanation: "Explanation | None" = None
    """What the search for the wrong line starts from, after a failure."""


def grade_exercise(
    exercise: Exercise,
    submission: Submission,
    runner: "Runner",
    job: Job,
    deep: "DeepSearch | None" = None,
) -> Graded:
    """Find the code, run it, judge it, score it and explain it."""
    # Find the code. Work that is missing or not started ends here, before NumPy is loaded.
    if result := result_without_running(submission, exercise):
        return Graded(result)
    from graders.grading.verdict import judging, scoring

    with warnings.catch_warnings(action="ignore"):  # wrong answers hold NaN and worse
        # Run it once on each input.
        run = judging.run_fairly(exercise, submission, runner, job)
        passes_usual_inputs = not run.broken
        if deep and passes_usual_inputs:
            run = run.with_calls(deep(run, runner))

        # Judge the answers.
        result = judging.result_of(run)
        if not any(run.first_failures.values()):
            return Graded(result)
        from graders.grading.feedback import explanation
        from graders.grading.verdict import diagnosis

        if not run.broken:
            explanation.add_stretch_goal(result, run)
            return Graded(result)

        # Score them. A named mistake can cap the score, and the deep search costs no points.
        mistakes = diagnosis.diagnose(run)
        if not passes_usual_inputs:
            result.score, result.cap, result.floor = scoring.score(run, mistakes)

        # Explain the failure. Nothing from here on can change the score.
        return Graded(result, explanation.add_feedback(result, run, runner, mistakes))
