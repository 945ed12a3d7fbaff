"""Mistakes in a best rank-k approximation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graders.authoring import FailedCall
from graders.authoring.mistakes import Mistake, agrees
from graders.authoring.numerics.measures import Array
from graders.authoring.numerics.truth import Spectrum, centred
from graders.katas._pca.mistakes import centring, directions
from graders.katas._pca.problems import BestApproximation


def mistakes_in_approximation(matrix_of: Callable[[FailedCall[Any]], Array]) -> list[Mistake]:
    """Return the mistakes in the low-rank matrix that `matrix_of` makes of a call's results."""

    def built_as(
        name: str, sentence: str, models: Callable[[Spectrum, int], list[Array]]
    ) -> Mistake:
        def evidence(call: FailedCall[BestApproximation]) -> bool | None:
            options = models(call.given.truth, call.given.rank)
            return any(agrees(matrix_of(call), option) for option in options)

        return Mistake(name, sentence, ("best_copy",), evidence)

    def of_centred(truth: Spectrum, k: int) -> list[Array]:
        around = centred(truth.matrix)
        options = [around.approximation(k), around.approximation(k) + around.mean]
        # Many mistakes give the matrix back whole.
        return [option for option in options if not agrees(option, truth.matrix)]

    def terms(truth: Spectrum, kept: slice, power: float = 1) -> Array:
        total: Array = truth.U[:, kept] * truth.sigma[kept] ** power @ truth.V[:, kept].T
        return total

    return [
        built_as("centered", centring.CENTERED, of_centred),
        built_as(
            "off-by-one",
            directions.OFF_BY_ONE,
            lambda truth, k: [
                terms(truth, slice(*ends)) for ends in [(k - 1,), (k + 1,), (1, k + 1), (1, k)]
            ],
        ),
        built_as(
            "ascending-order", directions.ASCENDING, lambda truth, k: [terms(truth, np.s_[-k:])]
        ),
        built_as(
            "singular-values-dropped",
            "Your approximation has the right directions, each with weight 1. The singular values "
            "say how much of each there is.",
            lambda truth, k: [terms(truth, np.s_[:k], 0)],
        ),
        built_as(
            "singular-values-twice",
            "Each rank-one term of your approximation is weighted by its singular value squared. "
            "The value must enter the product exactly once.",
            lambda truth, k: [terms(truth, np.s_[:k], 2)],
        ),
        built_as(
            "rows-for-columns",
            directions.ROWS_FOR_COLUMNS,
            lambda truth, k: [truth.U[:, :k] * truth.sigma[:k] @ truth.V[:k]],
        ),
    ]
