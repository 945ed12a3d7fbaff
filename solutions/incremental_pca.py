"""PCA one batch at a time."""

from collections.abc import Iterator

import numpy as np


def incremental_pca(
    batches: Iterator[np.ndarray], k: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The exact PCA of all the rows in batches, in one pass.

    batches can be read only once. It yields tables of D columns and uneven
    length, some of one row, which may share an offset of up to 1e8 spreads. They
    hold N >= 2 rows in all, and 1 <= k <= min(N, D). Leave them unchanged.

    Drop no direction between batches. Memory must not grow with their number:
    D x D is fine, but 1,200 batches may take no more than 300 do.

    Returns:
        components  (D, k)  orthonormal columns; either sign is fine
        explained   (k,)    variances, dividing by N - 1, largest first
        mean        (1, D)  column means of all the rows

    >>> batches = iter([np.array([[0.0, 5.0]]), np.array([[2.0, 5.0], [4.0, 5.0]])])
    >>> incremental_pca(batches, 1)[1].round(6).tolist()
    [4.0]
    """
    count, mean, scatter = _summarize(next(batches))
    for batch in batches:
        size, batch_mean, batch_scatter = _summarize(batch)
        gap = batch_mean - mean
        total = count + size
        # Each scatter is about its own mean; the last term is the spread between the two.
        scatter += batch_scatter + gap.T @ gap * (count * size / total)
        mean += gap * (size / total)
        count = total
    variances, directions = np.linalg.eigh(scatter / (count - 1))  # smallest first
    return directions[:, ::-1][:, :k], variances[::-1][:k], mean


def _summarize(batch: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
    mean = np.mean(batch, axis=0, keepdims=True)
    centred = batch - mean
    return len(batch), mean, centred.T @ centred
