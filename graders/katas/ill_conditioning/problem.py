"""Sizes for the learner's generator, and tables for their two routes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graders.authoring import Case, Problem, Role, Table
from graders.authoring.numerics import crafted, domains, sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.problem import Seeded
from graders.katas._pca.problems import AboutCentredData

# The covariance route loses digits of the middle three, whatever it does about the last three.
ROUTE_TEST_SPECTRUM = np.array([1, 0.5, 3e-7, 2e-7, 1e-7, 1e-10, 1e-10, 1e-10])
BLURRED = slice(2, 5)


@dataclass(frozen=True, eq=False)
class MakeIllConditioned(Problem):
    n: int
    d: int
    cond: float
    rng: Seeded

    function = "make_ill_conditioned"
    results = ("X",)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        rows, d = table.X.shape
        if d < 2 or table.role is Role.HARD:
            return None
        exponent = int(rng.integers(11)) if table.traits else table.k
        return cls(max(rows, 2 * d + 2), d, 10.0**exponent, Seeded(int(rng.integers(100))))

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for seed in (0, 0, 1):
            yield Case(cls(14, 6, 100.0, Seeded(seed)), ("reseeded",))
        for d, cond in [(2, 10.0), (3, 100.0), (4, 1.0), (5, 250.0), (7, 1.5)]:
            yield Case(cls(2 * d + 2, d, cond, Seeded(0)))
        for n, d in [(6, 2), (18, 8), (200, 10)]:
            yield Case(cls(n, d, 1e10, Seeded(0)), ("near-singular",), Role.HARD)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        for size in (sizes.Size(137, 67, 1), sizes.VERY_LONG):
            yield Case(cls(size.n, size.d, 100.0, Seeded(0)), (size.trait,)).as_large()

    @cached_property
    def sigma(self) -> Array:
        sigma: Array = self.cond ** -np.linspace(0, 1, self.d)
        return sigma

    def solve(self) -> tuple[Any, ...]:
        return (crafted.planted(np.random.default_rng(0), self.n, self.d, self.sigma),)

    @property
    def tolerance(self) -> float:
        return tolerances.relative(self.n + self.d) * norm(self.sigma)


@dataclass(frozen=True, eq=False)
class TwoWays(AboutCentredData):
    X: Array

    function = "singular_values_two_ways"
    results = ("via_svd", "via_cov")
    domain = domains.EXTREME
    large_sizes = (sizes.LONG, sizes.Size(107, 103, 1), sizes.VERY_LONG)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        return cls(table.X) if table.X.shape[0] > table.X.shape[1] else None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for _ in range(5):
            X = crafted.planted(rng, 24, len(ROUTE_TEST_SPECTRUM), ROUTE_TEST_SPECTRUM)
            yield Case(cls(X), ("near-singular", "route_test"), Role.HARD)

    def solve(self) -> tuple[Any, ...]:
        return self.truth.sigma, self.truth.sigma
