"""Wide tables, and a very wide one on which memory is measured."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from graders.authoring import Case, Role, Table
from graders.authoring.numerics import crafted, domains, sizes
from graders.authoring.numerics.measures import Generator
from graders.authoring.numerics.truth import centred
from graders.katas._pca.problems import PCA, well_determined


class PCAByGram(PCA):
    function = "pca_gram"
    domain = domains.MODERATE
    draws = 15
    large_sizes = (sizes.WIDE, sizes.Size(131, 137, 127), sizes.VERY_WIDE)

    @classmethod
    def from_table(cls, table: Table, rng: Generator) -> Self | None:
        X, (n, d) = table.X, table.X.shape
        if table.is_longer_than(24):
            return None
        if d <= n:  # widen it, keeping its spectrum
            axes = np.eye(d, n + 1) if table.is_tiny else crafted.orthonormal(rng, n + 2, d).T
            X = X @ axes
        k = well_determined(centred(X), table.k)
        return cls(X, k) if k else None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        X = np.random.default_rng(0).normal(size=(10, 1536))
        code = "np.random.default_rng(0).normal(size=(10, 1536)), k=2"
        yield Case(cls(X, 2), role=Role.MEMORY, code=code)

    @property
    def slack(self) -> float:
        """Return how much lifting an eigenvector of the Gram matrix magnifies its error."""
        return self.truth.condition(self.k) ** 2
