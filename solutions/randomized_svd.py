"""An SVD from a random sketch."""

import numpy as np


def randomized_svd(
    X: np.ndarray, k: int, omega: np.ndarray, n_iter: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Approximate the top k singular triplets of X from the sketch omega.

    X is (N, D), of full rank and condition at most 10. Do not centre it. omega is
    (D, l) with 1 <= k <= l <= min(N, D), and 0 <= n_iter <= 2. Let Q be an
    orthonormal basis of the columns of (X X^T)^n_iter X omega. Return the rank-k
    SVD of Q Q^T X, not that of X. Leave X and omega unchanged.

    Returns:
        U   (N, k)  orthonormal columns
        s   (k,)    singular values, largest first
        Vt  (k, D)  orthonormal rows, whose signs go with those of U

    >>> X, omega = np.diag([4.0, 3.0]), np.array([[0.0], [1.0]])
    >>> randomized_svd(X, 1, omega, 0)[1].round(6).tolist()
    [3.0]
    """
    sketch = X @ omega
    for _ in range(n_iter):
        sketch = X @ (X.T @ sketch)
    Q, _ = np.linalg.qr(sketch)
    U_small, s, Vt = np.linalg.svd(Q.T @ X, full_matrices=False)
    return Q @ U_small[:, :k], s[:k], Vt[:k]
