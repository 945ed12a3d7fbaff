"""The problems that several exercises build on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Call, Problem, Role, Table
from graders.authoring.numerics import domains, sizes, tolerances
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.truth import Centred, Spectrum, centred
from graders.authoring.problem import Comparison, traits_of_shape
from graders.katas._pca import pictures

WORST_CONDITION = 1e3
"""The worst condition number among the components that a later track asks for."""
MIN_SPREAD = 0.1


class AboutCentredData(Problem):
    """A problem whose truth is that of the centred table X."""

    X: Array

    @cached_property
    def truth(self) -> Centred:
        return centred(self.X)

    @property
    def relative_noise(self) -> float:
        return self.truth.tolerance / (norm(self.truth.matrix) or np.inf)

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.X.shape
        return traits_of_shape(n, d, getattr(self, "k", None))


class AboutStandardizedData(AboutCentredData):
    @staticmethod
    def with_real_spread(X: Array) -> Array | None:
        """Return the table with enough spread in each column, or None if scaling cannot do it."""
        spread = X.std(axis=0)
        if spread.min() * 500 <= spread.max() or np.any(abs(X.mean(axis=0)) > 10 * spread):
            return None
        return X if spread.min() >= MIN_SPREAD else X * (MIN_SPREAD / spread.min())

    @cached_property
    def scale(self) -> Array:
        scale: Array = np.sqrt(np.mean(self.truth.matrix**2, axis=0, keepdims=True))
        return np.where(scale > 0, scale, 1)

    @cached_property
    def Xs(self) -> Array:
        return self.truth.matrix / self.scale

    @cached_property
    def column_tolerance(self) -> Array:
        """Return the tolerance for each column of Xs.

        The error of the mean enters once directly, and once through the scale.
        """
        tolerance: Array = self.truth.mean_tolerance / self.scale * (1 + abs(self.Xs).max(axis=0))
        return tolerance


class BestApproximation(Problem):
    """A matrix, and the rank that its best approximation may have."""

    large_sizes = sizes.USUAL

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        if Spectrum(table.X).condition() > WORST_CONDITION:
            return None
        # Below full rank, so that there is something to leave out.
        hard = table.role is Role.HARD and min(table.X.shape) > 1
        return cls(table.X, table.k - hard)  # type: ignore[call-arg]

    @cached_property
    def truth(self) -> Spectrum:
        return Spectrum(next(iter(self.arguments.values())))

    @property
    def rank(self) -> int:
        return int([*self.arguments.values()][1])

    @cached_property
    def tolerance(self) -> float:
        """Return a tolerance that allows for the Gram matrix, which is a right method."""
        return tolerances.data(self.truth.matrix) * self.truth.condition(self.rank)

    def shape_traits(self) -> tuple[str, ...]:
        n, d = self.truth.matrix.shape
        return traits_of_shape(n, d, self.rank)


class Components(AboutCentredData):
    """Results of a PCA, of which a subclass may ask for only some."""

    k: int
    results = ("Z", "components", "explained", "mean")
    sign_free: ClassVar = {"Z": 0, "components": 0}

    def solve(self) -> tuple[Any, ...]:
        truth = self.truth
        components = truth.V[:, : self.k]
        answer = {
            "Z": truth.matrix @ components,
            "components": components,
            "explained": truth.variances[: self.k],
            "mean": truth.mean,
        }
        return tuple(answer[name] for name in self.results)

    def comparisons(self, call: Call[Self]) -> Iterator[Comparison]:
        return pictures.of_pca(call)

    @property
    def slack(self) -> float:
        """Return how much more than the covariance route's error a right method may make."""
        return 1


@dataclass(frozen=True, eq=False)
class PCA(Components):
    X: Array
    k: int

    domain = domains.EXTREME
    draws = 40

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        return cls(table.X, table.k)


def well_determined(spectrum: Spectrum, k: int) -> int:
    """Return how many of the first k components are large enough for a later track to ask for."""
    sigma = spectrum.sigma[:k]
    return int(np.count_nonzero(sigma * WORST_CONDITION > sigma[0]))
