"""A tolerance for any function, from how far rounding its inputs moves its own answer."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from graders.numerics import tolerances
from graders.numerics.measures import Array, norm

TRIALS = 6
STEP = 2**10
"""A disturbance is this many roundings large, so that the answer's own rounding is no matter."""
Solve = Callable[[dict[str, Any]], dict[str, Array]]


def tolerances_of(
    arguments: dict[str, Any], expected: dict[str, Array], solve: Solve
) -> dict[str, float]:
    """For each result. `solve` gives the results for other arguments, with their signs matched."""
    arrays = [value for value in arguments.values() if isinstance(value, np.ndarray)]
    is_single = any(array.dtype == np.float32 for array in arrays)
    eps = float(np.finfo(np.float32 if is_single else np.float64).eps)
    moved = {
        name: eps * norm(np.nan_to_num(value.astype(complex))) for name, value in expected.items()
    }
    rng = np.random.default_rng(0)
    for trial in range(TRIALS):
        # Whole numbers may be labels or indices, so only some trials treat them as measurements.
        settings = {"whole_numbers": trial >= TRIALS - 2, "by_entry": trial % 2 == 0}
        step = STEP * eps if not is_single else 4 * eps
        disturbed = {name: _disturbed(it, step, rng, **settings) for name, it in arguments.items()}
        for name, change in _changes(solve, disturbed, expected):
            is_a_jump = change > np.sqrt(step) * (norm(expected[name].astype(complex)) + 1)
            if not (is_a_jump and settings["whole_numbers"]):
                moved[name] = max(moved[name], change if is_a_jump else change * eps / step)
    size = max((sum(array.shape) for array in arrays), default=0)
    return {name: change * tolerances.relative(size, 1) for name, change in moved.items()}


def _changes(
    solve: Solve, arguments: dict[str, Any], expected: dict[str, Array]
) -> Iterator[tuple[str, float]]:
    """A disturbance may break a promise about the input, and then says nothing."""
    try:
        with np.errstate(all="ignore"):
            changes = [
                (name, norm(it - expected[name].astype(complex)))
                for name, it in solve(arguments).items()
            ]
    except Exception:
        return
    yield from (change for change in changes if np.isfinite(change[1]))


def _disturbed(
    value: Any, step: float, rng: np.random.Generator, *, whole_numbers: bool, by_entry: bool
) -> Any:
    """A stable method is exact for an input this near, relative to each entry or to the largest."""
    if isinstance(value, float):
        return value * (1 + step * rng.standard_normal())
    if not isinstance(value, np.ndarray) or value.dtype.kind not in (
        "fciu" if whole_numbers else "fc"
    ):
        return value
    noise = np.asarray(rng.standard_normal(value.shape))
    if value.ndim == 2 and np.array_equal(value, value.T):
        noise = (noise + noise.T) / 2
    size = np.abs(value) if by_entry else np.abs(np.nan_to_num(value)).max(initial=0) * (value != 0)
    return (value + step * size * noise).astype(value.dtype if value.dtype.kind in "fc" else float)
