"""Grades inverse_transform."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.inverse_transform import InverseTransform

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="reconstruction", points=4)
def test_reconstruction(calls: Calls[InverseTransform]) -> None:
    """X_hat is the closest that k components come to the table"""
    # Given a PCA's results, one table alone reaches the Eckart-Young optimum.
    for call in calls:
        call.expect_right("X_hat", call.given.tolerance)


@pytest.mark.check(kind="reconstruction", points=2)
def test_round_trip(calls: Calls[InverseTransform]) -> None:
    """at full rank, X_hat is the table itself"""
    test_reconstruction([call for call in calls if call.given.is_full_rank])


@pytest.mark.check(kind="stability", points=2, on=Role.HARD)
def test_stability(calls: Calls[InverseTransform]) -> None:
    """large offsets and near-singular data are rebuilt accurately"""
    test_reconstruction(calls)
