"""Tables to centre."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from graders.authoring import Call, Table
from graders.authoring.numerics import domains, sizes
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.problem import Comparison
from graders.katas._pca import pictures
from graders.katas._pca.problems import AboutCentredData


@dataclass(frozen=True, eq=False)
class Center(AboutCentredData):
    X: Array

    function = "center"
    results = ("Xc", "mean")
    domain = domains.EXTREME
    large_sizes = (sizes.LONG, sizes.LONG_AND_WIDE, sizes.Size(2, 10007, 1), sizes.VERY_LONG)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self:
        return cls(table.X)

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        yield from pictures.of_rows(call, "mean", "mean", self.X)
        yield from pictures.of_rows(call, "Xc", "centred table", self.X)

    def solve(self) -> tuple[Any, ...]:
        return self.truth.matrix, self.truth.mean
