"""Tables for PCA through the SVD, and a tall one on which memory is measured."""

from collections.abc import Iterator

import numpy as np

from graders.authoring import Case, Role
from graders.authoring.numerics import sizes
from graders.authoring.numerics.measures import Generator
from graders.katas._pca.problems import PCA


class PCABySVD(PCA):
    function = "pca_svd"
    large_sizes = sizes.USUAL

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        X = np.random.default_rng(0).normal(size=(2000, 5))
        code = "np.random.default_rng(0).normal(size=(2000, 5)), k=2"
        yield Case(cls(X, 2), role=Role.MEMORY, code=code)
