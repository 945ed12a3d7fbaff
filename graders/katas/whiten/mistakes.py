"""Mistakes in whiten."""

from collections.abc import Callable

import numpy as np

from graders.authoring import FailedCall, mistake, precision_mistakes
from graders.authoring.mistakes import Mistake, agrees, is_multiple
from graders.authoring.numerics.measures import Array
from graders.katas._pca.mistakes import centring, directions, wrong_numerics, wrong_table

from .problem import Whiten

Call = FailedCall[Whiten]


def _divides_by(name: str, sentence: str, models: Callable[[Array, int], list[Array]]) -> Mistake:
    """Return a mistake that divides the components by another function of sigma and N."""

    def evidence(call: Call) -> bool:
        truth, k = call.given.truth, call.given.k
        divisors = models(truth.sigma[:k], len(truth.matrix))
        fits = call.matches("A", *(truth.V[:, :k] / divisor for divisor in divisors))
        return fits and agrees(call["Y"], truth.matrix @ call["A"])  # the sentences speak of Y

    return Mistake(name, sentence, ("white",), evidence)


@mistake("not-centered", centring.NOT_CENTERED, "subspace")
def not_centered(call: Call) -> bool:
    return directions.come_from(call["A"], call.given.truth, centring.raw(call.given.X))


@mistake("projects-uncentered", wrong_table.PROJECTS_UNCENTERED, "scores")
def projects_uncentered(call: Call) -> bool:
    return agrees(call["Y"], call.given.X @ call["A"])


@mistake(
    "zca",
    "You rotate back to the original axes afterwards. That is ZCA whitening; here each column "
    "stays along its component.",
    "subspace",
    "shapes",
)
def zca(call: Call) -> bool | None:
    truth, k, yours = call.given.truth, call.given.k, call.raw("A")
    if call.is_right("A"):
        return False
    if is_multiple(yours, call.given.expected["A"] @ truth.V[:, :k].T):
        return True
    if len(truth.matrix) <= len(truth.V):  # some variance is zero, so the whole is only rounding
        return None
    whole = truth.V / np.sqrt(truth.variances) @ truth.V.T
    return is_multiple(yours, whole) or is_multiple(yours, whole[:, :k])


@mistake("regularized", precision_mistakes.REGULARIZED, "white")
def epsilon_in_divisor(call: Call) -> bool:
    used = 1 / np.linalg.norm(call["A"], axis=0)
    variances = call.given.truth.variances[: call.given.k]
    return precision_mistakes.is_shifted(used**2, variances) or precision_mistakes.is_shifted(
        used, np.sqrt(variances)
    )


MISTAKES = [
    not_centered,
    projects_uncentered,
    *centring.OF_THE_MEAN,
    *directions.mistakes_in("subspace", lambda call: (call["A"], call.given.truth.V)),
    zca,
    _divides_by(
        "not-whitened",
        "Yours are plain PCA scores, whose variances still differ. Rescale each to 1.",
        lambda sigma, n: [np.ones_like(sigma)],
    ),
    _divides_by(
        "variance-for-std",
        "You divide by the variance. Scaling a column scales its variance by the square.",
        lambda sigma, n: [sigma**2 / (n - 1), sigma**2],
    ),
    _divides_by(
        "divides-by-n",
        "Your columns have variance 1 when dividing by N. The covariance here divides by N - 1.",
        lambda sigma, n: [sigma / np.sqrt(n)],
    ),
    _divides_by(
        "no-divisor",
        "Your columns have length 1, not variance 1. A variance is an average over the rows.",
        lambda sigma, n: [sigma],
    ),
    epsilon_in_divisor,
    wrong_numerics.cov_of_one_column,
    *precision_mistakes.LAST,
]
IMPOSSIBLE = ("integer-truncation", "thresholded")
"""The shared mistakes that no result or input of this exercise can show."""
