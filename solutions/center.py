"""Centre the data."""

import numpy as np
from numpy.typing import NDArray


def center(X: NDArray) -> tuple[NDArray, NDArray]:
    """Shift every column of X so that its mean is zero.

    X is (N, D). Leave X unchanged.

    Returns:
        Xc    (N, D)  X with each column's mean subtracted
        mean  (1, D)  column means

    >>> Xc, mean = center(np.array([[0.0, 5.0], [2.0, 5.0], [4.0, 5.0]]))
    >>> Xc.tolist(), mean.tolist()
    ([[-2.0, 0.0], [0.0, 0.0], [2.0, 0.0]], [[2.0, 5.0]])
    """
    mean = np.mean(X, axis=0, keepdims=True)
    return X - mean, mean
