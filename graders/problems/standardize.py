"""Tables to standardize."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from graders.numerics.measures import Array
from graders.numerics.tables import Role, Table
from graders.problems.problem import AboutCentredData, Case

LEAST_SPREAD = 0.1


class AboutStandardizedData(AboutCentredData):
    @staticmethod
    def with_real_spread(X: Array) -> Array | None:
        """The table, scaled up if a column has too little spread; None if one is constant."""
        spread = X.std(axis=0)
        if spread.min() * 500 <= spread.max() or np.any(abs(X.mean(axis=0)) > 10 * spread):
            return None
        return X if spread.min() >= LEAST_SPREAD else X * (LEAST_SPREAD / spread.min())

    @cached_property
    def scale(self) -> Array:
        scale: Array = np.sqrt(np.mean(self.truth.matrix**2, axis=0, keepdims=True))
        return np.where(scale > 0, scale, 1)

    @cached_property
    def Xs(self) -> Array:
        return self.truth.matrix / self.scale

    @cached_property
    def column_tolerance(self) -> Array:
        """For Xs. The error of the mean enters once directly, and once through the scale."""
        tolerance: Array = self.truth.mean_tolerance / self.scale * (1 + abs(self.Xs).max(axis=0))
        return tolerance


@dataclass(frozen=True, eq=False)
class Standardize(AboutStandardizedData):
    X: Array

    function = "standardize"
    results = ("Xs", "mean", "scale")

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self | None:
        return None if (X := cls.with_real_spread(table.X)) is None else cls(X)

    @classmethod
    def witnesses(cls, rng: Generator) -> Iterator[Case]:
        # The mean of these constants is rounded, so their computed deviation is not 0.
        for constant in (5.0, 0.1, 1e8 + 0.1):
            X = np.column_stack([np.arange(7.0), np.full(7, constant)])
            yield Case(cls(X), ("constant-column",), Role.STRETCH)

    def solve(self) -> tuple[Any, ...]:
        return self.Xs, self.truth.mean, self.scale


PROBLEMS = [Standardize]
