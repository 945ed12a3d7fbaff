"""The truth about a table, computed from the array as stored."""

import weakref
from functools import cached_property

import numpy as np

from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, norm
from graders.common.light_dataclass import dataclass

NOISE = 1e-9
"""Outside the core track, a singular value below this share of the largest is a rounded zero."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A matrix and its thin SVD."""

    matrix: Array

    @cached_property
    def _factors(self) -> tuple[Array, Array, Array]:
        if not np.isfinite(self.matrix).all():
            raise ValueError("LAPACK may never return from a matrix that is not finite.")
        return np.linalg.svd(self.matrix, full_matrices=False)

    @property
    def U(self) -> Array:
        return self._factors[0]

    @property
    def sigma(self) -> Array:
        return self._factors[1]

    @cached_property
    def V(self) -> Array:
        return self._factors[2].T

    @cached_property
    def squares(self) -> Array:
        return self.sigma**2

    @cached_property
    def rank(self) -> int:
        return int(np.count_nonzero(self.sigma > NOISE * self.sigma[0]))

    def condition(self, k: int | None = None) -> float:
        """Return the condition number among the first k singular values that are not zero."""
        last = min(k or self.rank, self.rank)
        return float(self.sigma[0] / self.sigma[last - 1]) if last else 1.0

    def approximation(self, k: int) -> Array:
        best: Array = self.U[:, :k] * self.sigma[:k] @ self.V[:, :k].T
        return best

    def least_error(self, k: int) -> float:
        """Return the least error that a matrix of rank k can have, by the Eckart-Young theorem."""
        return norm(self.sigma[k:])


@dataclass(frozen=True, eq=False)
class Centred(Spectrum):
    """The centred table, with the tolerances that the table as given allows."""

    mean: Array
    unit: float
    tolerance: float
    mean_tolerance: Array

    @cached_property
    def variances(self) -> Array:
        return self.squares / (len(self.matrix) - 1)

    @cached_property
    def squares_tolerance(self) -> float:
        return tolerances.squares(self.tolerance, float(self.sigma[0]))


_known: dict[int, Centred] = {}
"""By the identity of a table that still exists. Many exercises are tried on the same tables."""


def centred(X: Array) -> Centred:
    if id(X) not in _known:
        _known[id(X)] = _centred(X)
        weakref.finalize(X, _known.pop, id(X)).atexit = False
    return _known[id(X)]


def _centred(X: Array) -> Centred:
    exact = X.astype(np.float64)
    # Taking a row away first is exact for a large offset, where taking the mean away is not.
    shifted = exact - exact[0]
    shift = np.add.reduce(shifted, keepdims=True) / len(X)
    unit = tolerances.unit(X)
    mean_tolerance = unit * np.abs(exact).max(axis=0)
    return Centred(shifted - shift, exact[0] + shift, unit, tolerances.data(X), mean_tolerance)
