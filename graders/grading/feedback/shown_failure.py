"""The failure that a learner is shown: the claim, the call, both values, the cause."""

import textwrap

from graders.authoring import Mismatch
from graders.authoring.checks import Check
from graders.common.plain import one_line
from graders.grading.feedback import display
from graders.grading.feedback.failing_input_kind import where_it_fails
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.grading.verdict.diagnosis import DEGENERATE, ConfirmedMistake
from graders.grading.verdict.judging import place_of
from graders.grading.verdict.run import ExerciseRun
from graders.reports.record import Feedback
from graders.runners.answers import Crash

MAX_PRINTED_LINES = 3


def explain(
    run: ExerciseRun, check: Check, failure: Mismatch, confirmed: ConfirmedMistake | None
) -> Feedback:
    name, crash = run.exercise.name, failure.call.answer.crash
    cause = confirmed.mistake.sentence if confirmed else ""
    if crash and (run.loaded.crash or not (crash.frames or crash.ending or crash.error)):
        # Nothing was called: the file did not load, or the function is not in it.
        rows = _crash_rows(crash, run.submission) + _printed(failure)
        broken = [note for note in run.source.notes if "not valid Python" in note]
        if broken and not crash.ending:
            note = next((note for note in broken if "def " in note or "class " in note), broken[0])
            rows.append(["because", textwrap.fill(one_line(note), display.WIDTH)])
        claim = "uses a forbidden function" if crash.forbidden == "function" else "cannot be loaded"
        if not (run.loaded.crash or crash.cause or broken) and " has no " in crash.message:
            name, claim = failure.call.given.function, "is not written yet"
            if failure.call.given.script or "meant to be" in crash.message:
                name, claim = run.exercise.name, "cannot be called"
        return Feedback(f"{name} {claim}", rows, cause, run.job.step("check", run.exercise.name))
    call, short_call = display.call_text(failure.call.case)
    if crash := failure.call.answer.crash:
        claim = f"{display.name_of_code(failure.call.given)} {_how_it_stopped(crash, run)}"
        source = run.submission.files.get(crash.frames[-1][0]) if crash.frames else None
        if crash.ending == "timeout" and short_call:  # the numbers seldom matter, and fill a screen
            call = display.outline(failure.call.case)
        is_stub = source is not run.source or run.is_unwritten(failure.call)
        rows = _crash_rows(crash, run.submission, is_stub=is_stub)
    else:
        claim, rows = check.claim, display.comparison(failure)
        caveat = "" if check.is_rule else failure.call.given.caveat
        cause = f"{cause} {caveat}".strip()
    cause = f"{cause} {where_it_fails(run, check, failure)}".strip()
    rows = [["call", call], *rows, *_printed(failure)]
    return Feedback(
        claim,
        rows,
        cause,
        run.job.step("hint" if run.job.hints else "lesson", name),
        short_call=short_call,
    )


def of_stretch(run: ExerciseRun) -> Feedback | None:
    for check in (check for check in run.checks if check.stretch and run.first_failures[check]):
        failure = _on_few_numbers(run, check)
        crash = failure.call.answer.crash
        rows = _crash_rows(crash, run.submission) if crash else display.comparison(failure)
        return Feedback(
            check.claim, [["call", display.call_text(failure.call.case)[0]], *rows], "", ""
        )
    return None


def _on_few_numbers(run: ExerciseRun, check: Check) -> Mismatch:
    """Return a failure of a stretch goal, on a few whole numbers if such an input shows it."""
    failure = min(run.failures(check), key=lambda each: display.count_entries(each.call.case))
    plain = (
        call
        for call in run.calls
        if type(call.given) is type(failure.call.given) and (table := call.case.table)
        if table.X.size <= display.MAX_ENTRIES and not (table.X % 1).any()
        if not DEGENERATE & {*call.case.traits}
    )
    in_order = () if check.together else sorted(plain, key=lambda call: display.size_of(call.case))
    others = filter(None, (check.mismatch([call]) for call in in_order))
    return next((other for other in others if other.symptom == failure.symptom), failure)


def _how_it_stopped(crash: Crash, run: ExerciseRun) -> str:
    if crash.ending:
        return "did not finish"
    source = run.submission.files.get(crash.frames[-1][0]) if crash.frames else None
    if crash.error == "NotImplementedError" and source and source.is_stub_at(crash.frames[-1][1]):
        return "needs code that is not written yet"
    error = f"an error ({one_line(crash.error, 40)})" if crash.error else "an error"
    if source is None:
        return f"stopped with {error}"
    line = crash.frames[-1][1]
    is_own_file = source is run.source and not source.cells
    return (
        f"stopped with {error} {f'on line {line}' if is_own_file else f'in {source.place(line)}'}"
    )


def _crash_rows(crash: Crash, submission: Submission, *, is_stub: bool = False) -> list[list[str]]:
    error = one_line(str(crash), 200)
    if crash.error == "NotImplementedError":
        error = f"{crash.error}: this part is not written yet." if is_stub else crash.error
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
    """Return the line of the exercise's own file to point at."""
    if source.cells:
        return None
    frames = failure.call.answer.crash.frames if failure.call.answer.crash else ()
    lines = [line for file, line in frames if file == str(source.path)]
    written = display.name_of_code(failure.call.given)
    line = lines[-1] if lines else source.line_of(written)
    return line and source.position(line)[1]
