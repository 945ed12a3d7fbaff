"""The steps of a randomized SVD, with or without a QR in each power iteration."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Step


def steps(given: Any) -> Iterator[Step]:
    X, k, truth, width = given.X, given.k, given.truth, given.omega.shape[1]
    yield Step("the matrix", X)
    yield Step("the given test matrix", given.omega)
    yield Step("the sketch", X @ given.omega, "The sketch is the matrix times the test matrix.")
    about = "Each power iteration multiplies the sketch by the transpose of X, and then by X."
    power = np.linalg.matrix_power(X @ X.T, given.n_iter)
    last = power @ X @ given.omega
    yield Step("the sketch after all the power iterations", last, about, sign_free=True)
    for orthonormalizes in ((False, False), (True, False), (True, True)):
        Y = X @ given.omega
        for _ in range(given.n_iter):
            Y = X.T @ (np.linalg.qr(Y)[0] if orthonormalizes[0] else Y)
            yield Step("the sketch halfway through a power iteration", Y)
            yield Step("a basis halfway through a power iteration", np.linalg.qr(Y)[0])
            Y = X @ (np.linalg.qr(Y)[0] if orthonormalizes[1] else Y)
            yield Step("the sketch after a power iteration", Y, about, sign_free=True)
    Q = np.linalg.qr(Y)[0]
    yield Step("the orthonormal basis of the last sketch", Q, sign_free=True)
    Y = X @ given.omega
    for _ in range(given.n_iter):
        yield Step("the orthonormal basis of an earlier sketch", np.linalg.qr(Y)[0], sign_free=True)
        Y = X @ (X.T @ Y)
    yield Step(
        "the transpose of the small matrix, which is X in the basis", (Q.T @ X).T, sign_free=True
    )
    yield Step("the projection of X onto the basis", truth.matrix)
    yield Step("the singular values", truth.sigma[:width], keep=k)
    yield Step("the right singular vectors", truth.V[:, :width], sign_free=True, keep=k)
    about = "They are the small matrix's left singular vectors, mapped back from the basis Q."
    yield Step("the left singular vectors", truth.U[:, :width], about, sign_free=True, keep=k)
    small = np.linalg.svd(Q.T @ X, full_matrices=False)[0]
    yield Step("the left singular vectors of the small matrix", small, sign_free=True, keep=k)
    yield Step("the Gram matrix", X @ X.T)
    yield Step("the product of n_iter Gram matrices", power)
