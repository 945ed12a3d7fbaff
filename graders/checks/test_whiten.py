"""Grades whiten."""

import numpy as np
import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.measures import leakage, norm
from graders.numerics.tables import Role
from graders.problems.whiten import Whiten

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)
test_mean = shared(claims.mean, kind="mean", points=1)


@pytest.mark.check(kind="subspace", points=2)
def test_subspace(calls: Calls[Whiten]) -> None:
    """column i of A lies along component i"""
    for call in calls:
        truth = call.given.truth
        error = leakage(call["A"], truth.V, truth.squares)
        call.expect_small("A", error, truth.squares_tolerance * truth.condition(call.given.k))


@pytest.mark.check(kind="variance", points=3)
def test_white(calls: Calls[Whiten]) -> None:
    """the covariance of Y is the identity"""
    for call in calls:
        truth, Y = call.given.truth, call["Y"]
        Yc = (Y - Y.mean(axis=0)) / np.sqrt(len(Y) - 1)
        tolerance = truth.squares_tolerance / truth.squares[call.given.k - 1]
        claims.expect_orthonormal(call, "the covariance of Y", Yc, tolerance)


@pytest.mark.check(kind="scores", points=1)
def test_scores(calls: Calls[Whiten]) -> None:
    """Y is Xc @ A"""
    for call in calls:
        truth, A = call.given.truth, call["A"]
        tolerance = truth.tolerance * truth.condition(call.given.k) * norm(call.given.expected["A"])
        call.expect_equal("Y", call["Y"], truth.matrix @ A, tolerance)


@pytest.mark.check(kind="stability", points=1, on=Role.HARD)
def test_stability(calls: Calls[Whiten]) -> None:
    """the smallest directions of near-singular data are whitened too"""
    test_white(calls)
