"""Tables to turn into kernels, and kernels to decompose."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Problem, Role, Table
from graders.authoring.numerics import sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.numerics.truth import Spectrum, centred
from graders.authoring.problem import traits_of_shape
from graders.katas._pca.problems import well_determined

MAX_ROWS = 24


def squared_distances(X: Array) -> Array:
    distances: Array = np.sum((X[:, None] - X) ** 2, axis=2)
    return distances


def doubly_centred(K: Array) -> Array:
    return centred(centred(K).matrix.T).matrix


@dataclass(frozen=True, eq=False)
class RBFKernel(Problem):
    X: Array
    gamma: float

    function = "rbf_kernel"
    results = ("K",)
    large_sizes = (sizes.LONG_AND_WIDE, sizes.VERY_WIDE, sizes.Size(263, 2, 2))

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if table.is_longer_than(MAX_ROWS) or not (typical := squared_distances(table.X).mean()):
            return None
        # A small gamma makes every entry nearly 1, and so the kernel nearly singular.
        width = 0.01 if table.role is Role.HARD else rng.uniform(0.5, 1.4)
        return cls(table.X, float(f"{width / typical:.1g}"))

    def solve(self) -> tuple[Any, ...]:
        return (np.exp(-self.gamma * squared_distances(self.X)),)

    @property
    def tolerance(self) -> float:
        """Return a tolerance that allows for expanding the square, which is a right method."""
        return tolerances.unit(self.X) * (1 + 4 * self.gamma * float((self.X**2).sum(axis=1).max()))

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.X.shape
        return traits_of_shape(n, d, None)


@dataclass(frozen=True, eq=False)
class KernelPCA(Problem):
    K: Array
    k: int

    function = "kernel_pca"
    results = ("Z", "eigenvalues")
    sign_free: ClassVar = {"Z": 0}
    large_sizes = (sizes.Size(107, 3, 37),)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if not (kernel := RBFKernel.from_table(table, rng)):
            return None
        # The linear kernel keeps a table's ties and rank, and small integers.
        is_linear = table.is_tiny or {"tied", "nearly tied", "rank-deficient"} & {*table.traits}
        K = table.X @ table.X.T if is_linear else kernel.expected["K"]
        return cls(K, well_determined(Spectrum(doubly_centred(K)), table.k))

    @cached_property
    def truth(self) -> Spectrum:
        """Return the centred kernel's spectrum, whose singular values are its eigenvalues."""
        return Spectrum(doubly_centred(self.K))

    @property
    def tolerance(self) -> float:
        return tolerances.data(self.K)

    def solve(self) -> tuple[Any, ...]:
        eigenvalues = self.truth.sigma[: self.k]
        return self.truth.U[:, : self.k] * np.sqrt(eigenvalues), eigenvalues
