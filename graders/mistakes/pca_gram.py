"""Mistakes in pca_gram."""

import numpy as np

from graders.mistakes import common, principal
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
    *principal.OF_THE_DATA,
    not_normalized,
    *principal.OF_THE_RESULTS,
    *principal.OF_PRECISION,
    proven_by(
        "memory",
        "full-matrices",
        "You build an array with a row and a column for every feature: the covariance, or a full "
        "SVD's Vt. With few samples, the N x N Gram matrix holds the same information.",
    ),
]
