"""PCA by eigendecomposition."""

import numpy as np


def pca_eig(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Project X onto its k directions of greatest variance, using the covariance.

    X is (N, D) with N >= 2, and 1 <= k <= min(N, D). Leave X unchanged.
    Decompose the covariance matrix, not the data. The components stay
    orthonormal at ties and beyond the rank of X.

    Returns:
        Z           (N, k)  coordinates of the centred rows: Xc @ components
        components  (D, k)  orthonormal columns; either sign is fine
        explained   (k,)    variances, dividing by N - 1, largest first
        mean        (1, D)  column means

    Stretch: never return a negative variance.

    >>> X = np.array([[0.0, 5.0], [2.0, 5.0], [4.0, 5.0]])
    >>> pca_eig(X, 1)[2].round(6).tolist()
    [4.0]
    """
    mean = X.mean(axis=0, keepdims=True)
    Xc = X - mean
    covariance = Xc.T @ Xc / (len(X) - 1)
    variances, directions = np.linalg.eigh(covariance)  # smallest first
    components = directions[:, ::-1][:, :k]
    # Rounding can leave a zero variance just below zero.
    explained = np.maximum(variances[::-1][:k], 0)
    return Xc @ components, components, explained, mean
