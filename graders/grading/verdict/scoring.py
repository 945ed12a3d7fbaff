"""Turns the outcome of each check into points."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from graders.authoring import Call, Mismatch
from graders.authoring.checks import KINDS, Check
from graders.common.plain import one_line
from graders.course.catalog import POINTS
from graders.grading.verdict.run import ExerciseRun
from graders.reports.record import CheckResult, CheckStatus

if TYPE_CHECKING:
    from graders.grading.verdict.diagnosis import ConfirmedMistake

MEANINGLESS_CAP = 2
PARTLY_RIGHT_FLOOR = 3
RIGHT_FLOOR = 5


def check_result(run: ExerciseRun, check: Check) -> CheckResult:
    mismatch, calls = run.first_failures[check], run.calls_for[check]
    status: CheckStatus = "passed"
    if mismatch:
        status = "skipped" if run.is_skipped(check) else "failed"
    tried = calls.index(mismatch.call) + 1 if mismatch and not check.together else len(calls)
    return CheckResult(
        name=check.name,
        claim=check.claim,
        kind=check.kind,
        stretch=check.stretch,
        status=status,
        score=0 if mismatch else check.points,
        max_score=check.points,
        inputs_tried=tried,
        message=message(mismatch) if mismatch else None,
    )


def message(mismatch: Mismatch) -> str:
    if crash := mismatch.call.answer.crash:
        return one_line(str(crash))
    if isinstance(mismatch.yours, str) and isinstance(mismatch.expected, str):
        return one_line(f"{mismatch}: {mismatch.yours}; expected {mismatch.expected}.")
    return f"{mismatch}."


def score(
    run: ExerciseRun, mistakes: "list[ConfirmedMistake]"
) -> tuple[int, str | None, str | None]:
    """Return the points, and in words any cap that lowered them or floor that raised them."""
    earned = POINTS - sum(check.points for check in run.broken)
    cap = min((known.mistake.cap or POINTS for known in mistakes), default=POINTS)
    reason = "wrong route"
    substantial = [
        check for check in run.required if KINDS[check.kind].is_substantial and not check.on
    ]
    if not any(_mostly_holds(run, check) for check in substantial):
        cap, reason = MEANINGLESS_CAP, "meaningless values"
    floor, why = _floor(run)
    if min(earned, cap) < floor:
        return floor, None, f"raised to {floor} ({why})"
    return min(earned, cap), f"capped at {cap} ({reason})" if earned > cap else None, None


def _floor(run: ExerciseRun) -> tuple[int, str]:
    """Return the least score that the answers to ordinary input deserve, and why."""
    values = [check for check in run.required if not (check.is_rule or check.together)]

    def is_right(call: Call[Any]) -> bool:
        checks = (check for check in values if check.reads(call.case))
        return not call.unreadable and not any(check.mismatch([call]) for check in checks)

    if run.ordinary and all(map(is_right, run.ordinary)):
        return RIGHT_FLOOR, "right on ordinary input"
    right = [call for call in run.ordinary if is_right(call)]
    if {call.given.function for call in right} >= set(run.functions):
        return PARTLY_RIGHT_FLOOR, "right on some ordinary input"
    right += [call for call in run.ordinary if is_right(_cut_to_size(call))]
    if {call.given.function for call in right} >= set(run.functions):
        return PARTLY_RIGHT_FLOOR, "right but for results that are too long"
    return 0, ""


def _cut_to_size(call: Call[Any]) -> Call[Any]:
    """Return the call as it would be if each result ended where the expected one does."""
    results = list(call.answer.results)
    for at, (yours, expected) in enumerate(
        zip(results, call.given.expected.values(), strict=False)
    ):
        if not isinstance(yours, str) and yours.ndim == expected.ndim > 0:
            results[at] = yours[tuple(map(slice, expected.shape))]
    return Call(call.case, replace(call.answer, results=results))


def _mostly_holds(run: ExerciseRun, check: Check) -> bool:
    """Return whether the check holds on most ordinary input.

    Other input does not count, since any answer is right on some degenerate table.
    """
    probes = [probe for probe in run.ordinary if check.reads(probe.case)]
    return 2 * sum(check.mismatch([probe]) is None for probe in probes) >= len(probes)
