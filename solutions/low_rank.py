"""Compress a matrix."""

import numpy as np


def low_rank(X: np.ndarray, k: int) -> np.ndarray:
    """The matrix of rank at most k that is closest to X. Do not centre X.

    X is (N, D), and 1 <= k <= min(N, D). Leave X unchanged.

    Returns:
        A  (N, D)  closest in the Frobenius norm; at a tie, any closest one

    >>> (low_rank(np.array([[4.0, 0.0], [0.0, 3.0]]), 1).round(6) + 0).tolist()
    [[4.0, 0.0], [0.0, 0.0]]
    """
    U, S, Vt = np.linalg.svd(X, full_matrices=False)
    A: np.ndarray = U[:, :k] * S[:k] @ Vt[:k]
    return A


def relative_error(X: np.ndarray, A: np.ndarray) -> float:
    """The Frobenius norm of X - A, as a fraction of that of X.

    X is not all zero, and A is any matrix of its shape. Leave both unchanged.

    >>> round(relative_error(np.diag([4.0, 3.0]), np.diag([4.0, 0.0])), 6)
    0.6
    """
    return float(np.linalg.norm(X - A) / np.linalg.norm(X))


def storage_fraction(n: int, d: int, k: int) -> float:
    """The numbers in a rank-k SVD of an n x d matrix, as a fraction of those in the matrix.

    Count k left vectors, k right vectors and k singular values, with
    1 <= k <= min(n, d). The fraction may exceed 1.

    >>> round(storage_fraction(1000, 1000, 10), 6)
    0.02001
    """
    return k * (n + d + 1) / (n * d)
