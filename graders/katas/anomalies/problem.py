"""A training table, and new rows that lie far from its subspace, or very close to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import crafted, sizes, tables
from graders.authoring.numerics.measures import Array, Generator, signed_root
from graders.authoring.numerics.truth import centred
from graders.katas._pca.new_rows import OnASubspace, k_at_a_gap, rounding_of, rows_for, rows_near

CLOSE = "nearly fitting"
"""The trait of new rows whose scores are tiny, but are far more than rounding error."""


@dataclass(frozen=True, eq=False)
class AnomalyScores(OnASubspace):
    train: Array
    new: Array
    k: int

    function = "anomaly_scores"
    results = ("scores",)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if (k := k_at_a_gap(table)) is None:
            return None
        new = rows_for(table, rng)
        if table.role is Role.HARD:  # its own rows are the ones that nearly fit
            new = np.vstack([new, table.X[:5]])
        return cls(table.X, new, k)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        yield Case(cls(np.array([[0.0, 0], [2, 0]]), np.array([[0, 1e-10]]), 1), (CLOSE,))
        tilted = np.array([[3 - 4e-10, 4 + 3e-10]])
        yield Case(cls(np.array([[0.0, 0], [3, 4]]), tilted, 1), (CLOSE,))
        for n, d, k in [(12, 3, 1), (20, 6, 2), (7, 7, 2), (5, 9, 2), (60, 4, 2)]:
            train = tables.placed(rng, crafted.graded(rng, n, d, 3.0 ** min(n - 2, d - 1)), 1, 0.5)
            for scale, traits in [(1, ()), (1e-6, ("tiny-scale",)), (1e6, ("huge-scale",))]:
                new = _close_to_the_subspace(scale * train, k, rng)
                yield Case(cls(scale * train, new, k), (CLOSE, *traits), Role.HARD)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        train = tables.placed(rng, tables.generic(rng, 11, 3))
        yield Case(cls(train, rows_near(train, sizes.LONG.n, rng), 2), ("long",))
        yield Case(cls(train, rows_near(train, sizes.VERY_LONG.n, rng), 1), ("long",)).as_large()
        yield from super().large_cases(rng)

    def solve(self) -> tuple[Any, ...]:
        return (np.sum(residuals(self.centred_rows, self.components) ** 2, axis=1),)

    @cached_property
    def lengths(self) -> Array:
        """Return each new row's distance from the mean."""
        lengths: Array = np.linalg.norm(self.centred_rows, axis=1)
        return lengths

    @cached_property
    def tolerance(self) -> Array:
        """Return the error allowed in each distance, which is the root of a score."""
        return self.angle * self.lengths + rounding_of(self.new, self.train)

    def distance_errors(self, scores: Array) -> Array:
        """Return the error in the root of each score, as a share of its tolerance."""
        errors: Array = np.abs(signed_root(scores) - np.sqrt(self.expected["scores"]))
        return errors / self.tolerance

    @property
    def squares_tolerance(self) -> Array:
        """Return the error allowed in each score by a method that subtracts squared lengths."""
        tolerance: Array = self.tolerance * (2 * self.lengths + self.tolerance)
        return tolerance


def residuals(rows: Array, components: Array) -> Array:
    """Return the part of each centred row that the components leave out."""
    left_out: Array = rows - rows @ components @ components.T
    return left_out


def _close_to_the_subspace(train: Array, k: int, rng: Generator) -> Array:
    """Draw rows whose distance from the subspace is 1e-4 to 1e-10 of that from the mean."""
    truth, shares = centred(train), np.geomspace(1e-4, 1e-10, 7)[:, None]
    components = truth.V[:, :k]
    along = rng.normal(size=(len(shares), k)) @ components.T
    across = residuals(rng.normal(size=along.shape), components)
    along, across = (part / np.linalg.norm(part, axis=1, keepdims=True) for part in (along, across))
    rows: Array = truth.mean + np.sqrt(truth.variances[0]) * (along + shares * across)
    return rows
