"""The steps from scores back to a table."""

from collections.abc import Iterator
from typing import Any

from graders.authoring import Step


def steps(given: Any) -> Iterator[Step]:
    Z, components, mean = given.Z, given.components, given.mean
    yield Step("the scores", Z)
    yield Step("the principal directions", components)
    yield Step("the column means", mean)
    about = "Each row is a sum of the principal directions, weighted by that row's scores."
    yield Step("the centred reconstruction", Z @ components.T, about)
    about = "Each row is the mean plus the principal directions, weighted by that row's scores."
    yield Step("the reconstruction", Z @ components.T + mean, about)
    for scores, direction in zip(Z.T, components.T, strict=True):
        yield Step("one component's part of the reconstruction", scores[:, None] * direction)
    for count in range(1, Z.shape[1]):
        partial = Z[:, :count] @ components[:, :count].T
        yield Step("the reconstruction from only some components", partial)
        yield Step("the reconstruction from only some components, plus the mean", partial + mean)
