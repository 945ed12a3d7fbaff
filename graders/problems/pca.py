"""What the exercises that return principal components have in common."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from graders.numerics import domains
from graders.numerics.measures import Array
from graders.numerics.tables import Table
from graders.numerics.truth import Spectrum
from graders.problems.problem import AboutCentredData

WORST_CONDITION = 1e3
"""Of the components that a later track asks for."""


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

    @property
    def slack(self) -> float:
        """How much more than the covariance route's error a right method may make."""
        return 1


@dataclass(frozen=True, eq=False)
class PCA(Components):
    X: Array
    k: int

    domain = domains.EXTREME
    draws = 40

    @classmethod
    def pose(cls, table: Table, rng: Generator) -> Self | None:
        return cls(table.X, table.k)


def well_determined(spectrum: Spectrum, k: int) -> int:
    """How many of the first k components are large enough for a later track to ask for."""
    sigma = spectrum.sigma[:k]
    return int(np.count_nonzero(sigma * WORST_CONDITION > sigma[0]))
