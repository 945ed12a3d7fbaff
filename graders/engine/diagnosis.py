"""Which named mistakes the failed calls confirm."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby, islice
from typing import Any

import numpy as np

from graders.engine.examination import Examination
from graders.engine.rubric import RULES, Check
from graders.mistakes.mistake import Mistake, Suspect
from graders.numerics.tables import Role
from graders.problems.call import Mismatch, Unreadable

JURY = 7
CRAMPED = {"one-column", "two-row", "k = 1"}
DEGENERATE = {"constant", "rank-deficient", "tied", "nearly tied", "near-singular", "float32"}
# Evidence is asked about answers of any shape; one that does not fit its model says nothing.
DOES_NOT_APPLY = (Mismatch, ValueError, LookupError, AttributeError, ArithmeticError, StopIteration)


@dataclass(frozen=True)
class Finding:
    mistake: Mistake
    check: Check
    mismatch: Mismatch


def diagnose(examination: Examination) -> list[Finding]:
    """At most one finding for each broken check, the root cause first."""
    mistakes = import_module(f"graders.mistakes.{examination.exercise.name}").MISTAKES
    unexplained = {check.name: check for check in examination.broken}
    lineups: dict[str, list[list[Suspect[Any]]]] = {}
    findings: list[Finding] = []
    for mistake in mistakes:
        if findings and not mistake.cap:  # past the root cause, only a cap can still matter
            continue
        for check in _explained_by(mistake, unexplained):
            if check.name not in lineups:
                lineups[check.name] = _line_up(examination, check)
            if mismatch := _confirmed(mistake, lineups[check.name]):
                findings.append(Finding(mistake, check, mismatch))
                del unexplained[check.name]
                if not mistake.explains:  # a slip in every value needs no second explanation
                    unexplained = {name: it for name, it in unexplained.items() if it.kind in RULES}
                break
    return findings


def _explained_by(mistake: Mistake, checks: dict[str, Check]) -> Iterator[Check]:
    for name in mistake.explains or ("*",):
        if name == "*":
            yield from (check for check in checks.values() if check.kind not in RULES)
        elif name in checks:
            yield checks[name]


def _line_up(examination: Examination, check: Check) -> list[list[Suspect[Any]]]:
    """The failed calls in groups, from the most telling inputs to the least."""
    mismatches = [
        mismatch
        for mismatch in examination.mismatches(check)
        if check.kind == "shape" or not isinstance(mismatch, Unreadable)
    ]
    return [
        [Suspect(mismatch, mismatches, examination.probes) for mismatch in group]
        for _, group in groupby(sorted(mismatches, key=_ambiguity), key=_ambiguity)
    ]


def _ambiguity(mismatch: Mismatch) -> tuple[bool, ...]:
    """On a tiny or degenerate input, several mistakes give the same numbers."""
    case = mismatch.call.case
    traits = {*case.traits, *case.given.shape_traits()}
    return case.role is not Role.PROBE, bool(traits & DEGENERATE), bool(traits & CRAMPED)


def _confirmed(mistake: Mistake, lineup: list[list[Suspect[Any]]]) -> Mismatch | None:
    """The most telling calls that can speak decide, by majority."""
    for suspects in lineup:
        votes = ((_vote(mistake, suspect), suspect) for suspect in suspects)
        jury = list(islice((vote for vote in votes if vote[0] is not None), JURY))
        if jury:
            convinced = [suspect for vote, suspect in jury if vote]
            return convinced[0].mismatch if 2 * len(convinced) > len(jury) else None
    return None


def _vote(mistake: Mistake, suspect: Suspect[Any]) -> bool | None:
    try:
        with np.errstate(all="ignore"):
            vote = mistake.evidence(suspect)
    except DOES_NOT_APPLY:
        return None
    return None if vote is None else bool(vote)
