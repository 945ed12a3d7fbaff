"""Mistakes in pca_gram."""

import numpy as np

from graders.mistakes import common, wrong_numerics, wrong_results, wrong_table
from graders.mistakes.mistake import Suspect, mistake, proven_by
from graders.problems.pca import PCA


@mistake(
    "not-normalized",
    "Your components point the right way, but are not of length 1. How long is Xc.T @ u?",
    "orthonormal",
)
def not_normalized(call: Suspect[PCA]) -> bool:
    components = call["components"]
    unit = components / np.linalg.norm(components, axis=0)
    return not call.is_right("components") and call.is_right("components", unit)


MISTAKES = [
    *common.FIRST,
    *wrong_table.ALL,
    not_normalized,
    *wrong_results.ALL,
    *wrong_numerics.ALL,
    proven_by(
        "memory",
        "full-matrices",
        "You build an array with a row and a column for every feature: the covariance, or a full "
        "SVD's Vt. With few samples, the N x N Gram matrix holds the same information.",
    ),
]
