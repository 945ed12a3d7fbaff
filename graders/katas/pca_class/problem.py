"""The arguments of each script in scripts.py, and what a right class makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import crafted, domains, sizes, tables, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.katas._pca.new_rows import BY_HAND, is_constant, rows_for, rows_near
from graders.katas._pca.problems import AboutCentredData

VARIANCES, RATIOS = "explained_variance_", "explained_variance_ratio_"
ATTRIBUTES = ("mean_", "components_", VARIANCES, RATIOS, "n_components_")
SHARES = (0.05, 0.3, 0.5, 0.6, 0.75, 0.8, 0.9, 0.95, 0.99, 0.999, 0.999999)
NEAR_MISS = 1e-6
"""A share this far from a running total is not within rounding of it."""
SMALL_TABLES = ([[0.0], [2]], [[0.0, 1], [1, 0], [2, 2]], [[0.0, 0, 1], [1, 2, 3]])


@dataclass(frozen=True, eq=False)
class Fitted(AboutCentredData):
    """An object whose last fit was to X. Each script reads some of its results."""

    X: Array
    n_components: int | float

    results: ClassVar[tuple[str, ...]] = ATTRIBUTES
    sign_free: ClassVar = {"components_": 1, "Z": 0}
    domain: ClassVar[domains.Domain | None] = None

    @property
    def has_a_share(self) -> bool:
        return isinstance(self.n_components, float)

    @cached_property
    def shares(self) -> Array:
        shares: Array = self.truth.squares / self.truth.squares.sum()
        return shares

    @cached_property
    def share_tolerance(self) -> float:
        """Return the error allowed in a share, whose numerator and total may both be off."""
        size = norm(self.truth.matrix)
        return 2 * tolerances.squares(self.truth.tolerance, size) / size**2

    @cached_property
    def counts(self) -> range:
        """Return every k that is right. There are several only if a share is met exactly."""
        if not self.has_a_share:
            return range(int(self.n_components), int(self.n_components) + 1)
        band = max(self.share_tolerance, tolerances.COUNT_BAND)
        targets = [self.n_components - band, self.n_components + band]
        fewest, most = np.searchsorted(np.cumsum(self.shares)[:-1], targets) + 1
        return range(fewest, most + 1)

    @property
    def k(self) -> int:
        return self.counts[0]

    @property
    def transformed(self) -> Array:
        """Return the rows that the script gives to transform."""
        return self.X

    def rebuilt_by(self, components: Array) -> Array:
        """Return what the script's inverse_transform gives, with these components as rows."""
        rebuilt: Array = self.truth.matrix @ components.T @ components + self.truth.mean
        return rebuilt

    def solve(self) -> tuple[Any, ...]:
        truth, k = self.truth, self.k
        components = truth.V[:, :k].T
        attributes = truth.mean[0], components, truth.variances[:k], self.shares[:k], k
        answer = dict(zip(ATTRIBUTES, attributes, strict=True)) | {
            "Z": (self.transformed - truth.mean) @ components.T,
            "rebuilt": self.rebuilt_by(components),
            "the width of Z": k,
            "returns_self": True,
            "rows": self.X,
        }
        return tuple(answer[name] for name in self.results)


class Fitting(Fitted):
    function = "fitting"
    domain = domains.EXTREME
    draws = 30
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        return None if is_constant(table.X) else cls(table.X, table.k)


@dataclass(frozen=True, eq=False)
class NewRows(Fitted):
    new: Array
    scores: Array

    function = "new_rows"
    results = ("components_", "Z", "rebuilt")
    domain = domains.EXTREME
    draws = 10
    large_sizes = (sizes.LONG_AND_WIDE, sizes.VERY_WIDE)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        X, k = table.X, table.k
        if is_constant(X):
            return None
        size = 1.0 if table.is_tiny else float(np.ptp(X, axis=0).max())
        scores = size * rng.integers(1, 4, (1 if X.size <= BY_HAND else 2, k))
        if not table.is_tiny:
            scores *= rng.uniform(-1, 1, scores.shape)
        dtype = np.float32 if X.dtype == np.float32 else np.float64
        return cls(X, k, rows_for(table, rng), scores.astype(dtype))

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        X = _generic(rng, 11, 3)
        long, very_long = (
            Case(cls(X, 2, rows_near(X, size.n, rng), rng.normal(size=(size.n, 2))), ("long",))
            for size in (sizes.LONG, sizes.VERY_LONG)
        )
        yield from (long, very_long.as_large(), *super().large_cases(rng))

    @property
    def transformed(self) -> Array:
        return self.new

    def rebuilt_by(self, components: Array) -> Array:
        rebuilt: Array = self.scores @ components + self.truth.mean
        return rebuilt


