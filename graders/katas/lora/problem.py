"""Updates to factor, and layers to apply them to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from graders.authoring import Case, Problem, Role, Table
from graders.authoring.numerics import sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.problem import traits_of_shape
from graders.katas._pca.problems import BestApproximation


@dataclass(frozen=True, eq=False)
class Factors(BestApproximation):
    delta: Array
    r: int

    function = "lora_factors"
    results = ("B", "A")

    def solve(self) -> tuple[Any, ...]:
        truth = self.truth
        return truth.U[:, : self.r] * truth.sigma[: self.r], truth.V[:, : self.r].T


@dataclass(frozen=True, eq=False)
class Forward(Problem):
    x: Array
    W: Array
    B: Array
    A: Array

    function = "lora_forward"
    results = ("y",)
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self:
        (m, n), r, small = table.X.shape, table.k, table.is_tiny
        batch = 1 if small else int(rng.integers(2, 5))
        x, B, A = (
            rng.integers(1, 4, shape).astype(float) if small else rng.normal(size=shape)
            for shape in [(batch, n), (m, r), (r, n)]
        )
        return cls(x, table.X, B, A)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        shapes = [(2, 400), (500, 400), (500, 2), (2, 400)]
        code = f"*map(np.ones, {shapes})"
        yield Case(cls(*(np.ones(shape) for shape in shapes)), role=Role.MEMORY, code=code)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        yield from super().large_cases(rng)
        shapes = [(sizes.VERY_LONG.n, 2), (3, 2), (3, 1), (1, 2)]
        yield Case(cls(*(rng.normal(size=shape) for shape in shapes)), ("long",)).as_large()

    def solve(self) -> tuple[Any, ...]:
        return (self.x @ self.W.T + self.x @ self.A.T @ self.B.T,)

    @property
    def tolerance(self) -> float:
        size = norm(self.x) * (norm(self.W) + norm(self.B) * norm(self.A))
        return tolerances.unit(self.W) * size

    def shape_traits(self) -> tuple[str, ...]:
        m, n = self.W.shape
        return traits_of_shape(m, n, None)
