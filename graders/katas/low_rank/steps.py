"""The steps of a best rank-k approximation, and of its two measures."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Step
from graders.katas._pca.steps import decomposition


def steps_low_rank(given: Any) -> Iterator[Step]:
    yield Step("the matrix", given.X)
    about = "It is the sum of the first k rank-one terms of the SVD, each with its singular value."
    yield Step("the best rank-k approximation", given.truth.approximation(given.k), about)
    yield from decomposition(given.X, given.k)
    for rank in range(1, given.k):
        yield Step("an approximation of lower rank", given.truth.approximation(rank))
    V = given.truth.V[:, : given.k]
    yield Step("the projection onto the first k directions", V @ V.T)
    yield Step("the centred matrix", given.X - given.X.mean(axis=0), is_mistake=True)


def steps_relative_error(given: Any) -> Iterator[Step]:
    X, difference = given.X, given.X - given.A
    about = "The Frobenius norm is the square root of the sum of all squared entries."
    yield Step("the difference between the matrices", difference)
    yield Step("the difference between the matrices", -difference)
    yield Step("the Frobenius norm of the difference", np.linalg.norm(difference), about)
    yield Step("the Frobenius norm of X", np.linalg.norm(X), about)
    yield Step("the sum of the squared differences", (difference**2).sum())
    yield Step("the sum of the squared entries of X", (X**2).sum())
    about = "It is the size of the difference, as a fraction of the size of X."
    yield Step("the relative error", given.expected["error"], about)
    yield Step("the squared relative error", given.expected["error"] ** 2)


def steps_storage_fraction(given: Any) -> Iterator[Step]:
    n, d, k = given.n, given.d, given.k
    about = "The factors hold k left vectors, k right vectors and k singular values."
    yield Step("the count of numbers in the factors", k * (n + d + 1), about)
    yield Step("the count of numbers in the left vectors", n * k)
    yield Step("the count of numbers in the right vectors", d * k)
    yield Step("the count of numbers in the matrix", n * d)
    yield Step("the fraction that is stored", given.expected["fraction"], about)
