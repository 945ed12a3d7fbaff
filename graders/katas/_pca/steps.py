"""The steps that several exercises share, on every usual route."""

from collections.abc import Iterator

import numpy as np

from graders.authoring import Step
from graders.authoring.numerics.measures import Array
from graders.authoring.numerics.truth import Spectrum, centred


def centring(X: Array) -> Iterator[Step]:
    """Yield the steps from a table to the centred table."""
    mean = X.mean(axis=0, keepdims=True)
    yield Step("the raw table", X)
    yield Step("the column means", mean, "Each column has its own mean, taken over all the rows.")
    yield Step("the centred table", X - mean, "Centring subtracts each column's mean from it.")
    yield Step("the column sums", X.sum(axis=0, keepdims=True))
    yield Step("the column means, repeated for each row", np.broadcast_to(mean, X.shape))
    yield Step("the mean of each row", X.mean(axis=1), is_mistake=True)
    yield Step("the sum of each row", X.sum(axis=1), is_mistake=True)
    yield Step("one mean for the whole table", X.mean(), is_mistake=True)
    middle = np.sort(X, axis=0)[[(len(X) - 1) // 2, len(X) // 2]]  # np.median is slow to load
    yield Step("the column medians", middle.mean(axis=0), is_mistake=True)
    yield Step("the table with its rows centred", X - X.mean(axis=1)[:, None], is_mistake=True)
    yield Step("the table minus one overall mean", X - X.mean(), is_mistake=True)


def scaling(X: Array) -> Iterator[Step]:
    """Yield the steps from a table to the standardized table."""
    yield from centring(X)
    Xc, scale = centred(X).matrix, X.std(axis=0, keepdims=True)
    about = "A standard deviation is the square root of a variance. Here the divisor is N."
    yield Step("the column standard deviations", scale, about)
    about = "Each column is centred, and then divided by its own standard deviation."
    yield Step("the standardized table", Xc / np.where(scale > 0, scale, 1), about)
    yield Step("the column variances", scale**2)
    yield Step("the squared deviations from the mean", Xc**2)
    yield Step("the sums of squared deviations", (Xc**2).sum(axis=0))
    yield Step("the column means of the squares", (X**2).mean(axis=0))
    yield Step("the standard deviations with divisor N - 1", X.std(axis=0, ddof=1), is_mistake=True)
    yield Step("the standard deviation of each row", X.std(axis=1), is_mistake=True)
    yield Step("one standard deviation for the whole table", X.std(), is_mistake=True)


def decomposition(
    matrix: Array, k: int, right: str = "the right singular vectors"
) -> Iterator[Step]:
    """Yield the factors of a matrix's SVD, and the products that lead to them."""
    truth = Spectrum(matrix)
    U, S, V = truth.U, truth.sigma, truth.V
    yield Step("the singular values", S, keep=k)
    yield Step("the squared singular values", S**2, keep=k)
    about = (
        "Each direction is a unit vector with one entry per feature, and they come largest first."
    )
    yield Step(right, V, about, sign_free=True, keep=k)
    yield Step("the left singular vectors", U, sign_free=True, keep=k)
    yield Step("the left singular vectors times the singular values", U * S, sign_free=True, keep=k)
    yield Step(f"{right} times the singular values", V * S, sign_free=True, keep=k)
    yield Step("the dot products of the columns", matrix.T @ matrix)
    yield Step(
        "the Gram matrix", matrix @ matrix.T, "It holds the dot product of each pair of rows."
    )
    yield Step("the squared singular values", padded(S**2, max(matrix.shape)), keep=k)
    full_U, _, full_Vt = np.linalg.svd(matrix)
    yield Step("the left singular vectors", full_U, sign_free=True, keep=k)
    yield Step(right, full_Vt.T, sign_free=True, keep=k)


def components(Xc: Array, k: int) -> Iterator[Step]:
    """Yield the steps from a centred table to its principal components."""
    truth, divisor = Spectrum(Xc), len(Xc) - 1
    variances = truth.squares / divisor
    about = "The covariance matrix is the scatter matrix of the centred table, divided by N - 1."
    yield Step("the covariance matrix", Xc.T @ Xc / divisor, about)
    about = "The scatter matrix holds the dot product of each pair of centred columns."
    yield Step("the scatter matrix", Xc.T @ Xc, about)
    about = (
        "The variance along a direction is an eigenvalue of the covariance matrix. "
        "It equals the squared singular value divided by N - 1."
    )
    yield Step("the variances", variances, about, keep=k)
    about = "A score is the dot product of a centred row with a principal direction."
    yield Step("the scores", Xc @ truth.V, about, sign_free=True, keep=k)
    yield from decomposition(Xc, k, "the principal directions")
    yield Step("the variances", padded(variances, max(Xc.shape)), keep=k)
    yield Step("the standard deviations of the scores", np.sqrt(variances), keep=k)
    yield Step("the Gram matrix divided by N - 1", Xc @ Xc.T / divisor)
    yield Step("the centred table divided by the root of N - 1", Xc / np.sqrt(divisor))
    yield from shares(truth.sigma, k)
    yield Step("the total variance", variances.sum())


def shares(singular_values: Array, k: int) -> Iterator[Step]:
    """Yield the steps from singular values to their shares of the variance."""
    squares = singular_values**2
    yield Step("the singular values", singular_values, keep=k)
    about = "A variance is proportional to the square of a singular value."
    yield Step("the squared singular values", squares, about, keep=k)
    about = "The total is over all the components, whether they are kept or not."
    yield Step("the sum of all squared singular values", squares.sum(), about)
    about = "A share is one squared singular value divided by the sum of all of them."
    yield Step("the shares of the variance", squares / squares.sum(), about, keep=k)
    about = "A cumulative share is the sum of all the shares up to that component."
    yield Step("the cumulative shares", np.cumsum(squares) / squares.sum(), about)
    yield Step("the cumulative sums of the squares", np.cumsum(squares))
    yield Step("the sum of the kept squares only", squares[:k].sum(), is_mistake=True)
    yield Step("the sum of the singular values", singular_values.sum(), is_mistake=True)
    unsquared = singular_values / singular_values.sum()
    yield Step("the shares of the unsquared singular values", unsquared, keep=k, is_mistake=True)


def pca(X: Array, k: int) -> Iterator[Step]:
    """Yield the steps of a PCA, by the SVD, the covariance matrix or the Gram matrix."""
    yield from centring(X)
    truth = centred(X)
    yield from components(truth.matrix, k)
    raw = "the projections of the uncentred rows"
    yield Step(raw, X @ truth.V[:, :k], sign_free=True, is_mistake=True)
    yield Step("the covariance matrix of the rows", np.cov(X), is_mistake=True)
    yield Step("the dot products of the raw columns", X.T @ X, is_mistake=True)
    yield Step("the Gram matrix of the raw table", X @ X.T, is_mistake=True)
    uncentred = "the raw columns' dot products divided by N - 1"
    yield Step(uncentred, X.T @ X / (len(X) - 1), is_mistake=True)


def padded(eigenvalues: Array, size: int) -> Array:
    """Return the eigenvalues with the zeros that a larger matrix of the same rank has."""
    return np.append(eigenvalues, np.zeros(size - len(eigenvalues)))


def new_rows(X: Array, new: Array, k: int, name: str = "new rows") -> Iterator[Step]:
    """Yield the steps that put further rows into the components of a table."""
    truth = centred(X)
    about = f"The {name} are centred with the mean of the table that was fitted."
    yield Step(f"the {name}", new)
    yield Step(f"the centred {name}", new - truth.mean, about)
    yield Step(
        f"the scores of the {name}", (new - truth.mean) @ truth.V, about, sign_free=True, keep=k
    )
    if not np.array_equal(new, X):
        yield Step(f"the own means of the {name}", new.mean(axis=0), is_mistake=True)
        yield Step(f"the {name} minus their own mean", new - new.mean(axis=0), is_mistake=True)
        uncentred = f"the projections of the uncentred {name}"
        yield Step(uncentred, new @ truth.V[:, :k], sign_free=True, is_mistake=True)
