"""Spectra whose shares of the variance are wanted."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np

from graders.authoring import Case, Problem, Role, Table
from graders.authoring.numerics import domains, tolerances
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.numerics.truth import centred

# With these the rounded shares add up to just under 1, in one order of summing or another.
SHORT_OF_ONE = [[2, 1, 1], [2, 1, 1, 0], [1] * 10, [1] * 7 + [0], [5, 4, 3, 2, 1, 0, 0], [3] * 6]
LONG_SPECTRUM = np.linspace(2, 1, 5003)
LONG_SPECTRUM_CODE = "np.linspace(2, 1, 5003)"


def spectrum_of(table: Table) -> Array | None:
    # A tiny table gives small integers, which are easier to work by hand.
    values = np.sort(np.abs(table.X).max(axis=0))[::-1] if table.is_tiny else centred(table.X).sigma
    return values.astype(np.float64) if values[0] else None


@dataclass(frozen=True, eq=False)
class Shares(Problem):
    singular_values: Array
    k: int

    function = "explained_variance_ratio"
    results = ("shares",)
    domain = domains.EXTREME

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if (values := spectrum_of(table)) is None or {"float32", "integer"} & {*table.traits}:
            return None
        return cls(values, table.k)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        yield Case(cls(np.array([3.0, 1.0]), 1))
        yield Case(cls(np.array([2.0, 1.0, 0.0]), 3), ("rank-deficient",))
        yield Case(cls(np.geomspace(50, 1, 60), 40), ("long",))

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        for size, k in [(1031, 1030), (10007, 3)]:
            code = f"np.linspace(2, 1, {size}), k={k}"
            yield Case(cls(np.linspace(2, 1, size), k), ("long",), code=code).as_large()

    def solve(self) -> tuple[Any, ...]:
        squares = self.singular_values**2
        return (squares[: self.k] / squares.sum(),)

    def shape_traits(self) -> tuple[str, ...]:
        return ("full-k",) if self.k == len(self.singular_values) else ()


@dataclass(frozen=True, eq=False)
class Needed(Problem):
    singular_values: Array
    target: float

    function = "components_needed"
    results = ("count",)
    domain = domains.EXTREME

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if not (shares := Shares.from_table(table, rng)):
            return None
        # A short decimal between two running shares, so that the count varies with k.
        running = np.cumsum([0, *shares.expected["shares"]])
        target = round(float(running[-2] + rng.uniform(0.3, 0.9) * (running[-1] - running[-2])), 2)
        return cls(shares.singular_values, min(max(target, 0.01), 0.99))

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        near = 5 * tolerances.COUNT_BAND
        for target in (0.25, 0.5, 0.75):
            yield Case(cls(np.ones(4), target), ("exact-hit",))
        yield Case(cls(np.array([1.0, 1, 1, 1, 0, 0]), 1.0), ("exact-hit", "target = 1"))
        for target in (0.5 - near, 0.5 + near, 1e-12):
            yield Case(cls(np.ones(4), target), ("near-miss",))
        for target in (1.0, 1 - near, 0.999):
            yield Case(cls(np.geomspace(1, 1e-12, 13), target), ("near-singular",), Role.HARD)
        yield Case(cls(np.geomspace(50, 1, 60), 0.99), ("long",))
        uneven = [[*sorted(rng.uniform(1, 9, size).round(1))[::-1], 0] for size in range(3, 15)]
        # From eight values on, np.sum adds in another order than np.cumsum, and rounds differently.
        long = [np.sort(rng.uniform(1, 9, size).round(1))[::-1] for size in range(8, 72, 2)]
        for values in [*SHORT_OF_ONE, *uneven, np.arange(10, 0, -1) / 10, *long]:
            yield Case(cls(np.array(values, float), 1.0), ("target = 1",))

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        code = "np.linspace(2, 1, 1031), target=0.99"
        yield Case(cls(np.linspace(2, 1, 1031), 0.99), ("long",), code=code).as_large()
        # Just over the first value's share: a quick search, whose end needs the whole total.
        target = float(f"{1.00005 * LONG_SPECTRUM[0] ** 2 / (LONG_SPECTRUM**2).sum():.6g}")
        code = f"{LONG_SPECTRUM_CODE}, target={target}"
        yield Case(cls(LONG_SPECTRUM, target), ("long",), code=code).as_large()

    def solve(self) -> tuple[Any, ...]:
        return (self.count_for(self.target),)

    @cached_property
    def _running(self) -> list[int]:
        """Return the running sums of squares exactly, as integers over a common power of two."""
        ratios = [value.as_integer_ratio() for value in self.singular_values.tolist()]
        common = max(bottom for _, bottom in ratios)
        return list(accumulate((top * (common // bottom)) ** 2 for top, bottom in ratios))

    def count_for(self, target: float) -> int:
        """Return the fewest components that reach the target, in exact arithmetic."""
        top, bottom = float(min(target, 1)).as_integer_ratio()
        return bisect_left(self._running, top * self._running[-1], key=bottom.__mul__) + 1

    @cached_property
    def band(self) -> range:
        """Return the counts that rounding can lead to."""
        least, most = (self.target + side * tolerances.COUNT_BAND for side in (-1, 1))
        return range(self.count_for(least), self.count_for(most) + 1)
