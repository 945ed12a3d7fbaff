"""Matrices to compress, and the two measures of a compression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from graders.authoring import Call, Case, Problem, Role, Table
from graders.authoring.numerics import sizes
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import Spectrum
from graders.authoring.problem import Comparison
from graders.katas._pca import pictures
from graders.katas._pca.problems import BestApproximation


@dataclass(frozen=True, eq=False)
class LowRank(BestApproximation):
    X: Array
    k: int

    function = "low_rank"
    results = ("A",)

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        return pictures.of_rows(call, "A", "best approximation", self.X)

    def solve(self) -> tuple[Any, ...]:
        return (self.truth.approximation(self.k),)


@dataclass(frozen=True, eq=False)
class RelativeError(Problem):
    X: Array
    A: Array

    function = "relative_error"
    results = ("error",)
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if not table.X.any():
            return None
        if table.traits and table.role is not Role.DEEP:
            return cls(table.X, Spectrum(table.X).approximation(table.k))
        return cls(table.X, table.X + rng.integers(1, 4, table.X.shape))

    def solve(self) -> tuple[Any, ...]:
        return (norm(self.X - self.A) / norm(self.X),)


@dataclass(frozen=True, eq=False)
class StorageFraction(Problem):
    n: int
    d: int
    k: int

    function = "storage_fraction"
    results = ("fraction",)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self:
        n, d = table.X.shape
        return cls(n, d, table.k)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for size in [(1000, 1000, 10), (200, 50, 3), (100_000, 70_000, 17)]:
            yield Case(cls(*size), role=Role.PROBE)

    def solve(self) -> tuple[Any, ...]:
        return (self.k * (self.n + self.d + 1) / (self.n * self.d),)
