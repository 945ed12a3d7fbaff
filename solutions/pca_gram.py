"""PCA with more features than samples."""

import numpy as np


def pca_gram(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Project a wide X onto its k directions of greatest variance.

    X is (N, D) with D > N, such as 200 embeddings of 1,536 numbers. The k-th
    singular value of the centred table Xc is at least 1e-3 of the first. Build
    no D x D array. Leave X unchanged.

    Returns:
        Z           (N, k)  coordinates of the centred rows: Xc @ components
        components  (D, k)  orthonormal columns; either sign is fine
        explained   (k,)    variances, dividing by N - 1, largest first
        mean        (1, D)  column means

    >>> X = np.array([[0.0, 5.0, 1.0], [2.0, 5.0, 1.0]])
    >>> pca_gram(X, 1)[2].round(6).tolist()
    [2.0]
    """
    mean = X.mean(axis=0, keepdims=True)
    Xc = X - mean
    eigenvalues, vectors = np.linalg.eigh(Xc @ Xc.T)  # smallest first
    squares, U = eigenvalues[::-1][:k], vectors[:, ::-1][:, :k]
    # Xc.T @ u points along a component, and its length is the singular value.
    components = Xc.T @ U / np.sqrt(squares)
    return Xc @ components, components, squares / (len(X) - 1), mean
