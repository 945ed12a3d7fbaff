"""Grades randomized_svd."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics import tolerances
from graders.numerics.measures import leakage, norm
from graders.numerics.tables import Role
from graders.problems.call import Mismatch
from graders.problems.randomized_svd import RandomizedSVD

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="variance", points=2)
def test_values(calls: Calls[RandomizedSVD]) -> None:
    """s holds the k largest singular values of Q Q^T X"""
    for call in calls:
        call.expect_right("s", call.given.tolerance)


@pytest.mark.check(kind="orthonormality", points=1)
def test_orthonormal(calls: Calls[RandomizedSVD]) -> None:
    """the columns of U and the rows of Vt are orthonormal"""
    for call in calls:
        tolerance = tolerances.unit(call.given.X) * call.given.sketch_condition
        claims.expect_orthonormal(call, "U.T @ U", call["U"], tolerance)
        claims.expect_orthonormal(call, "Vt @ Vt.T", call["Vt"].T, tolerance)


@pytest.mark.check(kind="subspace", points=2)
def test_subspace(calls: Calls[RandomizedSVD]) -> None:
    """U and Vt hold its leading singular vectors"""
    for call in calls:
        truth, tolerance = call.given.truth, call.given.tolerance
        call.expect_small("U", leakage(call["U"], truth.U, truth.sigma), tolerance)
        call.expect_small("Vt", leakage(call["Vt"].T, truth.V, truth.sigma), tolerance)


@pytest.mark.check(kind="reconstruction", points=2)
def test_reconstruction(calls: Calls[RandomizedSVD]) -> None:
    """U * s @ Vt is a closest rank-k copy of Q Q^T X"""
    for call in calls:
        truth, k = call.given.truth, call.given.k
        copy = call["U"] * call["s"] @ call["Vt"]
        if not abs(norm(truth.matrix - copy) - truth.least_error(k)) <= call.given.tolerance:
            raise Mismatch(call, "U * s @ Vt", "is not a closest copy", copy, truth.best_copy(k))


@pytest.mark.check(kind="stability", points=1, on=Role.HARD)
def test_stability(calls: Calls[RandomizedSVD]) -> None:
    """ties and near-singular sketches come out right"""
    test_values(calls)
    test_reconstruction(calls)
