"""Finds the named mistakes that the failed calls confirm."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np

from graders.authoring import FailedCall, Mismatch, Role
from graders.authoring.call import Unreadable
from graders.authoring.checks import Check
from graders.authoring.mistakes import Mistake
from graders.common.light_dataclass import dataclass
from graders.course.rubric import mistakes_of
from graders.grading.verdict.run import ExerciseRun

MAJORITY = 4
"""The first side to have this many votes wins."""
MAX_ASKED = 45
TINY = {"one-column", "two-row", "k = 1"}
DEGENERATE = {"constant", "rank-deficient", "tied", "nearly tied", "near-singular", "float32"}
# Evidence meets answers of any shape, and NumPy raises these where one does not fit a model.
DOES_NOT_FIT = (Mismatch, ValueError, IndexError, ArithmeticError)


@dataclass(frozen=True)
class ConfirmedMistake:
    mistake: Mistake
    check: Check
    mismatch: Mismatch
    is_minor: bool
    """Whether it cannot be the reason that the values are wrong on ordinary input."""

    @property
    def is_always_named(self) -> bool:
        """Return whether it names the failure even where it does not explain the one shown.

        A fault on rare input does not name an exercise that fails on ordinary input too.
        """
        return bool(self.mistake.cap) or (self.check.is_rule and not self.mistake.is_rare)


def diagnose(run: ExerciseRun) -> list[ConfirmedMistake]:
    """Return the root cause, and whatever else is independent of it or caps the score."""
    unexplained = {check.name: check for check in run.broken}
    code = "\n".join(line for file in run.files for line in run.submission.files[file].lines)
    fails_ordinary_input = any(
        not check.is_rule
        and any(failure.call in run.ordinary for failure in run.failures(check, Role.PROBE))
        for check in run.broken
    )
    confirmed: list[ConfirmedMistake] = []
    for mistake in mistakes_of(run.exercise):
        is_settled = any(not (fails_ordinary_input and known.is_minor) for known in confirmed)
        if is_settled and not (mistake.cap or mistake.explains == ("memory",)):
            continue
        # A cap rests on behaviour alone.
        if mistake.shown_by and not mistake.cap and not re.search(mistake.shown_by, code):
            continue
        for check in _explained_by(mistake, unexplained):
            is_apart = bool(mistake.is_rare or mistake.cap) or check.kind in ("purity", "memory")
            if mismatch := _confirm(mistake, _failures_by_clarity(run, check)):
                # Where nearly every call crashes, a match among the rest is a coincidence.
                is_odd = mismatch.call.case.role is not Role.PROBE and not is_apart
                if is_odd and all(
                    probe.answer.crash
                    for probe in run.probes
                    if type(probe.given) is type(mismatch.call.given)
                ):
                    continue
                is_minor = is_apart or not (check.on or run.failures(check, Role.PROBE))
                confirmed.append(ConfirmedMistake(mistake, check, mismatch, is_minor))
                del unexplained[check.name]
                if not mistake.explains:  # a slip in every value needs no second explanation
                    unexplained = {name: rule for name, rule in unexplained.items() if rule.is_rule}
                break
    return confirmed


def confirms(run: ExerciseRun, found: ConfirmedMistake, failure: Mismatch) -> bool:
    """Return whether this one failure shows the mistake."""
    call = FailedCall[Any](failure, lambda: run.failures(found.check), run.probes)
    return bool(_vote(found.mistake, call))


def _explained_by(mistake: Mistake, checks: dict[str, Check]) -> Iterator[Check]:
    for name in mistake.explains or ("*",):
        if name == "*":
            yield from (check for check in checks.values() if not check.is_rule)
        elif name in checks:
            yield checks[name]


def _failures_by_clarity(run: ExerciseRun, check: Check) -> Iterator[Iterator[FailedCall[Any]]]:
    """Yield the failed calls in groups, from the least ambiguous inputs to the most."""

    def failures(role: Role | None = None) -> list[Mismatch]:
        mismatches = run.failures(check, role)
        return [
            failure
            for failure in mismatches
            if check.kind == "shape" or not isinstance(failure, Unreadable)
        ]

    def calls(mismatches: Iterable[Mismatch]) -> Iterator[FailedCall[Any]]:
        return (FailedCall(mismatch, failures, run.probes) for mismatch in mismatches)

    yield calls(failures(Role.PROBE))  # these usually decide, which saves judging the rest
    # A prediction may need an N x N array, so the large inputs have no vote.
    others = [failure for failure in failures() if failure.call.case.role is not Role.PROBE]
    others = [failure for failure in others if not failure.call.case.is_large]
    for _, group in groupby(sorted(others, key=_ambiguity), key=_ambiguity):
        yield calls(group)


def _ambiguity(mismatch: Mismatch) -> tuple[bool, bool]:
    """Return whether the input is degenerate, and whether it is tiny.

    On such an input, several mistakes give the same numbers.
    """
    case = mismatch.call.case
    traits = {*case.traits, *case.given.shape_traits()}
    return bool(traits & DEGENERATE), bool(traits & TINY)


def _confirm(mistake: Mistake, groups: Iterable[Iterator[FailedCall[Any]]]) -> Mismatch | None:
    """Return a failure that shows the mistake, if most of the least ambiguous failures do."""
    for calls in groups:
        in_favour: list[Mismatch] = []
        against = 0
        for call in islice(calls, MAX_ASKED):
            vote = _vote(mistake, call)
            in_favour += [call.mismatch] if vote else []
            against += vote is False
            if max(len(in_favour), against) == MAJORITY:
                break
        if in_favour or against:
            return in_favour[0] if len(in_favour) > against else None
    return None


def _vote(mistake: Mistake, call: FailedCall[Any]) -> bool | None:
    if not isinstance(call.given, mistake.problem):
        return None
    try:
        with np.errstate(all="ignore"):
            vote = mistake.evidence(call)
    except DOES_NOT_FIT:
        return None
    except TypeError:
        if any(other.unreadable for other in [call, *call.probes]):  # a scalar has no length
            return None
        raise
    return None if vote is None else bool(vote)
