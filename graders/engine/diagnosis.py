"""Which named mistakes the failed calls confirm."""

from collections.abc import Iterable, Iterator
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
    """The root cause, followed by any other mistake that caps the score."""
    mistakes = import_module(f"graders.mistakes.{examination.exercise.name}").MISTAKES
    unexplained = {check.name: check for check in examination.broken}
    findings: list[Finding] = []
    for mistake in mistakes:
        if findings and not mistake.cap:
            continue
        for check in _explained_by(mistake, unexplained):
            if mismatch := _confirmed(mistake, _line_up(examination, check)):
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


def _line_up(examination: Examination, check: Check) -> Iterator[Iterator[Suspect[Any]]]:
    """The failed calls in groups, from the most telling inputs to the least."""

    def failures(role: Role | None = None) -> list[Mismatch]:
        mismatches = examination.mismatches(check, role)
        return [it for it in mismatches if check.kind == "shape" or not isinstance(it, Unreadable)]

    def suspects(mismatches: Iterable[Mismatch]) -> Iterator[Suspect[Any]]:
        return (Suspect(mismatch, failures, examination.probes) for mismatch in mismatches)

    yield suspects(failures(Role.PROBE))  # these usually decide, which saves judging the rest
    others = [it for it in failures() if it.call.case.role is not Role.PROBE]
    for _, group in groupby(sorted(others, key=_ambiguity), key=_ambiguity):
        yield suspects(group)


def _ambiguity(mismatch: Mismatch) -> tuple[bool, bool]:
    """On a degenerate or tiny input, several mistakes give the same numbers."""
    case = mismatch.call.case
    traits = {*case.traits, *case.given.shape_traits()}
    return bool(traits & DEGENERATE), bool(traits & CRAMPED)


def _confirmed(mistake: Mistake, lineup: Iterable[Iterator[Suspect[Any]]]) -> Mismatch | None:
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
