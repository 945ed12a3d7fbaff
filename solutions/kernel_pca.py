"""Kernel PCA."""

import numpy as np


def rbf_kernel(X: np.ndarray, gamma: float) -> np.ndarray:
    """Find the Gaussian similarity of every pair of rows of X.

    X is (N, D), and gamma > 0. Do not change X.

    Returns:
        K  (N, N)  K[i, j] = exp(-gamma * |X[i] - X[j]|^2)

    >>> rbf_kernel(np.array([[0.0], [2.0]]), 0.25)  # exp(0) and exp(-1)
    array([[1.        , 0.36787944],
           [0.36787944, 1.        ]])
    """
    differences = X[:, None] - X[None]
    K: np.ndarray = np.exp(-gamma * np.sum(differences**2, axis=2))
    return K


def kernel_pca(K: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the scores on the first k components of the points whose inner products are K.

    K is (N, N), symmetric and positive semidefinite. It is not centred yet. Do not
    change K.

    Returns:
        Z            (N, k)  column i is the i-th unit eigenvector of the centred K,
                             times the square root of its eigenvalue
        eigenvalues  (k,)    the eigenvalues of the centred K, largest first.
                             Do not divide them by N or N - 1.

    In the tests, K can be singular. After you centre its rows and columns, its k
    largest eigenvalues are positive.
    For the full list, see "Inputs and rules" in the lesson.

    >>> Z, eigenvalues = kernel_pca(np.array([[1.0, 0.5], [0.5, 1.0]]), 1)
    >>> eigenvalues  # the centred K is [[0.25, -0.25], [-0.25, 0.25]]
    array([0.5])
    """
    Kc = K - K.mean(axis=0)
    Kc = Kc - Kc.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(Kc)  # smallest first
    eigenvalues = values[::-1][:k]
    return vectors[:, ::-1][:, :k] * np.sqrt(eigenvalues), eigenvalues
