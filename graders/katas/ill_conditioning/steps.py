"""The steps of planting a spectrum, and of measuring it in two ways."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from graders.authoring import Step
from graders.katas._pca.steps import pca


def steps_make_ill_conditioned(given: Any) -> Iterator[Step]:
    about = "They fall from 1 to 1 / cond, and each is the same multiple of the one before."
    yield Step("the planted singular values", given.sigma, about, keep=given.d)
    yield Step("the exponents of the singular values", np.log10(given.sigma), keep=given.d)
    yield Step("the natural logarithms of the singular values", np.log(given.sigma), keep=given.d)
    yield Step("the rotated table", given.expected["X"])
    tall, square = (given.n, given.d), (given.d, given.d)
    orders = [tall, square], [square, tall]  # either factor may be drawn first
    for draw, shapes in product(("normal", "uniform"), orders):
        rng = np.random.default_rng(given.rng.seed)
        drawn = {shape: getattr(rng, draw)(size=shape) for shape in shapes}
        noise = drawn[tall] - drawn[tall].mean(axis=0)
        U, V = np.linalg.qr(noise)[0], np.linalg.qr(drawn[square])[0]
        yield Step("the random table", drawn[tall])
        yield Step("the centred random table", noise)
        yield Step("the random square matrix", drawn[square])
        about = "The columns are orthonormal, and each has mean zero."
        yield Step("the centred orthonormal columns", U, about, sign_free=True)
        yield Step("the random rotation", V, sign_free=True)
        yield Step("the orthonormal columns times the singular values", U * given.sigma)


def steps_singular_values_two_ways(given: Any) -> Iterator[Step]:
    yield from pca(given.X, given.X.shape[1])
