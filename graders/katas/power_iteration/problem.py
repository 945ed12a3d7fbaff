"""Positive semidefinite matrices, and vectors to start from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Case, Problem, Table
from graders.authoring.numerics import crafted, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import centred

MAX_STEPS = 20
MAX_GROWTH = 30


def iterate(A: Array, v: Array, steps: int) -> Array:
    for _ in range(steps):
        v = A @ v
        v = v / norm(v)
    return v / norm(v)


@dataclass(frozen=True, eq=False)
class PowerIteration(Problem):
    A: Array
    v0: Array
    n_iter: int

    function = "power_iteration"
    results = ("value", "v")
    sign_free: ClassVar = {"v": 0}

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        X, steps = table.X, table.k
        v0: Array
        if table.is_tiny:
            A, v0 = X.T @ X, np.arange(2.0, X.shape[1] + 2)
        else:
            Xc = centred(X).matrix
            A, v0 = Xc.T @ Xc / len(X), 3 * rng.standard_normal(X.shape[1:])
            steps = int(rng.integers(1, MAX_STEPS + 1)) if table.traits else steps
        given = cls(np.asfortranarray(A) if np.isfortran(X) else A, v0, steps)
        return given if given.growth <= MAX_GROWTH else None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        # Fast convergence exposes stopping early; slow convergence, a miscounted step.
        for ratio in (0.1, 0.3, 0.5, 0.9):
            axes = crafted.orthonormal(rng, 4, 4)
            A = axes * ratio ** np.arange(4) @ axes.T
            yield Case(cls((A + A.T) / 2, axes.sum(axis=1), MAX_STEPS), ("many-step",))

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        for d in (131, 521):
            rows = rng.normal(size=(5, d))
            yield Case(cls(rows.T @ rows / 5, rows.sum(axis=0), 3), ("large",)).as_large()

    @cached_property
    def largest(self) -> float:
        """Return the largest eigenvalue or, where that would be slow to find, a bound on it."""
        return float(np.linalg.norm(self.A, 2 if len(self.A) <= 100 else "fro"))

    @cached_property
    def growth(self) -> float:
        """Return how much the steps magnify an error in v0.

        It is large if v0 nearly misses the top.
        """
        steps = np.linalg.matrix_power(self.A / (self.largest or 1), self.n_iter)
        length = norm(steps @ self.v0)
        return norm(self.v0) / length if length else np.inf

    @property
    def tolerance(self) -> float:
        return tolerances.relative(2 * len(self.A)) * (self.n_iter + 1)

    def solve(self) -> tuple[Any, ...]:
        v = iterate(self.A, self.v0, self.n_iter)
        return v @ self.A @ v, v
