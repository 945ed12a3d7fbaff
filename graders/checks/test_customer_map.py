"""Grades customer_map."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.measures import leakage, skew
from graders.numerics.tables import Role
from graders.problems.customer_map import CustomerMap

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="subspace", points=2)
def test_subspace(calls: Calls[CustomerMap]) -> None:
    """weights is the unit first component of the standardized table"""
    for call in calls:
        given, weights = call.given, call["weights"][:, None]
        error = leakage(weights, given.spectrum.V, given.spectrum.squares)
        call.expect_small("weights", error, given.squares_tolerance)
        call.expect_small("weights", skew(weights), given.truth.unit)


@pytest.mark.check(kind="variance", points=2)
def test_shares(calls: Calls[CustomerMap]) -> None:
    """shares holds every component's fraction of the variance, largest first"""
    for call in calls:
        call.expect_right("shares", call.given.squares_tolerance / call.given.X.size)


@pytest.mark.check(kind="reconstruction", points=2)
def test_coords(calls: Calls[CustomerMap]) -> None:
    """coords places the standardized rows on the first two components"""
    for call in calls:
        given = call.given
        gram, squares = given.Xs @ given.Xs.T, given.spectrum.squares[:2]
        claims.expect_scores(call, "coords", gram, squares, given.squares_tolerance)


@pytest.mark.check(kind="scores", points=1)
def test_scores(calls: Calls[CustomerMap]) -> None:
    """coords[:, 0] is Xs @ weights"""
    for call in calls:
        expected = call.given.Xs @ call["weights"]
        call.expect_equal("coords[:, 0]", call["coords"][:, 0], expected, call.given.tolerance)


@pytest.mark.check(kind="stability", points=1, on=Role.HARD)
def test_stability(calls: Calls[CustomerMap]) -> None:
    """near-singular and tied data come out right"""
    test_shares(calls)
    test_coords(calls)
