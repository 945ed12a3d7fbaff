"""One set of arguments for a graded function, and what is true of them."""

import io
import operator
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from graders.numerics import domains, tolerances
from graders.numerics.measures import Array, norm
from graders.numerics.tables import Role, Table
from graders.numerics.truth import Centred, centred
from graders.submission.runner import Request


@dataclass(frozen=True, eq=False)
class Problem:
    """A subclass's fields are the function's arguments, in order."""

    function: ClassVar[str]
    results: ClassVar[tuple[str, ...]]
    sign_free: ClassVar[dict[str, int]] = {}
    """The results whose vectors may flip, and the axis that each vector runs along."""
    domain: ClassVar[domains.Domain] = domains.MODERATE
    draws: ClassVar[int] = 15
    """How many fresh tables each grading adds to the domain's witnesses."""

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self | None:
        """Arguments made from a table, or None if the stub's promises rule the table out."""
        raise NotImplementedError

    @classmethod
    def witnesses(cls, rng: Generator) -> Iterator["Case"]:
        """Fixed cases that no table of the domain leads to."""
        yield from ()

    def solve(self) -> tuple[Any, ...]:
        """One right answer. It gives the shapes, and what a failure shows as expected."""
        raise NotImplementedError

    @property
    def noise(self) -> float:
        """The relative error that rounding accounts for, as far as diagnosis is concerned."""
        return tolerances.relative(0)

    def shape_traits(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def expected(self) -> dict[str, Array]:
        return dict(zip(self.results, map(np.asarray, self.solve()), strict=True))

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


class AboutCentredData(Problem):
    """A problem whose truth is that of the centred table X."""

    X: Array

    @cached_property
    def truth(self) -> Centred:
        return centred(self.X)

    @property
    def noise(self) -> float:
        return self.truth.tolerance / (norm(self.truth.matrix) or np.inf)

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.X.shape
        return traits_of_shape(n, d, getattr(self, "k", None))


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


@dataclass(frozen=True, eq=False)
class Case:
    given: Problem
    traits: tuple[str, ...] = ()
    role: Role = Role.ORDINARY
    code: str | None = None
    """For large arguments, a short expression that builds them."""

    @classmethod
    def posed(cls, problem: type[Problem], table: Table, rng: Generator) -> Self | None:
        given = problem.pose(table, rng)
        return cls(given, table.traits, table.role) if given else None

    @cached_property
    def request(self) -> Request:
        pickled = io.BytesIO()
        _KeepingStrides(pickled, protocol=4).dump(tuple(self.given.arguments.values()))
        trace = self.role is Role.MEMORY
        return Request(self.given.function, pickled.getvalue(), len(self.given.results), trace)


def is_strided(array: Array) -> bool:
    return array.ndim == 2 and not array.flags.forc


class _KeepingStrides(pickle.Pickler):
    """Pickle keeps C and Fortran order by itself, but would pack a strided view."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and is_strided(value):
            return operator.getitem, (np.repeat(value, 2, axis=1), np.s_[:, ::2])
        return NotImplemented