class WithAShare(Fitted):
    """A share that is well clear of every running total, so that only one k is right."""

    function = "with_a_share"
    domain = domains.EXTREME
    draws = 10
    large_sizes = (sizes.LONG_AND_WIDE,)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if is_constant(table.X):
            return None
        # A probe keeps some components and drops others, so that either kind of miscount shows.
        shares = (0.75, 0.8, 0.85, 0.9) if table.role in (Role.PROBE, Role.DEEP) else SHARES
        choices = (cls(table.X, share) for share in rng.permutation(shares).tolist())
        return next((given for given in choices if len(given.counts) == 1), None)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        X = _generic(rng, 12, 5)
        totals = np.cumsum(Fitted(X, 1).shares)[:-1]
        for share in [*SHARES, *(totals - NEAR_MISS), *(totals + NEAR_MISS)]:
            yield Case(cls(X, round(float(share), 8)))


class ShareMetExactly(Fitted):
    """Either of two counts is right here, so the script returns nothing whose shape has k in it."""

    function = "share_met_exactly"
    results = ("n_components_", "the width of Z")

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for spreads, share in [([1, 1], 0.5), ([3, 1], 0.9), ([1, 1, 1, 1], 0.75)]:
            yield Case(cls(np.vstack([np.diag(spreads), -np.diag(spreads)]) * 1.0, share))


@dataclass(frozen=True, eq=False)
class WithLabels(Fitted):
    y: Array

    function = "with_labels"
    results = (*ATTRIBUTES, "returns_self")

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for X, n_components, role in _few_tables(rng):
            yield Case(cls(X, n_components, np.arange(len(X)) % 2), role=role)


class InOneCall(WithLabels):
    function = "in_one_call"
    results = (*ATTRIBUTES, "Z")
    domain = domains.EXTREME
    draws = 10
    large_sizes = (sizes.LONG, sizes.VERY_WIDE, sizes.VERY_LONG)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        return None if is_constant(table.X) else cls(table.X, table.k, np.arange(len(table.X)) % 2)


class WithLists(Fitted):
    function = "with_lists"
    results = ("components_", "explained_variance_", "Z", "rows")

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for X, n_components, role in _few_tables(rng):
            yield Case(cls(X, n_components), role=role)
        yield Case(cls(np.array([[0], [1]]), 1), ("integer",))
        yield Case(cls(rng.integers(0, 9, (7, 3)), 2), ("integer",))


class ListsInOneCall(WithLists):
    function = "lists_in_one_call"


@dataclass(frozen=True, eq=False)
class AfterTransform(Fitted):
    """The attributes are read after new rows have passed through, and must not have changed."""

    new: Array

    function = "after_transform"

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for X, n_components, role in _few_tables(rng):
            yield Case(cls(X, n_components, rows_for(Table(X, 1, role=Role.PROBE), rng)), role=role)


@dataclass(frozen=True, eq=False)
class AfterAnother(Fitted):
    """Another table is fitted too, and must leave no trace."""

    other: Array

    results = (*ATTRIBUTES, "rebuilt")

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        # At a share of 0.9, the line needs one component and the triangle needs two.
        (column, triangle, _), line = map(np.array, SMALL_TABLES), np.array([[0.0, 0], [4, 4]])
        pairs: list[tuple[Array, float, Array]]
        pairs = [(column, 1, 2 * column + 3), (triangle, 1, column), (triangle, 2, 3 * triangle)]
        pairs += [(triangle, 0.9, line), (line, 0.9, triangle)]
        yield from (Case(cls(*pair)) for pair in pairs)
        steep = tables.placed(rng, crafted.graded(rng, 12, 5, 1e3))
        for n, d in [(12, 5), (9, 5), (11, 6)]:
            flat, role = _generic(rng, n, d), Role.PROBE if d == 5 else Role.ORDINARY
            for pair in [(flat, 0.9, steep), (steep, 0.9, flat), (flat, 3, steep)]:
                yield Case(cls(*pair), role=role)
        yield Case(cls(steep, 2, rng.integers(0, 9, (12, 5))))
        yield Case(cls(steep, 2, _generic(rng, 12, 5).astype(np.float32)))


class SeveralObjects(AfterAnother):
    function = "several_objects"


class SecondFit(AfterAnother):
    function = "second_fit"


class SecondFitTransform(SecondFit):
    function = "second_fit_transform"
    results = (*ATTRIBUTES, "Z")


def _generic(rng: Generator, n: int, d: int) -> Array:
    return tables.placed(rng, tables.generic(rng, n, d))


def _few_tables(rng: Generator) -> Iterator[tuple[Array, int | float, Role]]:
    """Yield a few tables with their n_components, for a script that varies only the call."""
    for rows in SMALL_TABLES:
        yield np.array(rows), 1, Role.ORDINARY
    yield _generic(rng, 12, 5), 3, Role.PROBE
    yield _generic(rng, 9, 4), 2, Role.PROBE
    yield _generic(rng, 15, 6), 0.8, Role.ORDINARY
    yield _generic(rng, 5, 8), 3, Role.ORDINARY
