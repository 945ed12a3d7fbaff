"""The first component by power iteration."""

import numpy as np


def power_iteration(A: np.ndarray, v0: np.ndarray, n_iter: int) -> tuple[float, np.ndarray]:
    """Start from v = v0, and replace v by A v / |A v| exactly n_iter times.

    A is (D, D) with D >= 1, and is symmetric and positive semidefinite. v0 is (D,),
    and 1 <= n_iter <= 20. Do not change A or v0.

    Returns:
        value  float  the Rayleigh quotient of the final v
        v      (D,)   the unit vector after the last step, even if it has not converged

    In the tests, A is a covariance matrix or is like one. It can be singular, but
    A @ v0 is never zero. v0 can have any length.
    For the full list, see "Inputs and rules" in the lesson.

    >>> value, v = power_iteration(np.diag([4.0, 3.0]), np.array([1.0, 1.0]), 1)
    >>> v  # (4, 3) divided by its length, 5
    array([0.8, 0.6])
    >>> round(value, 2)  # 4 * 0.8**2 + 3 * 0.6**2
    3.64
    """
    v = v0
    for _ in range(n_iter):
        v = A @ v
        v = v / np.linalg.norm(v)
    return float(v @ A @ v), v
