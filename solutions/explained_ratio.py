"""How many components are enough."""

import numpy as np


def explained_variance_ratio(singular_values: np.ndarray, k: int) -> np.ndarray:
    """The share of the total variance that each of the first k components holds.

    singular_values are all those of a centred table: float64, largest first,
    non-negative and not all zero. 1 <= k <= len(singular_values). Leave them
    unchanged.

    Returns:
        shares  (k,)  fractions of the variance of all components, kept or not

    >>> explained_variance_ratio(np.array([3.0, 1.0]), 2).round(6).tolist()
    [0.9, 0.1]
    """
    squares = singular_values**2
    shares: np.ndarray = squares[:k] / np.sum(squares)
    return shares


def components_needed(singular_values: np.ndarray, target: float) -> int:
    """The least number of components whose shares add up to at least target.

    singular_values are as above, and 0 < target <= 1. A target of 1 must work,
    and never needs a component of zero variance. Where a running share is within
    rounding (2e-9) of target either count passes, unless the arithmetic is exact.

    >>> components_needed(np.array([1.0, 1.0, 1.0, 1.0]), 0.5)
    2
    """
    running = np.cumsum(singular_values**2)
    # Dividing by the last running sum makes the last share exactly 1.
    reached = running / running[-1] >= target
    return int(np.argmax(reached)) + 1
