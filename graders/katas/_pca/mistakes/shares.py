"""Mistakes in turning singular values into shares of the variance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graders.authoring import FailedCall, form_mistakes
from graders.authoring.mistakes import Mistake, agrees
from graders.authoring.numerics.measures import Array, norm
from graders.katas._pca.mistakes import directions, wrong_results

Spectra = Callable[[FailedCall[Any]], tuple[Array, int]]


def mistakes_in_shares(spectrum_of: Spectra) -> list[Mistake]:
    """Return the mistakes in shares of the variance.

    `spectrum_of` gives a call's singular values, and how many of them a learner keeps.
    """

    def share(name: str, sentence: str, models: Callable[[Array, int], list[Array]]) -> Mistake:
        def evidence(call: FailedCall[Any]) -> bool | None:
            if "shares" not in call.given.results:
                return None
            (sigma, k), count = spectrum_of(call), len(call.given.expected["shares"])
            if sigma[0] == sigma[-1]:  # among equal values, most formulas agree
                return None
            options, true = models(sigma, k), sigma**2 / np.sum(sigma**2)
            if all(agrees(option, true) for option in options):  # as when only zeros are left out
                return None
            return call.matches("shares", *(option[:n] for option in options for n in (k, count)))

        return Mistake(name, sentence, ("shares", "shapes"), evidence)

    return [
        share(
            "not-squared",
            wrong_results.NOT_SQUARED,
            lambda s, k: [
                s / s.sum(),
                s / s[:k].sum(),
                s / np.sum(s**2),
                s**2 / s.sum(),
                s / norm(s),
            ],
        ),
        share(
            "share-of-kept",
            "Your shares are of the kept components only, so they always add up to 1. The total "
            "must include the variance that is left out.",
            lambda s, k: [s**2 / np.sum(s[:k] ** 2)],
        ),
        share(
            "cumulative",
            wrong_results.cumulative.sentence,
            lambda s, k: (
                [np.cumsum(part) / part.sum() for part in (s**2, s, s[:k] ** 2)] + [np.cumsum(s**2)]
            ),
        ),
        share(
            "ascending-order",
            directions.ASCENDING,
            lambda s, k: [part**2 / np.sum(s**2) for part in (s[::-1], s[:k][::-1], s[-k:])],
        ),
        share(
            "no-divisor",
            "Yours are squared singular values. A share is one of them over their total.",
            lambda s, k: [s**2],
        ),
        form_mistakes.percent,
    ]
