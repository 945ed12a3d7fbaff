"""Tables to whiten."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Call, Table
from graders.authoring.numerics import sizes
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.numerics.truth import centred
from graders.authoring.problem import Comparison
from graders.katas._pca import pictures
from graders.katas._pca.problems import AboutCentredData, well_determined


@dataclass(frozen=True, eq=False)
class Whiten(AboutCentredData):
    X: Array
    k: int

    function = "whiten"
    results = ("Y", "A", "mean")
    sign_free: ClassVar = {"Y": 0, "A": 0}
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        k = well_determined(centred(table.X), table.k)
        return cls(table.X, k) if k else None

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        yield from pictures.of_rows(call, "mean", "mean", self.X)
        yield from pictures.of_rows(call, "Y", "whitened table", None)

    def solve(self) -> tuple[Any, ...]:
        truth = self.truth
        A = truth.V[:, : self.k] / np.sqrt(truth.variances[: self.k])
        return truth.matrix @ A, A, truth.mean
