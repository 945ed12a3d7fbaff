"""Draw a map of customers."""

import numpy as np


def customer_map(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Standardize X, then map its rows onto the first two principal components.

    X is (N, D) with N > D >= 2, and no column is constant. The standardized
    table Xs has columns of mean 0 and standard deviation 1, dividing by N.
    Leave X unchanged.

    Returns:
        coords   (N, 2)  coordinates of the rows of Xs
        shares   (D,)    every component's fraction of the variance, largest first
        weights  (D,)    the first component: unit, with coords[:, 0] = Xs @ weights

    >>> X = np.array([[0.0, 0.0], [1.0, 200.0], [2.0, 100.0]])
    >>> customer_map(X)[1].round(6).tolist()
    [0.75, 0.25]
    """
    Xs = (X - X.mean(axis=0)) / X.std(axis=0)
    _, S, Vt = np.linalg.svd(Xs, full_matrices=False)
    return Xs @ Vt[:2].T, S**2 / np.sum(S**2), Vt[0]
