"""A training table, and new rows that lie around another mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from graders.authoring import Case, Table
from graders.authoring.numerics import sizes, tables
from graders.authoring.numerics.measures import Array, Generator
from graders.katas._pca.new_rows import OnASubspace, k_at_a_gap, rows_for, rows_near


@dataclass(frozen=True, eq=False)
class ProjectNewRows(OnASubspace):
    train: Array
    new: Array
    k: int

    function = "project_new_rows"
    results = ("Z", "components")
    sign_free: ClassVar = {"Z": 0, "components": 0}

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        k = k_at_a_gap(table)
        return None if k is None else cls(table.X, rows_for(table, rng), k)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        train = tables.placed(rng, tables.generic(rng, 11, 3))
        yield Case(cls(train, rows_near(train, sizes.LONG.n, rng), 2), ("long",))
        yield from super().large_cases(rng)

    def solve(self) -> tuple[Any, ...]:
        return self.centred_rows @ self.components, self.components
