"""One set of arguments for a graded function, and what is true of them."""

import dataclasses
import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from graders.authoring.numerics import domains, sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator, align_signs
from graders.authoring.numerics.tables import Recipe, Role, Table
from graders.authoring.script import Script
from graders.common.light_dataclass import dataclass
from graders.runners.protocol import Request, packed
from graders.runners.worker.calling import Keyword

if TYPE_CHECKING:
    from graders.authoring.sensitivity import Sensitivity


@dataclasses.dataclass(frozen=True, eq=False)  # the standard kind, which subclasses use
class Problem:
    """One input of a graded function. A subclass's fields are its arguments, in order."""

    function: ClassVar[str]
    results: ClassVar[tuple[str, ...]]
    returns_dict: ClassVar[bool] = False
    """Whether the results come in a dict, with their names as its keys."""
    keywords: ClassVar[tuple[str, ...]] = ()
    """The arguments that are passed by name."""
    sign_free: ClassVar[dict[str, int]] = {}
    """The results whose vectors may flip, and the axis that each vector runs along."""
    sign_groups: ClassVar[list[list[str]]] = []
    """Results whose vectors flip only together."""
    script: ClassVar[Script | None] = None
    """What is called in place of a learner's function, if the exercise is a class."""
    caveat: ClassVar[str] = ""
    """A sentence that is added to the explanation when its values are wrong."""
    has_further_checks: ClassVar[bool] = False
    """Whether marking runs checks that this copy of the exercise lacks."""
    domain: ClassVar[domains.Domain | None] = domains.MODERATE
    """The tables from which its inputs are made."""
    draws: ClassVar[int] = 15
    """How many fresh tables each grading adds to the domain's fixed ones."""
    large_sizes: ClassVar[tuple[sizes.Size, ...]] = ()
    """The sizes of the large tables that it gets too."""

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        """Return arguments made from a table, or None if the stub's promises rule the table out."""
        return None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator["Case"]:
        """Yield the fixed cases that no table of the domain leads to."""
        yield from ()

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator["Case"]:
        """Yield the fixed cases that show a fault which needs many rows or columns."""
        for size in cls.large_sizes:
            table = cls.domain and domains.large_table(cls.domain, size)
            if table and (given := cls.from_table(table, rng)):
                case = Case(given, table.traits, table=table)
                yield case if size == sizes.LONG else case.as_large()

    @classmethod
    def drawn_cases(cls, rng: Generator) -> Iterator["Case"]:
        """Yield the cases that change with the seed."""
        for _ in range(cls.draws):
            if cls.domain and (
                case := Case.from_table(cls, cls.domain.drawn(Recipe.small(rng), rng), rng)
            ):
                yield case

    @classmethod
    def deep_case(cls, recipe: Recipe, rng: Generator) -> "Case | None":
        table = cls.domain and replace(cls.domain.drawn(recipe, rng), role=Role.DEEP)
        return Case.from_table(cls, table, rng) if table else None

    def solve(self) -> tuple[Any, ...]:
        """Return one right answer. It gives the shapes, and what a failure shows as expected."""
        raise NotImplementedError

    @property
    def relative_noise(self) -> float:
        """Return the relative error that a diagnosis puts down to rounding."""
        return tolerances.relative(0)

    def shape_traits(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def expected(self) -> dict[str, Array]:
        with redirect_stdout(io.StringIO()):  # an author's print must not spoil a report
            return dict(zip(self.results, map(np.asarray, self.solve()), strict=True))

    @cached_property
    def tolerances(self) -> dict[str, float]:
        """Return each result's tolerance, from how far rounding the arguments moves it."""
        return {name: self._sensitivity.overall(name) for name in self.results}

    @cached_property
    def entry_tolerances(self) -> dict[str, float | Array]:
        """Return tolerances under which an entry that rounding decides loosens no other."""
        return {
            name: self._sensitivity.by_entry(name, is_whole=self._is_whole(name))
            for name in self.results
        }

    def _is_whole(self, name: str) -> bool:
        """Return whether the result holds integers or booleans."""
        return self.expected[name].dtype.kind in "biu"

    @cached_property
    def _sensitivity(self) -> "Sensitivity":
        from graders.authoring.sensitivity import Sensitivity

        def solve(arguments: dict[str, Any]) -> dict[str, Array]:
            results = self.with_arguments(**arguments).expected
            signs = self.sign_free.items()
            return results | {
                name: align_signs(results[name], self.expected[name], axis) for name, axis in signs
            }

        return Sensitivity(self.arguments, self.expected, solve)

    def with_arguments(self, /, **changes: Any) -> Self:
        return replace(self, **changes)

    def simpler(self, others: list["Problem"]) -> Iterator[Self]:
        """Yield smaller inputs that are as valid as this one and the others, if no table does."""
        yield from ()

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


class Comparison(NamedTuple):
    """Something to draw in two dimensions. A problem's optional `comparisons(call)` yields them."""

    label: str
    shape: str
    data: Array | None
    true: Array
    yours: Array


def traits_of_shape(n: int, d: int, k: int | None) -> tuple[str, ...]:
    traits = {
        "one-column": d == 1,
        "two-row": n == 2,
        "very tall": n > 10 * d > 10,
        "tall": n > d,
        "square": n == d,
        "wide": n < d,
        "k = 1": k == 1,
        "k = D": k == d,
    }
    return tuple(trait for trait, holds in traits.items() if holds)


@dataclass(frozen=True)
class Seeded:
    """An argument that arrives as a Generator with this seed."""

    seed: int

    def __reduce__(self) -> tuple[Any, ...]:
        return np.random.default_rng, (self.seed,)


@dataclass(frozen=True, eq=False, numerous=True)
class Case:
    given: Problem
    traits: tuple[str, ...] = ()
    role: Role = Role.ORDINARY
    code: str | None = None
    """For large arguments, a short expression that builds them."""
    table: Table | None = None
    """What the arguments were made from, if they were."""
    is_large: bool = False
    """Whether right code may run out of time or memory on it, which is then no failure."""

    def as_large(self) -> Self:
        """Return the case as one that is asked in spare time, and judged if it is answered."""
        return replace(self, role=Role.STRETCH, is_large=True)

    @classmethod
    def from_table(cls, problem: type[Problem], table: Table, rng: Generator) -> Self | None:
        given = problem.from_table(table, rng)
        return cls(given, table.traits, table.role, table=table) if given else None

    @cached_property
    def request(self) -> Request:
        """Return the request for the worker. It is kept, so that a batch packs it only once."""
        given = self.given
        arguments = packed(
            Keyword(name, value) if name in given.keywords else value
            for name, value in given.arguments.items()
        )
        results = given.results if given.returns_dict else len(given.results)
        return Request(given.function, arguments, results, self.role is Role.MEMORY)
