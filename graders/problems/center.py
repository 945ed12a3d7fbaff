"""Tables to centre."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.random import Generator

from graders.numerics import domains
from graders.numerics.measures import Array
from graders.numerics.tables import Table
from graders.problems.problem import AboutCentredData


@dataclass(frozen=True, eq=False)
class Center(AboutCentredData):
    X: Array

    function = "center"
    results = ("Xc", "mean")
    domain = domains.EXTREME

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self:
        return cls(table.X)

    def solve(self) -> tuple[Any, ...]:
        return self.truth.matrix, self.truth.mean


PROBLEMS = [Center]
