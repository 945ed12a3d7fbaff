"""A low-rank update to a layer."""

import numpy as np


def lora_factors(delta: np.ndarray, r: int) -> tuple[np.ndarray, np.ndarray]:
    """Split a change of weights into two thin factors. Do not centre delta.

    delta is (m, n), and 1 <= r <= min(m, n). Leave delta unchanged.

    Returns:
        B  (m, r)  such that B @ A is a closest matrix of rank at most r to delta,
        A  (r, n)  in the Frobenius norm. Split it between the two as you like.

    >>> B, A = lora_factors(np.array([[4.0, 0.0], [0.0, 3.0]]), 1)
    >>> ((B @ A).round(6) + 0).tolist()
    [[4.0, 0.0], [0.0, 0.0]]
    """
    U, S, Vt = np.linalg.svd(delta, full_matrices=False)
    return U[:, :r] * S[:r], Vt[:r]


def lora_forward(x: np.ndarray, W: np.ndarray, B: np.ndarray, A: np.ndarray) -> np.ndarray:
    """Apply the layer W, updated by B @ A, without building any m x n array.

    x is (batch, n) with batch >= 1, W is (m, n), B is (m, r) and A is (r, n).
    There is no alpha / r factor. Leave all four unchanged.

    Returns:
        y  (batch, m)  equal to x @ (W + B @ A).T

    >>> B, A = np.array([[1.0], [0.0]]), np.array([[0.0, 10.0]])
    >>> lora_forward(np.array([[1.0, 2.0]]), np.eye(2), B, A).tolist()
    [[21.0, 2.0]]
    """
    y: np.ndarray = x @ W.T + (x @ A.T) @ B.T
    return y
