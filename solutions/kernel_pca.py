"""PCA through a kernel."""

import numpy as np


def rbf_kernel(X: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian similarity of every pair of rows of X.

    X is (N, D), and gamma > 0. Leave X unchanged.

    Returns:
        K  (N, N)  K[i, j] = exp(-gamma * |X[i] - X[j]|^2)

    >>> rbf_kernel(np.array([[0.0], [2.0]]), 0.25).round(3).tolist()
    [[1.0, 0.368], [0.368, 1.0]]
    """
    differences = X[:, None] - X[None]
    K: np.ndarray = np.exp(-gamma * np.sum(differences**2, axis=2))
    return K


def kernel_pca(K: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The first k principal coordinates of the points whose inner products are K.

    K is (N, N), symmetric, positive semidefinite and not centred yet. Once its
    rows and columns are centred, its k largest eigenvalues are positive. Leave K
    unchanged.

    Returns:
        Z            (N, k)  each unit eigenvector times the root of its eigenvalue
        eigenvalues  (k,)    of the centred K, largest first, not divided by anything

    >>> kernel_pca(np.array([[1.0, 0.5], [0.5, 1.0]]), 1)[1].round(6).tolist()
    [0.5]
    """
    Kc = K - K.mean(axis=0)
    Kc = Kc - Kc.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(Kc)  # smallest first
    eigenvalues = values[::-1][:k]
    return vectors[:, ::-1][:, :k] * np.sqrt(eigenvalues), eigenvalues
