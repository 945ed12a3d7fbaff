"""Grades standardize."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.standardize import Standardize

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)
test_mean = shared(claims.mean, kind="value", points=2)


@pytest.mark.check(kind="value", points=2)
def test_scale(calls: Calls[Standardize]) -> None:
    """scale holds the column standard deviations, dividing by N"""
    for call in calls:
        call.expect_right("scale", call.given.truth.mean_tolerance)


@pytest.mark.check(kind="value", points=3)
def test_standardized(calls: Calls[Standardize]) -> None:
    """Xs is (X - mean) / scale"""
    for call in calls:
        call.expect_right("Xs", call.given.column_tolerance)


@pytest.mark.check(kind="stability", points=1, on=Role.HARD)
def test_stability(calls: Calls[Standardize]) -> None:
    """near-singular data is standardized accurately"""
    test_standardized(calls)


@pytest.mark.check(kind="value", stretch=True, on=Role.STRETCH)
def test_constant_column(calls: Calls[Standardize]) -> None:
    """a constant column is handled"""
    test_standardized(calls)
    test_scale(calls)
