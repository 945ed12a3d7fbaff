"""Rows that a PCA was not fitted to, and the problems that project them onto its subspace."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import domains, sizes, tables, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import centred
from graders.katas._pca.problems import WORST_CONDITION, AboutCentredData

BY_HAND = 12
"""A table with at most this many entries gets companions that can be worked by hand."""
NEXT_VARIANCE = 0.9
"""The variance after the k-th is at most this share of it, as the stubs promise."""


def is_constant(X: Array) -> bool:
    return bool((X[0] == X).all())


def rows_for(table: Table, rng: Generator) -> Array:
    """Draw rows that are stored like the table and lie near it, but around another mean."""
    X, (n, d) = table.X, table.X.shape
    if X.size <= BY_HAND:
        step = 10 ** np.floor(np.log10(float(np.ptp(X, axis=0).max())))
        return stored_like(X, X[0] + step * rng.integers(0, 5, (2, d)))
    # Some mistakes run only where M equals another size, and others crash on a single row.
    count = 13 if table.role is Role.PROBE else int(rng.choice([1, 3, 13, min(n, 30), min(d, 30)]))
    return rows_near(X, count, rng)


def rows_near(X: Array, count: int, rng: Generator) -> Array:
    """Draw so many rows with the spread of X, around a point that is one spread from its mean."""
    truth, d = centred(X), X.shape[1]
    spread = norm(truth.matrix) / np.sqrt(X.size)
    return stored_like(X, truth.mean + spread * (rng.normal(size=(count, d)) + rng.normal(size=d)))


def stored_like(X: Array, rows: Array) -> Array:
    """Return the rows with the dtype and memory order of X."""
    rows = rows.astype(X.dtype, order="F" if np.isfortran(X) else "C")
    return rows if X.flags.forc else tables.strided(rows)


def rounding_of(rows: Array, X: Array) -> Array:
    """Return, for each row, how far rounding may move it when the mean of X is subtracted."""
    largest = norm(np.abs(X).max(axis=0).astype(float))
    error: Array = tolerances.unit(X) * (np.linalg.norm(rows.astype(float), axis=1) + largest)
    return error


def k_at_a_gap(table: Table) -> int | None:
    """Return the k nearest to the table's own for which the top k components are well defined."""
    truth, (n, d) = centred(table.X), table.X.shape
    squares = np.append(truth.squares, 0)
    usable = [
        k
        for k in range(1, min(n - 1, d) + 1)
        if squares[k - 1] * WORST_CONDITION**2 > squares[0]
        and squares[k] < NEXT_VARIANCE * squares[k - 1]
        and squares[k - 1] - squares[k] > truth.squares_tolerance
    ]
    # At k = D nothing is left out, which hides most mistakes.
    wanted = table.k if table.role is Role.ORDINARY else min(table.k, d - 1)
    return min(usable, key=lambda k: abs(k - wanted), default=None)


class OnASubspace(AboutCentredData):
    """A problem whose arguments are a table, further rows, and a k that has a gap after it."""

    k: int

    domain = domains.EXTREME
    draws = 30
    large_sizes = sizes.USUAL

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        yield from super().large_cases(rng)
        # The usual very long table lies on a line, so any part of it has the same subspace.
        X = tables.placed(rng, tables.generic(rng, sizes.VERY_LONG.n, 3))
        if case := Case.from_table(cls, Table(X, 2, ("long",), Role.DEEP), rng):
            yield case.as_large()

    @property
    def X(self) -> Array:  # type: ignore[override]
        table: Array = next(iter(self.arguments.values()))
        return table

    @property
    def rows(self) -> Array:
        rows: Array = [*self.arguments.values()][1]
        return rows

    @property
    def components(self) -> Array:
        return self.truth.V[:, : self.k]

    @cached_property
    def centred_rows(self) -> Array:
        """Return the further rows minus the table's mean, without the rounding of that mean."""
        centred_rows: Array = self.rows.astype(float) - self.X[0] + self.truth.matrix[0]
        return centred_rows

    @cached_property
    def angle(self) -> float:
        """Return how far the covariance route may tilt the subspace, by Davis and Kahan."""
        squares = np.append(self.truth.squares, 0)
        return float(self.truth.squares_tolerance / (squares[self.k - 1] - squares[self.k]))
