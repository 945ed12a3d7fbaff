"""Matrices to compress, and the two measures of a compression."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from numpy.random import Generator

from graders.numerics import tolerances
from graders.numerics.measures import Array, norm
from graders.numerics.tables import Role, Table
from graders.numerics.truth import Spectrum
from graders.problems.pca import WORST_CONDITION
from graders.problems.problem import Case, Problem, traits_of_shape


class BestCopy(Problem):
    """A matrix, and the rank that its closest copy may have."""

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self | None:
        if Spectrum(table.X).condition() > WORST_CONDITION:
            return None
        # Below full rank, so that there is something to leave out.
        hard = table.role is Role.HARD and min(table.X.shape) > 1
        return cls(table.X, table.k - hard)  # type: ignore[call-arg]

    @cached_property
    def truth(self) -> Spectrum:
        return Spectrum(next(iter(self.arguments.values())))

    @property
    def rank(self) -> int:
        return int([*self.arguments.values()][1])

    @cached_property
    def tolerance(self) -> float:
        """Going through the Gram matrix is a right method, and loses this factor."""
        return tolerances.data(self.truth.matrix) * self.truth.condition(self.rank)

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.truth.matrix.shape
        return traits_of_shape(n, d, self.rank)


@dataclass(frozen=True, eq=False)
class LowRank(BestCopy):
    X: Array
    k: int

    function = "low_rank"
    results = ("A",)

    def solve(self) -> tuple[Any, ...]:
        return (self.truth.best_copy(self.k),)


@dataclass(frozen=True, eq=False)
class RelativeError(Problem):
    X: Array
    A: Array

    function = "relative_error"
    results = ("error",)

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self | None:
        if not table.X.any():
            return None
        if table.traits:
            return cls(table.X, Spectrum(table.X).best_copy(table.k))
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
    def pose(cls, table: Table, rng: Generator) -> Self:
        n, d = table.X.shape
        return cls(n, d, table.k)

    @classmethod
    def witnesses(cls, rng: Generator) -> Iterator[Case]:
        for sizes in [(1000, 1000, 10), (200, 50, 3), (100_000, 70_000, 17)]:
            yield Case(cls(*sizes), role=Role.PROBE)

    def solve(self) -> tuple[Any, ...]:
        return (self.k * (self.n + self.d + 1) / (self.n * self.d),)


PROBLEMS = [LowRank, RelativeError, StorageFraction]
