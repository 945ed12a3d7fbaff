"""Tables of customers to map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Call, Case, Role, Table
from graders.authoring.numerics import sizes, tables, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import Spectrum
from graders.authoring.problem import Comparison
from graders.katas._pca import pictures
from graders.katas._pca.problems import AboutStandardizedData


@dataclass(frozen=True, eq=False)
class CustomerMap(AboutStandardizedData):
    X: Array

    function = "customer_map"
    results = ("coords", "shares", "weights")
    sign_free: ClassVar = {"coords": 0, "weights": 0}
    draws = 30
    large_sizes = (sizes.LONG, sizes.Size(107, 103, 2), sizes.VERY_LONG)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        X = cls.with_real_spread(table.X)
        return cls(X) if X is not None and X.shape[0] > X.shape[1] >= 2 else None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        X = tables.placed(rng, tables.generic(rng, 120, 4), 1) * [5, 40, 0.25, 4]
        yield Case(cls(X), ("unevenly scaled",), Role.PROBE)

    @cached_property
    def spectrum(self) -> Spectrum:
        return Spectrum(self.Xs)

    @cached_property
    def tolerance(self) -> float:
        return float(np.sqrt(len(self.X))) * norm(self.column_tolerance)

    @cached_property
    def squares_tolerance(self) -> float:
        return tolerances.squares(self.tolerance, float(self.spectrum.sigma[0]))

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        return pictures.of_rows(call, "coords", "map", None)

    def solve(self) -> tuple[Any, ...]:
        squares, V = self.spectrum.squares, self.spectrum.V
        return self.Xs @ V[:, :2], squares / squares.sum(), V[:, 0]
