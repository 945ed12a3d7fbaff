"""Back from scores to data."""

import numpy as np


def inverse_transform(Z: np.ndarray, components: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Rebuild a table from the results of its PCA.

    Z is (N, k), components is (D, k) with orthonormal columns, and mean is
    (1, D). Leave all three unchanged.

    Returns:
        X_hat  (N, D)  the point that each row of Z stands for. No k components
                       come closer to the table, and at full rank X_hat equals it.

    >>> Z, components = np.array([[-2.0], [2.0]]), np.array([[1.0], [0.0]])
    >>> inverse_transform(Z, components, np.array([[2.0, 5.0]])).tolist()
    [[0.0, 5.0], [4.0, 5.0]]
    """
    X_hat: np.ndarray = Z @ components.T + mean
    return X_hat
