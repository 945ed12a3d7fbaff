"""Grades power_iteration."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.power_iteration import PowerIteration

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="subspace", points=4)
def test_vector(calls: Calls[PowerIteration]) -> None:
    """v is the unit vector after exactly n_iter steps"""
    for call in calls:
        call.expect_right("v", call.given.tolerance)


@pytest.mark.check(kind="value", points=3)
def test_value(calls: Calls[PowerIteration]) -> None:
    """value is the Rayleigh quotient of that vector"""
    for call in calls:
        call.expect_right("value", call.given.tolerance * call.given.largest)


@pytest.mark.check(kind="stability", points=1, on=Role.HARD)
def test_stability(calls: Calls[PowerIteration]) -> None:
    """singular and tied matrices come out right"""
    test_vector(calls)
    test_value(calls)
