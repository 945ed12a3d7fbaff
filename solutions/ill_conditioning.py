"""Break the covariance route."""

import numpy as np


def make_ill_conditioned(n: int, d: int, cond: float, rng: np.random.Generator) -> np.ndarray:
    """Make a random centred table whose condition number is cond.

    n >= 2 * d + 2, d >= 2 and 1 <= cond <= 1e10. Take all randomness from rng:
    equal seeds give equal tables, and different seeds different ones.

    Returns:
        X  (n, d)  with zero column means, singular values log-spaced from 1 down
                   to 1 / cond, and principal directions that are not the axes

    >>> X = make_ill_conditioned(8, 3, 100.0, np.random.default_rng(0))
    >>> np.linalg.svd(X, compute_uv=False).round(6).tolist()
    [1.0, 0.1, 0.01]
    """
    noise = rng.normal(size=(n, d))
    # Mixtures of centred columns are centred, so U is, and so X will be.
    U, _ = np.linalg.qr(noise - noise.mean(axis=0))
    V, _ = np.linalg.qr(rng.normal(size=(d, d)))
    X: np.ndarray = U * np.geomspace(1, 1 / cond, d) @ V.T
    return X


def singular_values_two_ways(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the singular values of the centred X by both routes.

    X is (N, D) with N > D, and is not centred yet. Leave X unchanged.

    Returns:
        via_svd  (D,)  from an SVD of the centred table Xc, largest first
        via_cov  (D,)  from the eigenvalues of Xc.T @ Xc, largest first, with no
                       NaN. Its small values will be inaccurate: that is the point.

    >>> X = np.array([[0.0], [0.0], [2.0], [2.0]])
    >>> [values.round(6).tolist() for values in singular_values_two_ways(X)]
    [[2.0], [2.0]]
    """
    Xc = X - X.mean(axis=0)
    via_svd = np.linalg.svd(Xc, compute_uv=False)
    eigenvalues = np.linalg.eigvalsh(Xc.T @ Xc)[::-1]
    # Rounding can leave a tiny eigenvalue below zero, where it has no root.
    return via_svd, np.sqrt(np.maximum(eigenvalues, 0))
