"""The steps of keeping the columns with the largest values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Step


def steps(given: Any) -> Iterator[Step]:
    values = given.arguments["values"]
    order = np.argsort(values)[::-1]
    about = "One order of positions, found from the values, picks both values and columns."
    yield Step("the positions of the sorted values", order, about, keep=given.k)
    yield Step("the sorted values", values[order], keep=given.k)
    yield Step("the sorted columns", given.X[:, order], about, keep=given.k)
