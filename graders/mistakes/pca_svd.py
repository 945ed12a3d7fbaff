"""Mistakes in pca_svd."""

import numpy as np

from graders.mistakes import common, wrong_numerics, wrong_results, wrong_table
from graders.mistakes.mistake import WRONG_ROUTE_CAP, Suspect, mistake, proven_by
from graders.numerics.measures import Array, leakage, norm
from graders.problems.pca import PCA

COVARIANCE_ROUTE = (
    "You lose digits just as the covariance route does. Forming Xc.T @ Xc squares the condition "
    "number, so singular values below 1e-8 of the largest drown in rounding. Decompose the "
    "centred data itself."
)


@mistake("covariance-route", COVARIANCE_ROUTE, "stability", cap=WRONG_ROUTE_CAP)
def blurred_directions(call: Suspect[PCA]) -> bool | None:
    if "graded" not in call.case.traits:
        return None
    truth, components = call.given.truth, call["components"]
    is_blurred = leakage(components, truth.V, truth.sigma) > truth.tolerance
    # Even a tenth of the usual tolerance is ample for this route, and too little for jitter.
    fits = leakage(components, truth.V, truth.squares) <= truth.squares_tolerance / 10
    # A rounded mean, or rounded data, would blur them as well.
    is_centred = "mean" in call.unreadable or norm(call["mean"] - truth.mean) <= truth.tolerance
    return is_blurred and fits and is_centred


def is_blurred(squares: Array, truth: Array, tolerance: float) -> bool:
    """Whether squared singular values all carry noise at the level of the largest."""
    errors = squares - truth
    is_noise = np.ptp(errors[truth < tolerance]) > 0.1 * np.abs(errors[truth < tolerance]).max()
    return bool(is_noise and np.abs(errors).max() <= tolerance / 10)


@mistake("covariance-route", COVARIANCE_ROUTE, "stability", cap=WRONG_ROUTE_CAP)
def blurred_variances(call: Suspect[PCA]) -> bool | None:
    if "graded" not in call.case.traits:
        return None
    truth, squares = call.given.truth, call["explained"] * (len(call.given.X) - 1)
    return is_blurred(squares, truth.squares, truth.squares_tolerance)


full_matrices = proven_by(
    "memory",
    "full-matrices",
    "You build an array with a row and a column for every sample. A full SVD's U is one: for a "
    "million rows it takes 8 TB, and only its first D columns matter.",
)

MISTAKES = [
    *common.FIRST,
    *wrong_table.ALL,
    blurred_directions,
    *wrong_results.ALL,
    *wrong_numerics.ALL,
    blurred_variances,
    full_matrices,
]
