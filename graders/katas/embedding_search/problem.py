"""Documents and queries, with repeats, ties and near ties among their distances."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import sizes, tables
from graders.authoring.numerics.measures import Array, Generator
from graders.katas._pca.new_rows import (
    BY_HAND,
    OnASubspace,
    k_at_a_gap,
    rounding_of,
    rows_for,
    rows_near,
)


@dataclass(frozen=True, eq=False)
class Nearest(OnASubspace):
    documents: Array
    queries: Array
    k: int
    count: int

    function = "nearest"
    results = ("indices",)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if (k := k_at_a_gap(table)) is None:
            return None
        X, n = table.X, len(table.X)
        if X.size <= BY_HAND:
            return cls(X, rows_for(table, rng)[: rng.integers(1, 3)], k, int(rng.integers(n)) + 1)
        if table.role is Role.PROBE:
            return cls(X, rows_for(table, rng), k, min(n - 1, 7))
        if table.role is Role.ORDINARY:
            return cls(X, rows_for(table, rng), k, int(rng.choice([1, n // 2, n - 1, n])))
        # A long list shows a partial sort. The last documents show code that drops them.
        return cls(X, np.vstack([rows_near(X, 3, rng), X[-4:]]), k, min(n - 1, 521))

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        grid = np.array([[x, y] for x in (0.0, 2, 4) for y in (0, 1)])
        yield Case(cls(grid, np.array([[1, 0.5], [2, 0]]), 1, 3), ("tied",))
        for n, d, k in [(30, 6, 3), (12, 4, 4), (6, 14, 2)]:
            X = tables.placed(rng, tables.generic(rng, n, d), 1, 0.5)
            twice = np.vstack([X, X])
            yield Case(cls(X, X.copy(), k, 3), ("self-matching",), Role.HARD)
            yield Case(cls(twice, X + 0.1, k, 5), ("repeated",), Role.HARD)
            # Rounding does not decide between these twins, unless it is that of float32.
            twins = twice + 1e-8 * rng.normal(size=twice.shape)
            yield Case(cls(twins, rows_near(X, 9, rng), k, 2 * n), ("nearly tied",), Role.HARD)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        X = tables.placed(rng, tables.generic(rng, 7, 3))
        yield Case(cls(X, rows_near(X, sizes.LONG.n, rng), 2, 3), ("long",))
        yield Case(cls(X, rows_near(X, sizes.VERY_LONG.n, rng), 1, 2), ("long",)).as_large()
        yield from super().large_cases(rng)

    def solve(self) -> tuple[Any, ...]:
        return (np.argsort(self.distances, axis=1, kind="stable")[:, : self.count],)

    @cached_property
    def distances(self) -> Array:
        """Return the (M, N) squared distances between the scores of queries and documents."""
        components = self.components
        return squared_distances(self.centred_rows @ components, self.truth.matrix @ components)

    @cached_property
    def tolerance(self) -> Array:
        """Return the error allowed in each squared distance, even if it is multiplied out."""
        lengths = np.add.outer(
            np.linalg.norm(self.centred_rows, axis=1), np.linalg.norm(self.truth.matrix, axis=1)
        )
        error = self.angle * lengths + rounding_of(self.queries, self.documents)[:, None]
        tolerance: Array = error * (2 * lengths + error)
        return tolerance


def squared_distances(queries: Array, documents: Array) -> Array:
    distances: Array = np.sum((queries[:, None] - documents) ** 2, axis=2)
    return distances
