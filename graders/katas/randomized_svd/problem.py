"""Well-conditioned matrices, each with a sketch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Case, Problem, Role, Table
from graders.authoring.numerics import crafted, sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import Spectrum
from graders.authoring.problem import traits_of_shape

WORST_CONDITION = 10
WORST_SKETCH = 1e6


def projected(X: Array, omega: Array, n_iter: int) -> Spectrum:
    """Return the spectrum of Q Q^T X.

    Orthonormalizing at every step keeps the truth more accurate than an answer.
    """
    Q = np.linalg.qr(X @ omega)[0]
    for _ in range(n_iter):
        Q = np.linalg.qr(X @ np.linalg.qr(X.T @ Q)[0])[0]
    return Spectrum(Q @ (Q.T @ X))


@dataclass(frozen=True, eq=False)
class RandomizedSVD(Problem):
    X: Array
    k: int
    omega: Array
    n_iter: int

    function = "randomized_svd"
    results = ("U", "s", "Vt")
    sign_free: ClassVar = {"U": 0, "Vt": 1}
    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        X, whole = table.X, Spectrum(table.X)
        floor = whole.sigma[0] / (WORST_CONDITION - 0.01)
        if not floor:
            return None
        if whole.sigma[-1] < floor:
            X = whole.U * np.maximum(whole.sigma, floor) @ whole.V.T
        most = min(X.shape)
        if table.role is Role.PROBE:  # room for each mistake about k, l and n_iter to show
            k, width, n_iter = 2, 3, 1 + len(X) % 2
        else:
            k, width, n_iter = table.k, int(rng.integers(table.k, most + 1)), int(rng.integers(3))
        shape = X.shape[1], width
        omega = rng.integers(0, 3, shape).astype(float) if table.is_tiny else rng.normal(size=shape)
        given = cls(X, k, omega, n_iter)
        return given if given.sketch_condition <= WORST_SKETCH else None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for n_iter in range(3):
            yield Case(cls(np.diag([2.0, 1.0]), 1, np.ones((2, 1)), n_iter))
            yield Case(cls(np.diag([3.0, 2, 1]), 1, np.array([[1.0, 0], [1, 1], [0, 1]]), n_iter))
            X = crafted.orthonormal(rng, 9, 6) * [2, 2, 2, 1, 1, 1] @ crafted.orthonormal(rng, 6, 6)
            yield Case(cls(X, 2, rng.normal(size=(6, 5)), n_iter), ("tied",), Role.HARD)

    @cached_property
    def truth(self) -> Spectrum:
        return projected(self.X, self.omega, self.n_iter)

    @cached_property
    def sketch_condition(self) -> float:
        """Return the factor by which the literal formula finds Q less accurately."""
        X = self.X / np.linalg.norm(self.X, 2)
        sketch = X @ self.omega
        for _ in range(self.n_iter):
            sketch = X @ (X.T @ sketch)
        smallest = float(np.linalg.norm(sketch, -2))
        return norm(self.omega) / smallest if smallest else np.inf

    @property
    def tolerance(self) -> float:
        return tolerances.data(self.X) * self.sketch_condition

    def solve(self) -> tuple[Any, ...]:
        truth, k = self.truth, self.k
        return truth.U[:, :k], truth.sigma[:k], truth.V[:, :k].T

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.X.shape
        return (*traits_of_shape(n, d, None), f"n_iter = {self.n_iter}")
