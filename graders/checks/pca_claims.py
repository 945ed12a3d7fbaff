"""Claims about the results of a PCA, at the accuracy of the covariance route."""

import numpy as np

from graders.checks import claims
from graders.checks.claims import Calls
from graders.numerics.measures import Array, leakage, norm, signed_root
from graders.problems.call import Call, Mismatch
from graders.problems.pca import Components


def orthonormal(calls: Calls[Components]) -> None:
    """components has orthonormal columns"""
    for call in calls:
        tolerance = call.given.truth.unit * call.given.slack
        claims.expect_orthonormal(call, "components.T @ components", call["components"], tolerance)


def scores(calls: Calls[Components]) -> None:
    """Z holds the centred rows' coordinates along your components"""
    for call in calls:
        truth = call.given.truth
        expected = truth.matrix @ call["components"]
        call.expect_equal("Z", call["Z"], expected, truth.tolerance * call.given.slack)


def variances(calls: Calls[Components]) -> None:
    """explained holds the k largest variances"""
    for call in calls:
        truth = call.given.truth
        error = np.abs(squares_of(call) - truth.squares[: call.given.k]).max()
        call.expect_small("explained", error, truth.squares_tolerance)


def subspace(calls: Calls[Components]) -> None:
    """components are the directions of greatest variance, in order"""
    for call in calls:
        truth = call.given.truth
        error = leakage(call["components"], truth.V, truth.squares)
        call.expect_small("components", error, truth.squares_tolerance * call.given.slack)


def reconstruction(calls: Calls[Components]) -> None:
    """Z and components rebuild the data as well as any k directions can"""
    for call in calls:
        truth, components = call.given.truth, call["components"]
        Z = call["Z"] if "Z" in call.given.results else truth.matrix @ components
        error = norm(truth.matrix - Z @ components.T)
        least = truth.least_error(call.given.k)
        if not abs(error * error - least * least) <= truth.squares_tolerance * call.given.slack:
            subject, complaint = "the reconstruction error", "is not the least possible"
            raise Mismatch(call, subject, complaint, np.array(error), np.array(least))


def stability(calls: Calls[Components]) -> None:
    """near-singular, tied and offset data come out right"""
    for call in calls:
        truth = call.given.truth
        squares, expected = squares_of(call), truth.squares[: call.given.k]
        if not np.abs(squares - expected).max() <= truth.squares_tolerance:
            call.expect_accurate("explained", signed_root(squares), np.sqrt(expected), 0)
    orthonormal(calls)
    subspace(calls)


def squares_of(call: Call[Components]) -> Array:
    """The squared singular values that `explained` implies."""
    squares: Array = call["explained"] * (len(call.given.X) - 1)
    return squares
