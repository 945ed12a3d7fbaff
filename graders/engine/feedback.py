"""The failure that a learner is shown: the claim, the call, both values, the cause."""

import textwrap

from graders.engine import display
from graders.engine.diagnosis import Finding
from graders.engine.examination import Examination
from graders.engine.pattern import where_it_fails
from graders.engine.rubric import Check
from graders.engine.shrinking import smallest
from graders.problems.call import Mismatch
from graders.reports.plain import one_line
from graders.reports.record import Feedback
from graders.submission.answers import Fault
from graders.submission.finding import Submission

MOST_PRINTED_LINES = 3


def headline(examination: Examination, finding: Finding | None) -> tuple[Check, Mismatch]:
    """The one broken check to show. The others are most likely its echoes."""
    # A mistake may be confirmed on the few calls that ran, when most of them crashed.
    if finding and not examination.is_skipped(finding.check):
        return finding.check, finding.mismatch
    check = examination.broken[0]
    mismatch = examination.judge(check)
    assert mismatch
    return check, mismatch


def explain(
    examination: Examination, check: Check, failure: Mismatch, finding: Finding | None
) -> Feedback:
    name, fault = examination.exercise.name, failure.call.answer.fault
    cause = finding.mistake.sentence if finding else ""
    if fault and (examination.loaded.fault or not (fault.frames or fault.fatal or fault.error)):
        # Nothing was called: the file did not load, or the function is not in it.
        rows = _fault_rows(fault, examination.submission) + _printed(failure)
        if broken := [note for note in examination.source.notes if "not valid Python" in note]:
            rows.append(["because", textwrap.fill(one_line(broken[0]), display.WIDTH)])
        return Feedback(f"{name} can be loaded", rows, cause, f"mend it, then kata check {name}")
    shown = smallest(examination, check, failure)
    call, files = display.call_text(shown.call.case)
    if fault := shown.call.answer.fault:
        claim = f"{shown.call.given.function} runs to the end"
        rows = _fault_rows(fault, examination.submission)
    else:
        claim, rows = check.claim, display.comparison(shown)
    cause = f"{cause} {where_it_fails(examination, check, is_named=bool(finding))}".strip()
    rows = [["call", call], *rows, *_printed(shown)]
    return Feedback(claim, rows, cause, f"kata hint {name}", files)


def place_of(fault: Fault, submission: Submission) -> str:
    file, line = fault.frames[-1] if fault.frames else ("", 0)
    source = submission.files.get(file)
    return f"{source.place(line)}: {one_line(source.line(line), 100)}" if source else ""


def _fault_rows(fault: Fault, submission: Submission) -> list[list[str]]:
    error = one_line(str(fault), 200)
    if fault.error == "NotImplementedError":
        error = "This part is not written yet: it raises NotImplementedError."
    rows = [["error", error], ["at", place_of(fault, submission)]]
    if fault.cause:
        skipped = (
            f"{place_of(fault.cause, submission)} was skipped. {one_line(str(fault.cause), 130)}"
        )
        rows.append(["because", skipped])
    return [[label, textwrap.fill(text, display.WIDTH)] for label, text in rows if text]


def _printed(mismatch: Mismatch) -> list[list[str]]:
    lines = [
        one_line(line, display.WIDTH - 2) for line in mismatch.call.answer.printed().splitlines()
    ]
    if len(lines) > MOST_PRINTED_LINES:
        lines[MOST_PRINTED_LINES - 1 :] = ["..."]
    return [["printed", "\n".join(f"| {line}" for line in lines)]] if lines else []
