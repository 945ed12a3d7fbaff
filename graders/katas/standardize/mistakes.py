"""Mistakes in standardize."""

import numpy as np

from graders.authoring import FailedCall, mistake, precision_mistakes
from graders.authoring.mistakes import agrees
from graders.authoring.numerics.measures import Array
from graders.katas._pca.mistakes import centring
from graders.katas._pca.mistakes.centring import SAMPLE_DEVIATION

from .problem import Standardize

Call = FailedCall[Standardize]


def _scales_by(call: Call, *scales: Array) -> bool:
    Xc = call.given.truth.matrix
    return call.matches("scale", *scales) or call.matches("Xs", *(Xc / scale for scale in scales))


@mistake("divides-by-n-minus-1", SAMPLE_DEVIATION)
def divides_by_n_minus_1(call: Call) -> bool:
    return _scales_by(call, call.given.X.std(axis=0, ddof=1))


@mistake("variance-for-std", "You scale by the variance. A standard deviation is its square root.")
def variance_for_std(call: Call) -> bool:
    return _scales_by(call, call.given.X.var(axis=0), call.given.X.var(axis=0, ddof=1))


@mistake("not-centered", "You divide the raw columns, so their means do not become zero.")
def not_centered(call: Call) -> bool:
    return call.matches("Xs", call.given.X / call.given.scale)


@mistake("not-standardized", "Your table is centred, but its columns keep their own spreads.")
def not_standardized(call: Call) -> bool | None:
    if agrees(call.given.X, call.given.truth.matrix):  # it came centred, which proves nothing
        return None
    return call.matches("Xs", call.given.truth.matrix)


@mistake("regularized", precision_mistakes.REGULARIZED, "standardized")
def epsilon_in_divisor(call: Call) -> bool:
    scale = call.given.scale
    used = scale / np.sqrt(np.mean(call["Xs"] ** 2, axis=0))
    return precision_mistakes.is_shifted(used, scale) or precision_mistakes.is_shifted(
        used**2, scale**2
    )


MISTAKES = [
    *centring.OF_THE_MEAN,
    divides_by_n_minus_1,
    variance_for_std,
    not_centered,
    not_standardized,
    epsilon_in_divisor,
    *precision_mistakes.LAST,
]
IMPOSSIBLE = ("thresholded",)
"""The shared mistakes that no result or input of this exercise can show."""
