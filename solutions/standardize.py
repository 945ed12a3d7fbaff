"""Put features on one scale."""

import numpy as np


def standardize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give every column of X mean 0 and standard deviation 1.

    X is (N, D), and no column is constant. Add no epsilon. Leave X unchanged.

    Returns:
        Xs     (N, D)  (X - mean) / scale
        mean   (1, D)  column means
        scale  (1, D)  column standard deviations, dividing by N

    Stretch: a constant column gives zeros and scale 1.

    >>> [part.tolist() for part in standardize(np.array([[1.0], [5.0]]))]
    [[[-1.0], [1.0]], [[3.0]], [[2.0]]]
    """
    # The computed deviation of a constant column is often not 0, so compare its values.
    constant = np.all(X[0] == X, axis=0)
    mean = np.where(constant, X[0], X.mean(axis=0, keepdims=True))
    scale = np.where(constant, 1, X.std(axis=0, keepdims=True))
    return (X - mean) / scale, mean, scale
