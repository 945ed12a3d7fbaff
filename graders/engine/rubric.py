"""An exercise's problems, checks and mistakes, found by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from graders.numerics.tables import Role
from graders.problems.call import Call, Mismatch
from graders.problems.problem import Case, Problem

RULES = {"shape", "purity", "memory", "route"}
"""Kinds of check that say nothing about values."""
EASY_TO_MEET = RULES | {"mean", "orthonormality", "scores", "rotation", "randomness"}
"""Kinds of check that an answer can meet without solving the exercise."""


@dataclass(frozen=True)
class Check:
    """A test of a checks module, with what its mark says."""

    test: Callable[[Sequence[Call[Any]]], None]
    name: str
    kind: str
    points: int = 0
    stretch: bool = False
    of: type[Problem] = Problem
    on: Role | None = None
    together: bool = False

    @property
    def claim(self) -> str:
        return self.test.__doc__ or self.name

    def reads(self, case: Case) -> bool:
        has_role = case.role is self.on if self.on else case.role is not Role.STRETCH
        return has_role and isinstance(case.given, self.of)

    def mismatch(self, calls: Sequence[Call[Any]]) -> Mismatch | None:
        try:
            with np.errstate(all="ignore"):
                self.test(calls)
        except Mismatch as mismatch:
            return mismatch.with_traceback(None)
        return None


def checks_module(exercise: str) -> str:
    return f"graders.checks.test_{exercise}"


@cache
def checks_of(exercise: str) -> dict[str, Check]:
    tests = vars(import_module(checks_module(exercise)))
    return {
        name: Check(test, name.removeprefix("test_"), **test.pytestmark[0].kwargs)
        for name, test in tests.items()
        if name.startswith("test_")
    }


def problems_of(exercise: str) -> list[Any]:
    """Each is a subclass of Problem."""
    return list(import_module(f"graders.problems.{exercise}").PROBLEMS)
