"""From an examination to its entry in the record."""

from graders.catalog import POINTS
from graders.engine import feedback
from graders.engine.diagnosis import Finding, diagnose
from graders.engine.examination import Examination
from graders.engine.rubric import EASY_TO_MEET, Check
from graders.problems.call import Mismatch
from graders.reports.plain import one_line
from graders.reports.record import CheckResult, CheckStatus, ExerciseResult
from graders.submission.source import Source

MEANINGLESS_CAP = 2


def conclude(examination: Examination) -> ExerciseResult:
    source = examination.source
    checks = [check_result(examination, check) for check in examination.checks]
    base, score = examination.submission.base, sum(check.score for check in checks)
    name, file = examination.exercise.name, str(base / source.path)
    if not examination.broken:
        return ExerciseResult(name, "passed", score, POINTS, file=file, checks=checks)
    findings = diagnose(examination)
    finding = findings[0] if findings else None
    check, failure = feedback.headline(examination, finding)
    cap, reason = _cap(examination, findings)
    return ExerciseResult(
        name,
        "failed",
        min(score, cap),
        POINTS,
        mistake=finding.mistake.name if finding else None,
        message=_message(failure),
        cap=f"capped at {cap} ({reason})" if score > cap else None,
        file=file,
        line=_line(failure, source),
        feedback=feedback.explain(examination, check, failure, finding),
        checks=checks,
    )


def check_result(examination: Examination, check: Check) -> CheckResult:
    mismatch, calls = examination.judge(check), examination.calls_for(check)
    status: CheckStatus = "passed"
    if mismatch:
        status = "skipped" if examination.is_skipped(check) else "failed"
    return CheckResult(
        name=check.name,
        claim=check.claim,
        kind=check.kind,
        stretch=check.stretch,
        status=status,
        score=0 if mismatch else check.points,
        max_score=check.points,
        inputs_tried=calls.index(mismatch.call) + 1
        if mismatch and not check.together
        else len(calls),
        message=_message(mismatch) if mismatch else None,
    )


def _message(mismatch: Mismatch) -> str:
    if fault := mismatch.call.answer.fault:
        return one_line(str(fault))
    if isinstance(mismatch.yours, str) and isinstance(mismatch.expected, str):
        return one_line(f"{mismatch}: {mismatch.yours}; expected {mismatch.expected}.")
    return f"{mismatch}."


def _cap(examination: Examination, findings: list[Finding]) -> tuple[int, str]:
    substantial = [
        check
        for check in examination.checks
        if check.kind not in EASY_TO_MEET and not (check.stretch or check.on)
    ]
    if not any(_holds_somewhere(examination, check) for check in substantial):
        return MEANINGLESS_CAP, "meaningless values"
    return min(
        (finding.mistake.cap or POINTS for finding in findings), default=POINTS
    ), "wrong route"


def _holds_somewhere(examination: Examination, check: Check) -> bool:
    """On most ordinary input, that is. Any answer is right on some degenerate table."""
    probes = [probe for probe in examination.probes if check.reads(probe.case)]
    return 2 * sum(check.mismatch([probe]) is None for probe in probes) >= len(probes)


def _line(failure: Mismatch, source: Source) -> int | None:
    """Where in the exercise's own file to point."""
    if source.cells:
        return None
    frames = failure.call.answer.fault.frames if failure.call.answer.fault else ()
    lines = [line for file, line in frames if file == str(source.path)]
    return lines[-1] if lines else source.line_of(failure.call.given.function)
