"""The steps of the power iteration, turn by turn."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Step


def steps(given: Any) -> Iterator[Step]:
    A, v = given.A, given.v0
    yield Step("the starting vector", v)
    yield Step("the starting vector with length 1", v / np.linalg.norm(v))
    about = "Each step multiplies the latest vector by A, and divides the product by its length."
    yield Step("the unit vector after the last step", given.expected["v"], about, sign_free=True)
    quotient = "The Rayleigh quotient of a unit vector is its dot product with A times itself."
    yield Step("the Rayleigh quotient of the last vector", given.expected["value"], quotient)
    yield Step("the product of A with the last vector", A @ given.expected["v"])
    length = np.linalg.norm(A @ given.expected["v"])
    yield Step("the length of the product of A with the last vector", length, is_mistake=True)
    for start in (v, v / np.linalg.norm(v)):
        v = start
        for _ in range(given.n_iter):
            yield Step("the product of A with the current vector", product := A @ v)
            yield Step("the length of a product with A", np.linalg.norm(product))
            v = product / np.linalg.norm(product)
            yield Step("the unit vector after a step", v, about)
            yield Step("the Rayleigh quotient after a step", v @ A @ v)
    further = A @ v / np.linalg.norm(A @ v)
    yield Step("the vector after one step too many", further, is_mistake=True)
