"""Mistakes in low_rank, relative_error and storage_fraction."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graders.mistakes import centring, common, directions, precision
from graders.mistakes.mistake import Mistake, Suspect, agrees
from graders.numerics.measures import Array, norm
from graders.numerics.truth import Spectrum, centred
from graders.problems.low_rank import BestCopy, RelativeError, StorageFraction


def mistakes_in_copy(copy_of: Callable[[Suspect[Any]], Array]) -> list[Mistake]:
    """`copy_of` gives the low-rank matrix that a call's results stand for."""

    def copy(name: str, sentence: str, models: Callable[[Spectrum, int], list[Array]]) -> Mistake:
        def evidence(call: Suspect[BestCopy]) -> bool | None:
            options = models(call.given.truth, call.given.rank)
            return any(agrees(copy_of(call), option) for option in options)

        return Mistake(name, sentence, ("best_copy",), evidence)

    def of_centred(truth: Spectrum, k: int) -> list[Array]:
        around = centred(truth.matrix)
        return [around.best_copy(k), around.best_copy(k) + around.mean]

    def layers(truth: Spectrum, kept: slice, power: float = 1) -> Array:
        total: Array = truth.U[:, kept] * truth.sigma[kept] ** power @ truth.V[:, kept].T
        return total

    return [
        copy("centered", centring.CENTERED, of_centred),
        copy(
            "off-by-one",
            directions.OFF_BY_ONE,
            lambda truth, k: [
                layers(truth, slice(*ends)) for ends in [(k - 1,), (k + 1,), (1, k + 1), (1, k)]
            ],
        ),
        copy("ascending-order", directions.ASCENDING, lambda truth, k: [layers(truth, np.s_[-k:])]),
        copy(
            "singular-values-dropped",
            "Your copy has the right directions, each with weight 1. The singular values say how "
            "much of each there is.",
            lambda truth, k: [layers(truth, np.s_[:k], 0)],
        ),
        copy(
            "singular-values-twice",
            "Each layer of your copy is weighted by its singular value squared. The value must "
            "enter the product exactly once.",
            lambda truth, k: [layers(truth, np.s_[:k], 2)],
        ),
        copy(
            "rows-for-columns",
            directions.ROWS_FOR_COLUMNS,
            lambda truth, k: [truth.U[:, :k] * truth.sigma[:k] @ truth.V[:k]],
        ),
    ]


def _error(name: str, sentence: str, models: Callable[[Array, Array], list[Any]]) -> Mistake:
    def evidence(call: Suspect[RelativeError]) -> bool:
        return call.matches("error", *models(call.given.X - call.given.A, call.given.X))

    return Mistake(name, sentence, ("error",), evidence)


def _fraction(name: str, sentence: str, models: Callable[[int, int, int], list[float]]) -> Mistake:
    def evidence(call: Suspect[StorageFraction]) -> bool:
        return call.matches("fraction", *models(call.given.n, call.given.d, call.given.k))

    return Mistake(name, sentence, ("storage",), evidence)


MISTAKES = [
    *common.FIRST,
    *mistakes_in_copy(lambda call: call["A"]),
    _error(
        "squared-error",
        "Yours is the square of the error. A norm is the root of a sum of squares.",
        lambda residual, X: [(norm(residual) / norm(X)) ** 2],
    ),
    _error(
        "wrong-norm",
        "You measure with another norm. The Frobenius norm treats the matrix as one long vector.",
        lambda residual, X: [
            *(
                np.linalg.norm(residual, order) / np.linalg.norm(X, order)
                for order in (1, 2, np.inf)
            ),
            np.abs(residual).sum() / np.abs(X).sum(),
        ],
    ),
    _error(
        "absolute-error",
        "Your error is in the units of X. Make it relative to the size of X.",
        lambda residual, X: [norm(residual)],
    ),
    _fraction(
        "storage-count",
        "You miscount what is stored: k vectors of each length, and k singular values.",
        lambda n, d, k: [(k * (n + d) + extra) / (n * d) for extra in (0, 1, k * k)],
    ),
    _fraction(
        "inverted-ratio",
        "Yours is upside down. It should be small when little is stored.",
        lambda n, d, k: [n * d / (k * (n + d + 1))],
    ),
    _fraction(
        "clipped",
        "You cap the fraction at 1. At a high rank the factors really are larger than the matrix.",
        lambda n, d, k: [min(1, k * (n + d + 1) / (n * d))],
    ),
    common.percent,
    *precision.LAST,
]
