"""A table that a function is tried on, and the ways in which one is built."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np

from graders.authoring.numerics import crafted
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.common.light_dataclass import dataclass

CHOICES = 2520
"""A multiple of the number of spectra, of forms and of values of k, so that all are as likely."""
SIGNS = np.array([-1, 1, 1])


class Role(Enum):
    PROBE = auto()
    """Generic and well scaled, so that different mistakes give different numbers."""
    ORDINARY = auto()
    HARD = auto()
    """Near-singular, or far from the origin."""
    MEMORY = auto()
    STRETCH = auto()
    """Asked in spare time, so that a timeout costs nothing: a stretch goal's, or a large one."""
    DEEP = auto()
    """A table that may be of any size, such as one that --deep draws."""


@dataclass(frozen=True, eq=False, numerous=True)
class Table:
    X: Array
    k: int
    traits: tuple[str, ...] = ()
    """What is special about its values, in words for the learner: "tied", "integer"."""
    role: Role = Role.ORDINARY

    @property
    def is_tiny(self) -> bool:
        """Return whether it can be worked by hand, as whatever is made from it then should be."""
        return self.X.size <= 12 and not self.traits

    def is_longer_than(self, rows: int) -> bool:
        """Return whether a problem whose cost grows quickly with N should leave it out."""
        return len(self.X) > rows and self.role is not Role.DEEP


class Recipe(NamedTuple):
    """How to build a table. The last three numbers wrap around whatever they index."""

    n: int
    d: int
    k: int
    spectrum: int
    form: int

    @classmethod
    def small(cls, rng: Generator) -> Self:
        return cls(*rng.integers([2, 1, 0, 0, 0], [25, 11, CHOICES, CHOICES, CHOICES]).tolist())


def generic(rng: Generator, n: int, d: int) -> Array:
    """Return a centred table with well separated singular values, within a factor of 8."""
    count = min(n - 1, d)
    sigma = max(0.75, 8 ** (-1 / count)) ** (np.arange(count) + rng.uniform(0, 0.4, count))
    return crafted.planted(rng, n, d, sigma)


def rank_deficient(rng: Generator, n: int, d: int) -> Array:
    return crafted.planted(rng, n, d, rng.uniform(0.3, 1, max(1, min(n - 1, d) // 3)))


def tied(rng: Generator, n: int, d: int) -> Array:
    count = min(n - 1, d)
    return crafted.planted(rng, n, d, np.where(np.arange(count) <= count // 2, 1.0, 0.5))


def nearly_tied(rng: Generator, n: int, d: int) -> Array:
    steps = 10 ** rng.uniform(-14, -6, min(n - 1, d))
    return crafted.planted(rng, n, d, 1 - np.cumsum(steps))


def with_constant_column(rng: Generator, n: int, d: int) -> Array:
    X = generic(rng, n, d)
    X[:, rng.integers(d)] = 0
    return X


def with_repeats(rng: Generator, n: int, d: int) -> Array:
    X = generic(rng, n, d)
    X[:, -1] = X[:, 0]
    X[-1] = X[(n - 1) // 2] if n > 2 else X[-1]
    return X


def graded(condition: float) -> Callable[[Generator, int, int], Array]:
    return lambda rng, n, d: crafted.graded(rng, n, d, condition)


def placed(rng: Generator, Xc: Array, spread: float = 3, offset: float = 2) -> Array:
    """Return the table at this typical spread, each column moved by up to `offset` spreads."""
    size = norm(Xc) / np.sqrt(Xc.size)
    shifts = rng.uniform(0.3, 1, Xc.shape[1]) * SIGNS[rng.integers(3, size=Xc.shape[1])]
    table: Array = (Xc / (size or 1) + offset * shifts) * spread
    return table


def strided(X: Array) -> Array:
    """Return the same values, as a view that is contiguous in neither order."""
    return np.repeat(X, 2, axis=1)[:, ::2]
