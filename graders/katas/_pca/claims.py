"""The claims that several exercises share. Those on a PCA allow the covariance route's error."""

from typing import Any

import numpy as np

from graders.authoring import Call, Calls, Mismatch
from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, largest, leakage, norm, signed_root, skew
from graders.authoring.numerics.truth import Spectrum
from graders.katas._pca.problems import AboutCentredData, BestApproximation, Components


def mean(calls: Calls[AboutCentredData]) -> None:
    """mean holds the column means"""
    for call in calls:
        call.expect_right("mean", call.given.truth.mean_tolerance)


def orthonormal(calls: Calls[Components]) -> None:
    """components has orthonormal columns"""
    for call in calls:
        tolerance = call.given.truth.unit * call.given.slack
        expect_orthonormal(call, "components.T @ components", call["components"], tolerance)


def scores(calls: Calls[Components]) -> None:
    """Z holds the scores: (X - mean) @ your components"""
    for call in calls:
        truth = call.given.truth
        expected = truth.matrix.dot(call["components"])
        call.expect_equal("Z", call["Z"], expected, truth.tolerance * call.given.slack)


def variances(calls: Calls[Components]) -> None:
    """explained holds the k largest variances"""
    for call in calls:
        truth = call.given.truth
        error = largest(abs(squares_of(call) - truth.squares[: call.given.k]))
        call.expect_small("explained", error, truth.squares_tolerance)


def subspace(calls: Calls[Components]) -> None:
    """components are the directions of greatest variance, in order"""
    for call in calls:
        truth = call.given.truth
        error = leakage(call["components"], truth.V, truth.squares)
        call.expect_small("components", error, truth.squares_tolerance * call.given.slack)


def reconstruction(calls: Calls[Components]) -> None:
    """Z and components reconstruct the data as well as any k directions can"""
    for call in calls:
        truth, components = call.given.truth, call["components"]
        Z = call["Z"] if "Z" in call.given.results else truth.matrix @ components
        error = norm(truth.matrix - Z.dot(components.T))
        least = truth.least_error(call.given.k)
        tolerance = truth.squares_tolerance * call.given.slack
        if call.exceeds(abs(error * error - least * least), tolerance):
            subject, complaint = "the reconstruction error", "is not the least possible"
            raise Mismatch(call, subject, complaint, np.array(error), np.array(least))


def stability(calls: Calls[Components]) -> None:
    """the results stay right with tiny or equal variances, and with very large means"""
    for call in calls:
        truth = call.given.truth
        squares, expected = squares_of(call), truth.squares[: call.given.k]
        if not largest(abs(squares - expected)) <= truth.squares_tolerance:
            call.expect_accurate("explained", signed_root(squares), np.sqrt(expected), 0)
    orthonormal(calls)
    subspace(calls)


def squares_of(call: Call[Components]) -> Array:
    """Return the squared singular values that `explained` implies."""
    squares: Array = call["explained"] * (len(call.given.X) - 1)
    return squares


def expect_orthonormal(call: Call[Any], subject: str, columns: Array, tolerance: float) -> None:
    if call.exceeds(skew(columns), tolerance):
        call.expect_equal(subject, columns.T @ columns, np.eye(columns.shape[1]), tolerance)


def expect_no_array(call: Call[Any], rows: int, columns: int) -> None:
    """Require the call to have allocated only a small part of an array of this size."""
    call.expect_an_answer()
    limit = 8 * rows * columns * tolerances.SMALL_SHARE
    if (peak := call.answer.peak_bytes) > limit:
        expected = f"under {limit / 1e6:.2g} MB; a {rows} x {columns} array is too much"
        raise Mismatch(call, "peak memory", "is too high", f"{peak / 1e6:.2g} MB", expected)


def expect_best_approximation(call: Call[BestApproximation], subject: str, yours: Array) -> None:
    """Require a best approximation. At a tie there are many, so entries are never compared."""
    truth, rank, tolerance = call.given.truth, call.given.rank, call.given.tolerance
    residual, own = truth.matrix - yours, Spectrum(yours)
    errors = (
        norm(residual) - truth.least_error(rank),
        norm(own.sigma[rank:]),
        # The error is flat near its optimum. These two see what it would miss: they are
        # yours.T @ residual and residual @ yours.T, without the square arrays.
        norm((own.U * own.sigma).T @ residual) / (truth.sigma[0] or 1),
        norm(residual @ (own.V * own.sigma)) / (truth.sigma[0] or 1),
    )
    if any(call.exceeds(error, tolerance) for error in errors):
        raise Mismatch(
            call, subject, "is not a best approximation", yours, truth.approximation(rank)
        )


def expect_scores(
    call: Call[Any], name: str, image: Array, values: Array, tolerance: float
) -> None:
    """Require each column to be an eigenvector of a Gram matrix, times the root of its eigenvalue.

    `image` is that matrix times the result, which can be had without forming the matrix.
    """
    Z = call[name]
    call.expect_small(name, norm(Z.T @ Z - np.diag(values)), tolerance)
    call.expect_small(name, norm(image - Z * values) / np.sqrt(values[0]), tolerance)
