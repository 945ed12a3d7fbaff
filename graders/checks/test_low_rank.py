"""Grades low_rank, relative_error and storage_fraction."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics import tolerances
from graders.numerics.tables import Role
from graders.problems.low_rank import LowRank, RelativeError, StorageFraction

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="reconstruction", points=3, of=LowRank)
def test_best_copy(calls: Calls[LowRank]) -> None:
    """A is a closest matrix of rank at most k"""
    for call in calls:
        claims.expect_best_copy(call, "A", call["A"])


@pytest.mark.check(kind="stability", points=1, of=LowRank, on=Role.HARD)
def test_stability(calls: Calls[LowRank]) -> None:
    """near-singular and tied matrices are copied as well"""
    test_best_copy(calls)


@pytest.mark.check(kind="value", points=2, of=RelativeError)
def test_error(calls: Calls[RelativeError]) -> None:
    """the error is the Frobenius norm of X - A over that of X"""
    for call in calls:
        size = 1 + float(call.given.expected["error"])
        call.expect_right("error", tolerances.unit(call.given.X) * size)


@pytest.mark.check(kind="value", points=2, of=StorageFraction)
def test_storage(calls: Calls[StorageFraction]) -> None:
    """the fraction counts both sets of vectors and the singular values"""
    for call in calls:
        size = float(call.given.expected["fraction"])
        call.expect_right("fraction", tolerances.relative(0) * size)
