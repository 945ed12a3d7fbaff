"""Mistakes in a PCA that are right on paper, and wrong in floating point."""

from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from graders.authoring import FailedCall, form_mistakes, mistake, precision_mistakes
from graders.authoring.mistakes import EXPLAINED, Mistake
from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, leakage, norm, signed_root
from graders.authoring.numerics.truth import Centred
from graders.katas._pca.problems import AboutCentredData, Components

Call = FailedCall[Components]

SVD_ERROR = 30 * tolerances.EPS
"""An SVD's values are at least this accurate, as a share of the largest."""
MIMICKED_BY_NOISE = ("thresholded", "regularized")


@mistake(
    "general-eig",
    form_mistakes.GENERAL_EIG,
    "shapes",
    "orthonormal",
    shown_by=form_mistakes.general_eig.shown_by,
    is_rare=True,
)
def general_eig(call: Call) -> bool:
    truth, components = call.given.truth, call.raw("components")
    if components.dtype.kind == "c":
        return True
    gaps = np.append(-np.diff(truth.squares), truth.squares[-1])
    has_ties = gaps.min() <= EXPLAINED * truth.squares[0]
    are_eigenvectors = (
        leakage(call["components"], truth.V, truth.squares) <= truth.squares_tolerance
    )
    lengths = np.linalg.norm(components, axis=0)
    are_unit = lengths.min() > 0.01 and lengths.max() < 1 + truth.unit
    cosines = np.abs(np.triu((components / lengths).T @ (components / lengths), 1))
    # The real parts of a complex pair are parallel, but short. A unit copy is some other slip.
    is_copy = cosines.max() > 1 - truth.unit and lengths.min() > 1 - truth.unit
    # One of the pair may be all that is kept, and then only its length shows.
    is_short = lengths.min() < 1 - EXPLAINED and lengths.max() > 1 - truth.unit
    is_skewed = cosines.max() > truth.unit and not is_copy
    return bool(has_ties and are_eigenvectors and are_unit and (is_short or is_skewed))


NEGATIVE_EIGENVALUE = (
    "Rounding can leave an eigenvalue that should be zero just below it, and a negative number "
    "has no real root. Decide what such a value should become."
)


def is_root_of_negative(call: FailedCall[AboutCentredData], *names: str) -> bool:
    """Return whether values are undefined just where an eigenvalue may round below zero."""
    truth, crash = call.given.truth, call.answer.crash
    doubtful = truth.squares <= truth.squares_tolerance
    if crash:
        complaints = ("math domain error", "expected a nonnegative input", "encountered in sqrt")
        return bool(doubtful.any()) and any(words in crash.message for words in complaints)
    values = np.vstack([call.raw(name) for name in names])
    undefined = (np.isnan(values) | (values.imag != 0)).any(axis=0)
    return bool(undefined.any() and doubtful[: len(undefined)][undefined].all() and not doubtful[0])


@mistake("negative-eigenvalue", NEGATIVE_EIGENVALUE, "variances", "scores", "shapes")
def negative_eigenvalue(call: Call) -> bool:
    if not call.answer.crash and call.raw("components").dtype.kind == "c":
        return False
    return is_root_of_negative(call, *(name for name in call.given.results if name != "mean"))


def is_blurred(squares: Array, truth: Centred) -> bool:
    """Return whether squared singular values carry noise at the level of the largest square.

    Which tiny values come out negative, zero or alike depends on the machine's rounding. So this
    asks only that the errors are that small, and that no cutoff, floor or shift of an SVD's values
    accounts for them.
    """
    squares = np.nan_to_num(squares)
    if np.abs(squares - truth.squares).max() > truth.squares_tolerance / 10:
        return False
    sigma, svd_error = signed_root(squares), SVD_ERROR * truth.sigma[0]
    errors = np.abs(sigma - truth.sigma)
    is_cut_or_floored = errors[squares > max(squares.min(), 0)].max(initial=0) <= svd_error
    shifted = [
        signed_root(truth.squares + squares[-1] - truth.squares[-1]),
        truth.sigma + sigma[-1] - truth.sigma[-1],
    ]
    is_shifted = any(np.abs(sigma - model).max() <= svd_error for model in shifted)
    return errors.max() > truth.tolerance and not (is_cut_or_floored or is_shifted)


