"""PCA by eigendecomposition."""

import numpy as np


def pca_eig(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Project X onto its k directions of greatest variance, using the covariance.

    X is (N, D) with N >= 2, and 1 <= k <= min(N, D). Do not change X. Form the
    covariance matrix, and find its eigenvectors. Do not factorise the data
    itself, as an SVD or a QR decomposition does.

    Returns:
        Z           (N, k)  the scores: (X - mean) @ components
        components  (D, k)  orthonormal columns; each may have either sign
        explained   (k,)    the variances, dividing by N - 1, largest first
        mean        (1, D)  the mean of each column of X

    The tests include tables with a very large mean, with equal variances, and with
    variances of zero. The components must still be orthonormal.
    For the full list, see "Inputs and rules" in the lesson.

    Stretch goal (optional): never return a negative variance.

    >>> X = np.array([[0.0, 5.0], [2.0, 5.0], [4.0, 5.0]])
    >>> Z, components, explained, mean = pca_eig(X, 1)
    >>> np.abs(components)  # only the first column of X varies
    array([[1.],
           [0.]])
    >>> explained  # (4 + 0 + 4) / (3 - 1)
    array([4.])
    >>> mean
    array([[2., 5.]])
    """
    raise NotImplementedError
