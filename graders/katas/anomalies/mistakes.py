"""Mistakes in anomalies."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graders import authoring
from graders.authoring import FailedCall, Role, mistake, precision_mistakes
from graders.authoring.mistakes import Mistake
from graders.authoring.numerics.measures import Array
from graders.katas._pca.mistakes import subspace, wrong_numerics

from .problem import CLOSE, AnomalyScores, residuals

Call = FailedCall[AnomalyScores]


def _squares(rows: Array) -> Array:
    squares: Array = np.sum(rows**2, axis=1)
    return squares


def _predicts(call: Call, fit: subspace.Fit) -> bool:
    left_out = residuals(fit.rows, fit.components)
    return call.matches("scores", _squares(left_out))


def _measures(
    name: str, sentence: str, models: Callable[[AnomalyScores, Array], list[Array]]
) -> Mistake:
    """Return a mistake whose scores are another function of the input and the true residuals."""

    def evidence(call: Call) -> bool:
        given = call.given
        return call.matches(
            "scores", *models(given, residuals(given.centred_rows, given.components))
        )

    return Mistake(name, sentence, ("distances", "shapes"), evidence)


def _along_components(given: AnomalyScores) -> Array:
    scores: Array = given.centred_rows @ given.components
    return scores


OF_THE_MEASURE = [
    _measures(
        "not-squared",
        "Your scores are the distances themselves. The stub asks for their squares.",
        lambda given, left_out: [np.sqrt(_squares(left_out))],
    ),
    _measures(
        "mean-for-sum",
        "Your scores are the right ones divided by D. A squared distance adds up the squares of "
        "a row's entries, and does not average them.",
        lambda given, left_out: [np.mean(left_out**2, axis=1)],
    ),
    _measures(
        "wrong-axis",
        "You add up the squares down the columns, or over the whole table. Each new row needs a "
        "score of its own.",
        lambda given, left_out: [_squares(left_out.T), np.sum(left_out**2)],
    ),
    _measures(
        "wrong-distance",
        "You add up the entries of each row's error before, or without, squaring them. A squared "
        "Euclidean distance squares each entry first.",
        lambda given, left_out: [
            part.sum(axis=1) ** power for part in (left_out, abs(left_out)) for power in (1, 2)
        ],
    ),
    _measures(
        "inside-the-subspace",
        "You measure the part of each row that the components explain. The score is about the "
        "part that they leave out.",
        lambda given, left_out: [
            _squares(_along_components(given)),
            _squares(_along_components(given) / np.sqrt(given.truth.variances[: given.k])),
        ],
    ),
    _measures(
        "distance-from-mean",
        "Your scores are the squared distances from the mean. A row may be far from the mean, and "
        "still lie in the subspace.",
        lambda given, left_out: [given.lengths**2],
    ),
    _measures(
        "mean-not-added",
        "You compare a centred row with one that is not centred, so the mean ends up in every "
        "error. Compare both with the mean, or both without it.",
        lambda given, left_out: [_squares(left_out + sign * given.truth.mean) for sign in (1, -1)],
    ),
    _measures(
        "scores-the-training-rows",
        "Your scores are those of the training rows. It is the new rows that need scores.",
        lambda given, left_out: [_squares(residuals(given.truth.matrix, given.components))],
    ),
]


@mistake(
    "keeps-all-components",
    "Every score is 0, up to rounding. With all components, nothing is left out of any row. Keep "
    "only the top k.",
    "distances",
)
def keeps_all_components(call: Call) -> bool | None:
    given = call.given
    if call.case.role is not Role.PROBE:  # a cutoff gives zeros too, but only for small scores
        return False
    if given.truth.rank < given.train.shape[1]:
        return None
    is_noise = (np.abs(call["scores"]) <= given.squares_tolerance).all()
    return bool(is_noise and any(probe["scores"].any() for probe in call.probes))


@mistake(
    "missing-directions",
    "You add up the scores on the components after the k-th, but a thin SVD of a wide table has "
    "fewer than D of them. A new row can also stick out in the directions that are missing.",
)
def missing_directions(call: Call) -> bool:
    given, yours = call.given, call["scores"]
    # The directions of zero variance are arbitrary, so the answer can only be bounded.
    known = _squares(given.centred_rows @ given.truth.V[:, given.k : given.truth.rank])
    slack = given.squares_tolerance
    is_between = (known - slack <= yours) & (yours <= given.expected["scores"] + slack)
    are_wide = ("wide" in other.given.shape_traits() for other in call.failures)
    return all(are_wide) and bool(is_between.all())


@mistake(
    "difference-of-squares",
    "Your small scores are lost in the rounding error of much larger numbers, as happens when one "
    "squared length is subtracted from another. Find what is left of the row first, and square "
    "that.",
    "small_scores",
    shown_by=wrong_numerics.SUBTRACTS,
)
def difference_of_squares(call: Call) -> bool | None:
    given = call.given
    if CLOSE not in call.case.traits:
        return None
    error = np.abs(call["scores"] - given.expected["scores"])
    # A fixed cutoff or an added constant would do no harm to a table of large numbers, and a
    # relative cutoff leaves zeros there, not noise.
    large = (other for other in call.failures if "huge-scale" in other.case.traits)
    is_noise = any(_inaccurate_scores(other).any() for other in large)
    return is_noise and bool((error <= given.squares_tolerance / 100).all())


def _has_a_cutoff(call: Call) -> bool | None:
    """Return whether all that is wrong, on any input, is zeros in place of small scores."""
    if CLOSE not in call.case.traits or call.case.role is not Role.HARD:
        return None
    is_small = all(other.case.role is not Role.PROBE for other in call.failures)
    return is_small and not any(_inaccurate_scores(other).any() for other in call.failures)


def _inaccurate_scores(call: authoring.Call[AnomalyScores]) -> Array:
    scores: Array = call["scores"][call.given.distance_errors(call["scores"]) > 1]
    return scores


MISTAKES = [
    *OF_THE_MEASURE,
    *subspace.mistakes_in_the_fit(_predicts),
    keeps_all_components,
    missing_directions,
    *subspace.ON_RARE_INPUT,
    precision_mistakes.rounded,
    precision_mistakes.integer_truncation,
    precision_mistakes.low_precision,
    difference_of_squares,
    replace(precision_mistakes.thresholded, evidence=_has_a_cutoff),
    precision_mistakes.regularized,
]
