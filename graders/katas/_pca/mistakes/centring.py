"""Mistakes in centring a table."""

import numpy as np

from graders.authoring import FailedCall, mistake
from graders.authoring.numerics.measures import Array, norm
from graders.authoring.numerics.truth import centred
from graders.katas._pca.problems import AboutCentredData

NOT_CENTERED = (
    "Your answer comes from the table as it was given, without centring. The directions then "
    "depend on where the mean is, and not only on how the rows vary."
)
WRONG_AXIS = (
    "Your answer treats rows as features. Each row is a sample, so means and covariances are "
    "taken down the columns. Check axis, and rowvar if you use np.cov."
)
GLOBAL_MEAN = "You use one mean for the whole table. Each column needs its own."
STANDARDIZED = (
    "You also divide each column by its spread. That changes the directions and variances, and "
    "is a separate choice from centring."
)
SAMPLE_DEVIATION = (
    "Your standard deviations divide by N - 1. Here the divisor is N, so that the squares of each "
    "standardized column average exactly 1."
)
CENTERED = (
    "Your answer is that for the centred matrix. Centring belongs to PCA; here the matrix is "
    "approximated as it is."
)


def raw(X: Array) -> list[Array]:
    return [X.astype(float)]


def by_rows(X: Array) -> list[Array]:
    rows = X.mean(axis=1, keepdims=True)
    across = [X - rows.T] if X.shape[0] == X.shape[1] else []
    return [X - rows, *across]


def by_one_mean(X: Array) -> list[Array]:
    return [X - X.mean()]


def by_spread(X: Array) -> list[Array]:
    Xc = centred(X).matrix
    spreads = (Xc.std(axis=0), Xc.std(axis=0, ddof=1), np.ptp(Xc, axis=0))
    return [Xc / np.where(spread > 0, spread, 1) for spread in spreads]


@mistake("wrong-axis", WRONG_AXIS, "mean", "shapes")
def mean_of_rows(call: FailedCall[AboutCentredData]) -> bool:
    return call.matches("mean", call.given.X.mean(axis=1))


@mistake("global-mean", GLOBAL_MEAN, "mean", "shapes")
def mean_of_everything(call: FailedCall[AboutCentredData]) -> bool:
    return call.matches("mean", np.full(call.raw("mean").shape, call.given.X.mean()))


@mistake(
    "mean-shape",
    "Your means are right, but not as one row of shape (1, D). If an axis is missing, recall that "
    "a reduction drops the one that it sums over, unless told to keep it.",
    "shapes",
)
def mean_shape(call: FailedCall[AboutCentredData]) -> bool:
    mean = call.raw("mean")
    is_repeated = mean.shape == call.given.X.shape
    return call.subject == "mean" and call.is_right("mean", mean[0] if is_repeated else mean)


@mistake(
    "zero-mean-returned",
    "The mean that you return is zero. Was it taken after centring? Without the original mean, "
    "nobody can undo the shift.",
    "mean",
)
def zero_mean_returned(call: FailedCall[AboutCentredData]) -> bool | None:
    if "tiny-scale" in call.case.traits:  # a threshold would give zeros too
        return None
    is_an_attempt = any(map(call.is_right, call.given.results))
    return is_an_attempt and norm(call["mean"]) <= norm(call.given.truth.mean_tolerance)


OF_THE_MEAN = [mean_of_rows, mean_of_everything, zero_mean_returned, mean_shape]
