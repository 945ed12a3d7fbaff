"""The results of a PCA, to be rotated back into a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graders.authoring import Call, Case, Problem, Table
from graders.authoring.numerics import domains, sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.numerics.truth import centred
from graders.authoring.problem import Comparison, traits_of_shape
from graders.katas._pca import pictures


@dataclass(frozen=True, eq=False)
class InverseTransform(Problem):
    Z: Array
    components: Array
    mean: Array

    function = "inverse_transform"
    results = ("X_hat",)
    domain = domains.EXTREME
    large_sizes = (sizes.LONG, sizes.LONG_AND_WIDE, sizes.VERY_WIDE, sizes.VERY_LONG)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self:
        truth = centred(table.X)
        components = truth.V[:, : table.k]
        dtype = np.float32 if table.X.dtype == np.float32 else np.float64
        order: Any = "F" if np.isfortran(table.X) else "C"
        parts = [truth.matrix @ components, components, truth.mean]
        if table.is_tiny:  # so that a half is shown as 0.5
            parts = [
                np.where(abs(p.round(2) - p) < 9 * tolerances.EPS, p.round(2), p) for p in parts
            ]
        return cls(*(part.astype(dtype, order) + 0 for part in parts))  # + 0 clears any -0.0

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        Z = np.array([[-2.0, 1], [0, -2], [2, 1]])
        rotated = np.array([[0.0, -1], [1, 0]])
        yield Case(cls(Z, rotated, np.array([[1.0, 5]])))
        yield Case(cls(Z[:, :1].copy(), rotated[:, :1].copy(), np.array([[1.0, 5]])))

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        return pictures.of_rows(call, "X_hat", "reconstruction", None)

    def solve(self) -> tuple[Any, ...]:
        return (self.Z.astype(np.float64) @ self.components.T + self.mean,)

    @cached_property
    def tolerance(self) -> float:
        return tolerances.data(self.expected["X_hat"].astype(self.Z.dtype))

    @property
    def relative_noise(self) -> float:
        return tolerances.unit(self.Z)

    @property
    def is_full_rank(self) -> bool:
        return len(self.Z.T) == min(len(self.Z), len(self.components))

    def shape_traits(self) -> tuple[str, ...]:
        return traits_of_shape(len(self.Z), *self.components.shape)
