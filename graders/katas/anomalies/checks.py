"""Grades anomalies."""

import numpy as np

from graders.authoring import Calls, Mismatch, Role, check

from .problem import AnomalyScores


@check(kind="value", points=4)
def distances(calls: Calls[AnomalyScores]) -> None:
    """scores holds each new row's squared distance from the subspace"""
    for call in calls:
        error = np.abs(call["scores"] - call.given.expected["scores"])
        call.expect_small("scores", (error / call.given.squares_tolerance).max(), 1)


@check(kind="stability", points=2)
def small_scores(calls: Calls[AnomalyScores]) -> None:
    """the scores of rows very near the subspace stay accurate"""
    for call in calls:
        yours, expected = call["scores"], call.given.expected["scores"]
        errors = call.given.distance_errors(yours)
        if call.exceeds(errors.max(), 1):
            is_zero = np.sqrt(expected) <= call.given.tolerance
            is_noise = is_zero[errors > 1].all()
            complaint = "is too far from 0" if is_noise else "has lost too many digits"
            # A score that passes is shown as it was given, so that only real faults stand out.
            shown = np.where(errors <= 1, yours, np.where(is_zero, 0, expected))
            raise Mismatch(call, "scores", complaint, yours, shown)


@check(kind="stability", points=2, on=Role.HARD)
def stability(calls: Calls[AnomalyScores]) -> None:
    """the results stay right with tiny or equal variances, and with very large means"""
    distances(calls)
