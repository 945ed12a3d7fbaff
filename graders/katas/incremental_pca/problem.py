"""Tables cut into uneven batches, and two long streams on which memory is measured."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import sizes, tables
from graders.authoring.numerics.measures import Array, Generator
from graders.katas._pca.problems import Components
from graders.runners.protocol import Stream

STREAM_LENGTHS = (300, 1200)


@dataclass(frozen=True, eq=False)
class IncrementalPCA(Components):
    batches: Stream
    k: int

    function = "incremental_pca"
    results = ("components", "explained", "mean")  # type: ignore[assignment]
    large_sizes = sizes.FOR_COVARIANCE

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self:
        n = len(table.X)
        if table.role is Role.PROBE:  # no one-row batch, on which some mistakes would only crash
            cuts = [2, 5] if n > 8 else [2]
        else:
            cuts = sorted({1, *rng.integers(1, n, 3).tolist()} if n % 2 == 0 else {n - 1, n // 2})
        return cls(Stream(batch.copy(order="K") for batch in np.split(table.X, cuts)), table.k)

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        yield Case(cls(Stream([tables.placed(rng, tables.generic(rng, 9, 4))]), 3), ("one-batch",))
        far = 1e8 + np.array([[0.0], [1], [3]])
        yield Case(cls(Stream([far[:2], far[2:]]), 1), ("large-offset",), Role.HARD)
        for spread in (0.2, 1, 50):
            X = tables.placed(rng, tables.generic(rng, 24, 5), spread, 1e8)
            yield Case(cls(Stream(np.split(X, [2, 9, 11])), 4), ("large-offset",), Role.HARD)
        for count in STREAM_LENGTHS:
            batches = Stream(np.random.default_rng(0).normal(size=(count, 2, 4)))
            code = f"iter(np.random.default_rng(0).normal(size=({count}, 2, 4))), k=2"
            yield Case(cls(batches, 2), ("long",), Role.MEMORY, code)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        batches = Stream(np.random.default_rng(0).normal(size=(257, 2, 3)))
        code = "iter(np.random.default_rng(0).normal(size=(257, 2, 3))), k=2"
        yield Case(cls(batches, 2), ("long",), code=code)
        yield from super().large_cases(rng)

    @cached_property
    def X(self) -> Array:  # type: ignore[override]
        return np.vstack(self.batches)

    def shape_traits(self) -> tuple[str, ...]:
        one_row = any(len(batch) == 1 for batch in self.batches)
        return (*["one-row-batch"] * one_row, *super().shape_traits())
