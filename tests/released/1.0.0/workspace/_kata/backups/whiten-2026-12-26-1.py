"""Give every direction unit variance."""

import numpy as np


def whiten(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Project X onto its first k components, each rescaled to variance 1.

    X is (N, D). The k-th singular value of the centred table Xc is at least 1e-3
    of the first, so add no regulariser. Leave X unchanged.

    Returns:
        Y     (N, k)  Xc @ A, whose covariance (dividing by N - 1) is the identity
        A     (D, k)  column i lies along component i, largest variance first
        mean  (1, D)  column means

    >>> X = np.array([[0.0, 5.0], [2.0, 5.0], [4.0, 5.0]])
    >>> np.abs(whiten(X, 1)[1]).round(6).tolist()
    [[0.5], [0.0]]
    """
    mean = X.mean(axis=0, keepdims=True)
    Xc = X - mean
    _, S, Vt = np.linalg.svd(Xc, full_matrices=False)
    deviations = S[:k] / np.sqrt(len(X) - 1)
    A = Vt[:k].T / deviations
    return Xc @ A, A, mean
