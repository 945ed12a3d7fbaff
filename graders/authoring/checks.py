"""A check is one claim about the recorded calls, with its points."""

from collections.abc import Callable
from typing import Any, NamedTuple, overload

import numpy as np

from graders.authoring.call import Calls, Mismatch
from graders.authoring.numerics.tables import Role
from graders.authoring.problem import Case, Problem
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass

Claim = Callable[[Calls[Any]], object]
HOW_TO_CLAIM = "A check makes its claim with call.expect_right, expect_small or expect_equal."


class Kind(NamedTuple):
    is_rule: bool = False
    """Whether it is a rule, which says nothing about values."""
    is_substantial: bool = False
    """Whether no answer meets it without solving the exercise."""
    needs_every_answer: bool = False
    """Whether it charges for a crash on rare input, which the other kinds overlook."""


KINDS = {
    "shape": Kind(is_rule=True, needs_every_answer=True),
    **dict.fromkeys(("purity", "memory", "route"), Kind(is_rule=True)),
    **dict.fromkeys(("mean", "orthonormality", "scores", "rotation", "randomness"), Kind()),
    "signs": Kind(),
    **dict.fromkeys(("value", "variance", "subspace", "reconstruction"), Kind(is_substantial=True)),
    "stability": Kind(is_substantial=True, needs_every_answer=True),
}


@dataclass(frozen=True, eq=False)
class Check:
    test: Claim
    kind: str = "value"
    points: int = 0
    stretch: bool = False
    """A stretch check earns nothing and fails nobody."""
    of: type[Problem] | str = Problem
    """The problem or function whose calls it reads, if the exercise has several."""
    on: Role | None = None
    """The role of the inputs that it reads, if not all."""
    together: bool = False
    """Whether it compares calls, so that no single one can break it."""
    name: str = ""
    """The name that checks.py gives it."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"'{self.kind}' is no kind of check. Choose from: {', '.join(KINDS)}")

    def __call__(self, calls: Calls[Any]) -> None:
        self.test(calls)

    @property
    def claim(self) -> str:
        return self.test.__doc__ or self.name

    @property
    def is_rule(self) -> bool:
        return KINDS[self.kind].is_rule

    def reads(self, case: Case) -> bool:
        role = Role.ORDINARY if case.is_large else case.role
        has_role = role is self.on if self.on else role is not Role.STRETCH
        if isinstance(self.of, str):
            return has_role and case.given.function == self.of
        return has_role and isinstance(case.given, self.of)

    def mismatch(self, calls: Calls[Any]) -> Mismatch | None:
        """Return how the calls break the claim. A call on its own is judged only once."""
        if len(calls) != 1:
            return self._judge(calls)
        if self not in calls[0].mismatches:
            calls[0].mismatches[self] = self._judge(calls)
        return calls[0].mismatches[self]

    def _judge(self, calls: Calls[Any]) -> Mismatch | None:
        try:
            with np.errstate(all="ignore"):
                returned = self.test([c for c in calls if not (c.answer.crash and c.is_excused)])
        except Mismatch as mismatch:
            return mismatch.with_traceback(None)
        if returned is not None:  # `return False` would pass everyone
            raise KataError(f"checks.py: {self.name} returns a value. {HOW_TO_CLAIM}")
        return None


@overload
def check(test: Claim, /, **settings: Any) -> Check: ...
@overload
def check(**settings: Any) -> Callable[[Claim], Check]: ...
def check(test: Claim | None = None, /, **settings: Any) -> Check | Callable[[Claim], Check]:
    """Make a check of a function, whose docstring is the claim that the learner sees."""
    return Check(test, **settings) if test else lambda test: Check(test, **settings)
