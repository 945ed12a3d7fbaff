"""Adds to a scored result all that explains it: the failure that is shown, and later its lines."""

import warnings
from collections.abc import Iterator, Sequence

from graders.authoring import Mismatch
from graders.common.light_dataclass import dataclass
from graders.grading.feedback import faults, shown_failure
from graders.grading.feedback.pictures import picture_of
from graders.grading.feedback.shrinking import smallest
from graders.grading.verdict import scoring
from graders.grading.verdict.diagnosis import ConfirmedMistake
from graders.grading.verdict.results import result_without_running
from graders.grading.verdict.run import ExerciseRun, run_exercise
from graders.reports.record import ExerciseResult, Feedback
from graders.runners.protocol import Runner


@dataclass(frozen=True)
class Explanation:
    result: ExerciseResult
    feedback: Feedback
    run: ExerciseRun
    headline: faults.Fault
    shown: Mismatch
    """The headline's failure, on the smallest input that was found."""
    cause: ConfirmedMistake | None
    others: Sequence[faults.Other]

    def add_lines(self, runner: Runner) -> Iterator[str]:
        """Add the slips and the steps to the result, and yield any note on the search."""
        result, feedback = self.result, self.feedback
        search = f"The search for the wrong line in {result.name}"
        try:
            from graders.grading.feedback.locating.locate import locate

            shown_by = self.cause.mistake.shown_by if self.cause else None
            with warnings.catch_warnings(action="ignore"):
                location = locate(self.run, runner, self.headline, self.shown, shown_by)
        except Exception as error:
            yield f"{search} failed ({type(error).__name__})."
            return
        if location.was_cut_short:
            yield f"{search} was cut short, because the code takes too long to run."
        left = (
            other for other in self.others if (other.function, other.check) not in location.fixed
        )
        feedback.others = [*location.unmarked, *(other.text for other in left)]
        result.slips, result.steps = location.slips, location.steps
        if result.slips:
            result.file, result.line = result.slips[0].file, result.slips[0].line


def add_stretch_goal(result: ExerciseResult, run: ExerciseRun) -> None:
    """Show the first stretch goal that passing code misses, if there is one."""
    result.stretch_feedback = shown_failure.of_stretch(run)


def add_feedback(
    result: ExerciseResult, run: ExerciseRun, runner: Runner, mistakes: list[ConfirmedMistake]
) -> Explanation:
    """Name the mistake, and show the most severe failure on the smallest input."""
    check, failure, cause = faults.headline(run, mistakes)
    shown = smallest(run, runner, check, failure, cause)
    named = cause or next((found for found in mistakes if found.is_always_named), None)
    result.mistake = named.mistake.name if named else None
    result.message = scoring.message(failure)
    result.line = shown_failure.line_of(failure, run.source)
    result.feedback = feedback = shown_failure.explain(run, check, shown, cause)
    others = []
    if not run.loaded.crash:
        feedback.picture = picture_of(run, runner, failure)
        lesser = [found for found in mistakes if found is not cause]
        others = faults.others(run, lesser, failure)
        feedback.others = [other.text for other in others]
    _point_to_failing_import(result, feedback, run, runner)
    return Explanation(result, feedback, run, (check, failure), shown, cause, others)


def _point_to_failing_import(
    result: ExerciseResult, feedback: Feedback, run: ExerciseRun, runner: Runner
) -> None:
    """Say so if the code imports another exercise which is unwritten or fails."""
    submission = run.submission
    for other in submission.catalog.exercises:
        source = submission.matches[other.name].source
        if source is None or source is run.source or str(source.path) not in run.files:
            continue
        is_unwritten = result_without_running(submission, other)
        if is_unwritten or run_exercise(other, submission, runner, run.job).broken:
            state = "is not written yet" if is_unwritten else "fails its own checks"
            pointer = f"{result.name} imports your {other.name}, which {state}. Fix that first."
            feedback.cause = f"{feedback.cause} {pointer}".strip()
            feedback.next_step = run.job.step("check", other.name)
            result.message = f"{result.message} {pointer}"
            return
