"""Grades inverse_transform."""

from graders.authoring import Calls, Role, check

from .problem import InverseTransform


@check(kind="reconstruction", points=4)
def reconstruction(calls: Calls[InverseTransform]) -> None:
    """X_hat is the closest that k components come to the table"""
    # Given a PCA's results, one table alone reaches the Eckart-Young optimum.
    for call in calls:
        call.expect_right("X_hat", call.given.tolerance)


@check(kind="reconstruction", points=2)
def round_trip(calls: Calls[InverseTransform]) -> None:
    """at full rank, X_hat is the table itself"""
    reconstruction([call for call in calls if call.given.is_full_rank])


@check(kind="stability", points=2, on=Role.HARD)
def stability(calls: Calls[InverseTransform]) -> None:
    """large offsets and near-singular data are rebuilt accurately"""
    reconstruction(calls)