def unless_blurred(mistakes: list[Mistake], blurred: Mistake) -> list[Mistake]:
    """Return the mistakes, with those that noise can mimic ruled out wherever `blurred` holds.

    Noise may by chance look like a typed constant or a cutoff, which must not lift a cap.
    """

    def guarded(original: Mistake) -> Mistake:
        @wraps(original.evidence)
        def evidence(call: FailedCall[Any]) -> Any:
            vote = original.evidence(call)
            if vote and isinstance(call.given, blurred.problem):
                votes = [blurred.evidence(other) for other in call.failures if not other.unreadable]  # type: ignore[arg-type]
                return votes.count(True) <= votes.count(False)
            return vote

        return replace(original, evidence=evidence)

    return [guarded(each) if each.name in MIMICKED_BY_NOISE else each for each in mistakes]


SUBTRACTS = "-|subtract"
"""The pattern of a mistake in which digits cancel."""
ONE_PASS = (
    "Your answer falls apart far from the origin, as happens when large uncentred numbers are "
    "multiplied and then cancel. Multiply only deviations from a mean that is close to the data."
)


def is_cancelled(call: FailedCall[AboutCentredData], squares: Array) -> bool:
    """Return whether squared singular values err as a difference of raw sums of squares would."""
    truth, X = call.given.truth, call.given.X
    error = np.abs(squares - truth.squares[: len(squares)]).max()
    is_far = norm(truth.mean) > norm(truth.matrix) or X.dtype.kind == "i"
    bound = truth.unit * norm(X.astype(float)) ** 2
    overflows = X.dtype.kind == "i" and bound / truth.unit > np.iinfo(np.int64).max
    return bool(is_far and (error <= bound or overflows))


@mistake("one-pass-covariance", ONE_PASS, "variances", "subspace", shown_by=SUBTRACTS)
def one_pass_covariance(call: Call) -> bool:
    squares = call["explained"] * (len(call.given.X) - 1)
    is_offset = "large-offset" in call.case.traits
    return is_offset and call.is_right("mean") and is_cancelled(call, squares)


@mistake("rounded", precision_mistakes.rounded.sentence, "variances", "subspace", "stability")
def rounded_on_the_way(call: Call) -> bool:
    """Return whether the singular values, covariance or table were rounded and then used."""
    full = [probe for probe in call.probes if probe.given.k == probe.given.X.shape[1]]
    if not full:
        return False
    probe = full[0]
    components, explained, count = probe["components"], probe["explained"], len(probe.given.X) - 1
    steps = [np.sqrt(explained * count), explained * count, components * explained @ components.T]
    steps += [probe["Z"] @ components.T] if "Z" in probe.given.results else []
    is_near = np.abs(explained - probe.aligned("explained")).max() <= 0.1 * explained.max()
    return is_near and any(
        precision_mistakes.decimals_of(step, 2e-13) is not None for step in steps
    )


@mistake("thresholded", precision_mistakes.thresholded.sentence, "shapes")
def drops_small_components(call: Call) -> bool:
    kept, sigma = call.raw("components").shape[1], call.given.truth.sigma
    is_small = kept < call.given.k and sigma[kept] <= EXPLAINED * max(sigma[0], 1)
    return bool(is_small) and not any(
        probe.unreadable for probe in call.probes if probe.given.k < 5
    )


@mistake(
    "cov-of-one-column",
    "For one column, np.cov returns a single number and not a 1 x 1 matrix. Make it a matrix, or "
    "form the covariance yourself.",
    "shapes",
    shown_by=r"\b(cov|corrcoef)\(",
    is_rare=True,
)
def cov_of_one_column(call: FailedCall[AboutCentredData]) -> bool | None:
    if call.answer.crash is None:
        return None
    return call.given.X.shape[1] == 1 and "0-dimensional" in call.answer.crash.message


ALL = [
    general_eig,
    cov_of_one_column,
    negative_eigenvalue,
    drops_small_components,
    rounded_on_the_way,
    *precision_mistakes.LAST,
    one_pass_covariance,
]
