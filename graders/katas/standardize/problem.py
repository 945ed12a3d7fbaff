"""Tables to standardize."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from graders.authoring import Call, Case, Role, Table
from graders.authoring.numerics import sizes
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.problem import Comparison
from graders.katas._pca import pictures
from graders.katas._pca.problems import AboutStandardizedData


@dataclass(frozen=True, eq=False)
class Standardize(AboutStandardizedData):
    X: Array

    function = "standardize"
    results = ("Xs", "mean", "scale")
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        return None if (X := cls.with_real_spread(table.X)) is None else cls(X)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        # The mean of these constants is rounded, so their computed deviation is not 0.
        for constant in (5.0, 0.1, 1e8 + 0.1):
            X = np.column_stack([np.arange(7.0), np.full(7, constant)])
            yield Case(cls(X), ("constant-column",), Role.STRETCH)

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        yield from pictures.of_rows(call, "mean", "mean", self.X)
        yield from pictures.of_rows(call, "Xs", "standardized table", None)

    def solve(self) -> tuple[Any, ...]:
        return self.Xs, self.truth.mean, self.scale
