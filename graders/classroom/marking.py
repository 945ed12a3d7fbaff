"""From a student's report to their row: the final mark, and what needs attention."""

from collections.abc import Iterator
from dataclasses import replace

from graders.classroom.adjustments import Adjustment
from graders.classroom.stored import Lateness, Manifest, Work
from graders.reports.marks import Mark, mark_of
from graders.reports.record import ExerciseResult, Report
from graders.reports.summary import Outcome, Row

STALE = "The report is stale: the work or the settings have changed since. Run kata batch again."
UNDATED = (
    "Canvas marks it late but gives no date, so it counts as 1 day. "
    "Give days_late in adjustments.csv."
)
ENDINGS = {"timeout": "ran out of time", "killed": "was killed from outside"}


def row_of(
    name: str,
    report: Report,
    work: Work,
    manifest: Manifest,
    adjustment: Adjustment,
    lateness: Lateness | None,
) -> Row:
    member, assignment = manifest.members[name], manifest.assignment
    if not manifest.is_current(name, report, work):
        worth = {it: assignment.points[it] if assignment else 10 for it in manifest.exercises}
        return Row(name, member.name, member.id, False, Mark("", {}, worth), {}, attention=[STALE])
    lateness = lateness or (Lateness(1, UNDATED) if report.late else Lateness(0))
    is_told = adjustment.days_late is not None
    mark = replace(
        mark_of(report, assignment, adjustment.days_late or 0 if is_told else lateness.days),
        overrides=adjustment.scores,
        comments=adjustment.comments,
        is_dated=is_told or not report.late,
    )
    doubts = [("", doubt) for doubt in member.doubts] + work.doubts + list(_faults(report))
    if assignment and lateness.doubt and not is_told:
        doubts.append(("", lateness.doubt))
    # Whatever the instructor has given a score for, they have attended to.
    attention = [text for about, text in doubts if not {about, ""} & adjustment.scores.keys()]
    ours = (it.message for it in report.exercises if it.status == "grader_error")
    return Row(
        name,
        member.name,
        member.id,
        late=lateness.days > 0,
        mark=mark,
        outcomes={result.name: _outcome(result) for result in report.exercises},
        problem=report.error or next(ours, None) or "",
        is_unreadable=bool(report.error),
        attention=list(dict.fromkeys([*attention, *_above_maximum(mark)])),
    )


def _faults(report: Report) -> Iterator[tuple[str, str]]:
    if report.error:
        yield "", report.error
    for result in report.exercises:
        if result.status == "grader_error":
            yield result.name, result.message or "Not graded, through a fault of the grader."
        elif result.interrupted:
            ending = ENDINGS.get(result.interrupted, result.interrupted)
            yield result.name, f"{result.name} {ending}, and scores {result.score}/10 as it stands."


def _above_maximum(mark: Mark) -> Iterator[str]:
    for name, score in mark.overrides.items():
        if score > (most := mark.maximum.get(name, mark.max)):
            yield f"adjustments.csv gives {score:g} of {most:g} for {name or 'the total'}."


def _outcome(result: ExerciseResult) -> Outcome:
    if result.feedback is None:
        return Outcome(result.status, result.mistake)
    places = ((slip.cell, slip.line) for slip in result.slips if slip.file == result.file)
    claim, cause = result.feedback.claim, result.feedback.cause
    return Outcome(result.status, result.mistake, claim, cause, next(places, None))
