"""Mistakes that lose digits, which can be made in any exercise."""

from collections.abc import Callable

import numpy as np

from graders.authoring.mistakes import EXPLAINED, FailedCall, mistake
from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, norm
from graders.authoring.problem import Problem

MAX_DECIMALS = 16
SINGLE_ERROR = 1e-2
"""Single and even half precision stay within this on ordinary input."""


def _pair(call: FailedCall[Problem]) -> tuple[Array, Array]:
    """Return the values at fault, and what they should be."""
    if call.mismatch.as_digits:  # shown as singular values, which the result may not be
        return call[call.failed_result], call.aligned(call.failed_result)
    return np.asarray(call.mismatch.yours, float), np.asarray(call.mismatch.expected, float)


def decimals_of(values: Array, slack: float = 0) -> int | None:
    """Return the few decimals that the values were rounded to, if chance cannot account for it."""
    spacing = np.maximum(np.abs(values) * max(slack, tolerances.EPS), np.finfo(float).tiny)
    for decimals in range(MAX_DECIMALS + 1):
        if np.all(np.abs(np.round(values, decimals) - values) <= slack * np.abs(values)):
            chance = np.prod(np.minimum(1, 4 * spacing * 10.0**decimals)[values != 0])
            return decimals if chance < EXPLAINED else None
    return None


@mistake(
    "rounded",
    "Your values are rounded, which wipes out small ones. Round only what you print.",
    shown_by=r"round|rint|floor|trunc|\.\d+f",
)
def rounded(call: FailedCall[Problem]) -> bool:
    for name, expected in call.given.expected.items():
        yours = call[name]
        # What has been rounded to nothing looks thresholded, so ask an ordinary input as well.
        decimals = decimals_of(yours) if yours.any() else decimals_of(call.probes[0][name])
        if decimals is not None and decimals_of(expected) is None:
            error = np.abs(yours - call.aligned(name)).max()
            is_at_fault = name == call.subject or error > call.given.relative_noise * norm(expected)
            if is_at_fault and error <= 0.55 * 10.0**-decimals + 10 * tolerances.EPS * norm(yours):
                return True
    return False


@mistake(
    "integer-truncation",
    "Fractions are being cut off. Look for //, or for an array of integers: it stays one, whatever "
    "you store in it, and so does anything made like it.",
    shown_by=r"(?<![a-z])int|_like|//|copy|\] *[-+*/]?=|dtype|array\(|trunc|floor|['\"]i",
)
def integer_truncation(call: FailedCall[Problem]) -> bool:
    for name in call.given.results:
        yours, expected = call[name], call.aligned(name)
        if (
            yours.any()
            and not (yours % 1).any()
            and call.matches(name, np.trunc(expected), np.floor(expected))
        ):
            return True
    if any(_matches_on(call, np.trunc, name) for name in call.given.results):
        return True
    # Small integers cannot overflow, and the same values as floats have come out right.
    if call.case.traits != ("integer",) or not call.fails_only_on("integer"):
        return False
    yours, expected = _pair(call)
    is_coarse = norm(yours - expected) > EXPLAINED**2 * norm(expected)  # or it may be float32
    return is_coarse and all(
        norm(call[name]) < 2 * norm(right) + 1 for name, right in call.given.expected.items()
    )


def _matches_on(call: FailedCall[Problem], change: Callable[[Array], Array], name: str) -> bool:
    """Return whether a result is the right one for arguments that were changed on the way in."""
    arguments = call.given.arguments.items()
    changed = {key: change(value) for key, value in arguments if isinstance(value, np.ndarray)}
    choices = [changed, *({key: value} for key, value in changed.items() if len(changed) > 1)]
    models = [call.given.with_arguments(**choice).expected[name] for choice in choices]
    return call.matches(name, *(model for model in models if model.any()))


def in_single(values: Array) -> Array:
    return values.astype(np.float32).astype(np.float64)


@mistake(
    "low-precision",
    "Your results have only about 7 digits or fewer, as in float32. Keep float64 input in float64.",
)
def low_precision(call: FailedCall[Problem]) -> bool:
    if "float32" in call.case.traits:
        return False
    yours, expected = _pair(call)
    is_near = norm(yours - expected) <= SINGLE_ERROR * norm(expected)
    return any(
        (is_near and _fits_single(call[name]) and not _fits_single(right))
        or _matches_on(call, in_single, name)
        for name, right in call.given.expected.items()
    )


def _fits_single(values: Array) -> bool:
    return bool(values.any()) and np.array_equal(in_single(values), values)


@mistake(
    "thresholded",
    "You set small values to zero, but they are real. What counts as small depends on the "
    "data's scale, and float64 resolves more than you might think.",
)
def thresholded(call: FailedCall[Problem]) -> bool:
    name = call.failed_result
    yours, expected = call[name], call.aligned(name)
    kept = yours != 0
    lost = np.abs(expected[~kept]).max(initial=0)
    is_small = 0 < lost <= max(EXPLAINED, 0.02 * np.abs(expected).max())
    # Near the cutoff, the covariance route would have blurred what is kept as well.
    blur = tolerances.EPS * tolerances.T * np.sqrt(np.abs(expected).max() * np.abs(expected[kept]))
    rest_is_right = np.all(
        np.abs(yours - expected)[kept] <= 100 * blur + call.given.relative_noise * lost
    )
    return is_small and (bool(rest_is_right) or (name == "via_cov" and call.is_right(name)))


def is_epsilon(value: float) -> bool:
    """Return whether this is a small constant that someone might type."""
    if not 0 < value < 0.11:
        return False
    typed = (float(f"{value:.0e}"), tolerances.EPS, float(np.finfo(np.float32).eps))
    return any(abs(value - constant) < 0.02 * value for constant in typed)


def is_shifted(yours: Array, expected: Array) -> bool:
    """Return whether one small amount was added to every value, or is the floor under them."""
    shifts = (yours - expected).ravel()
    noise = 20 * tolerances.EPS * np.abs(expected).max()
    middle = np.sort(shifts)[[(shifts.size - 1) // 2, shifts.size // 2]]  # np.median loads np.ma
    shift, floor = float(middle.mean()), float(yours.min())
    is_small = is_epsilon(shift) or (shifts.size > 2 and 0 < shift < 0.011 * expected.max())
    if is_small and shift > 5 * noise and np.abs(shifts - shift).max() <= 0.01 * shift + noise:
        return True
    is_floored = np.abs(yours - np.maximum(expected, floor)).max() <= 0.01 * floor + noise
    return is_epsilon(floor) and floor > 1.1 * expected.min() + 5 * noise and bool(is_floored)


REGULARIZED = (
    "A small constant has been added, or used as a floor, for safety. It swamps data that is "
    "small itself."
)


@mistake("regularized", REGULARIZED)
def regularized(call: FailedCall[Problem]) -> bool:
    yours, expected = _pair(call)
    if expected.min() >= 0 and yours.size > 1:
        powers = (1, 2, 0.5)
        if any(is_shifted(yours**power, expected**power) for power in powers):
            return True
    # An epsilon in a divisor shrinks everything by one tiny share.
    shrinkage = 1 - norm(yours) / (norm(expected) or np.inf)
    is_tiny = tolerances.relative(0) < shrinkage < 1e-5
    is_uniform = norm(yours - expected * (1 - shrinkage)) <= 10 * EXPLAINED * norm(yours - expected)
    return is_tiny and yours.size > 1 and is_uniform


LAST = [rounded, integer_truncation, low_precision, thresholded, regularized]
