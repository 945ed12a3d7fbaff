"""Grades explained_variance_ratio and components_needed."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics import tolerances
from graders.numerics.tables import Role
from graders.problems.explained_ratio import Needed, Shares

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="variance", points=3, of=Shares)
def test_shares(calls: Calls[Shares]) -> None:
    """each share is a fraction of the total variance"""
    for call in calls:
        call.expect_right("shares", tolerances.relative(len(call.given.singular_values)))


@pytest.mark.check(kind="stability", points=1, of=Shares, on=Role.HARD)
def test_stability(calls: Calls[Shares]) -> None:
    """the shares of a near-singular spectrum are accurate"""
    test_shares(calls)


@pytest.mark.check(kind="value", points=4, of=Needed)
def test_count(calls: Calls[Needed]) -> None:
    """the count is the least that reaches the target"""
    for call in calls:
        if "exact-hit" in call.case.traits or float(call["count"]) not in call.given.band:
            call.expect_right("count", 0)
