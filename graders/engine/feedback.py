"""The failure that a learner is shown: the claim, the call, both values, the cause."""

import textwrap

from graders.authoring import Mismatch
from graders.authoring.checks import Check
from graders.engine import display
from graders.engine.diagnosis import ConfirmedMistake
from graders.engine.pattern import where_it_fails
from graders.engine.run import ExerciseRun
from graders.reports.plain import one_line
from graders.reports.record import Feedback
from graders.runners.answers import Crash
from graders.submission.finding import Submission
from graders.submission.source import Source

MAX_PRINTED_LINES = 3


def headline(run: ExerciseRun, confirmed: ConfirmedMistake | None) -> tuple[Check, Mismatch]:
    """The one broken check to show. The others are most likely its effects."""
    # A mistake may be confirmed on the few calls that ran, when most of them crashed.
    if confirmed and not run.is_skipped(confirmed.check):
        return confirmed.check, confirmed.mismatch
    check = run.broken[0]
    mismatch = run.first_failures[check]
    assert mismatch
    return check, mismatch


def explain(
    run: ExerciseRun, check: Check, failure: Mismatch, confirmed: ConfirmedMistake | None
) -> Feedback:
    name, crash = run.exercise.name, failure.call.answer.crash
    cause = confirmed.mistake.sentence if confirmed else ""
    if crash and (run.loaded.crash or not (crash.frames or crash.ending or crash.error)):
        # Nothing was called: the file did not load, or the function is not in it.
        rows = _crash_rows(crash, run.submission) + _printed(failure)
        if broken := [note for note in run.source.notes if "not valid Python" in note]:
            rows.append(["because", textwrap.fill(one_line(broken[0]), display.WIDTH)])
        claim = "uses no forbidden function" if crash.forbidden == "function" else "can be loaded"
        return Feedback(f"{name} {claim}", rows, cause, run.job.step("check", name))
    call, short_call = display.call_text(failure.call.case)
    if crash := failure.call.answer.crash:
        claim = f"{failure.call.given.function} runs to the end"
        rows = _crash_rows(crash, run.submission)
    else:
        claim, rows = check.claim, display.comparison(failure)
    cause = f"{cause} {where_it_fails(run, check, is_named=bool(confirmed))}".strip()
    rows = [["call", call], *rows, *_printed(failure)]
    return Feedback(
        claim,
        rows,
        cause,
        run.job.step("hint" if run.job.hints else "lesson", name),
        short_call=short_call,
    )


def place_of(crash: Crash, submission: Submission) -> str:
    file, line = crash.frames[-1] if crash.frames else ("", 0)
    source = submission.files.get(file)
    return f"{source.place(line)}: {one_line(source.line(line), 100)}" if source else ""


def _crash_rows(crash: Crash, submission: Submission) -> list[list[str]]:
    error = one_line(str(crash), 200)
    if crash.error == "NotImplementedError":
        error = "This part is not written yet: it raises NotImplementedError."
    rows = [["error", error], ["at", place_of(crash, submission)]]
    if crash.cause:
        skipped = (
            f"{place_of(crash.cause, submission)} was skipped. {one_line(str(crash.cause), 130)}"
        )
        rows.append(["because", skipped])
    return [[label, textwrap.fill(text, display.WIDTH)] for label, text in rows if text]


def _printed(mismatch: Mismatch) -> list[list[str]]:
    lines = [
        one_line(line, display.WIDTH - 2) for line in mismatch.call.answer.printed.splitlines()
    ]
    if len(lines) > MAX_PRINTED_LINES:
        lines[MAX_PRINTED_LINES - 1 :] = ["..."]
    return [["printed", "\n".join(f"| {line}" for line in lines)]] if lines else []


def line_of(failure: Mismatch, source: Source) -> int | None:
    """Where in the exercise's own file to point."""
    if source.cells:
        return None
    frames = failure.call.answer.crash.frames if failure.call.answer.crash else ()
    lines = [line for file, line in frames if file == str(source.path)]
    return lines[-1] if lines else source.line_of(failure.call.given.function)
