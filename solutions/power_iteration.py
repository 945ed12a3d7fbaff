"""The top component by multiplying."""

import numpy as np


def power_iteration(A: np.ndarray, v0: np.ndarray, n_iter: int) -> tuple[float, np.ndarray]:
    """Take exactly n_iter steps v <- A v / |A v|, starting from v0.

    A is (D, D), symmetric and positive semidefinite. v0 is (D,), need not be a
    unit vector, and has A v0 != 0. 1 <= n_iter <= 20. Leave A and v0 unchanged.

    Returns:
        value        the Rayleigh quotient of the final v
        v      (D,)  the unit vector after the last step, converged or not

    >>> value, v = power_iteration(np.diag([4.0, 3.0]), np.array([1.0, 1.0]), 1)
    >>> round(value, 6), v.round(6).tolist()
    (3.64, [0.8, 0.6])
    """
    v = v0
    for _ in range(n_iter):
        v = A @ v
        v = v / np.linalg.norm(v)
    return float(v @ A @ v), v
