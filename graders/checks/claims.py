"""Claims that exercises of every kind share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pytest

from graders.numerics import tolerances
from graders.numerics.measures import Array, norm, skew
from graders.numerics.truth import Spectrum
from graders.problems.call import Call, Mismatch
from graders.problems.low_rank import BestCopy
from graders.problems.problem import AboutCentredData, Problem

P = TypeVar("P", bound=Problem)
Calls = Sequence[Call[P]]
Claim = Callable[[Calls[Any]], None]


def shared(claim: Claim, **check: Any) -> Claim:
    """A shared claim as a test of one exercise, with that exercise's points."""

    def test(calls: Calls[Any]) -> None:
        claim(calls)

    test.__doc__ = claim.__doc__
    marked: Claim = pytest.mark.check(**check)(test)
    return marked


def shapes(calls: Calls[Problem]) -> None:
    """results are real and have the stated shapes"""
    for call in calls:
        for name, expected in call.given.expected.items():
            if name in call.unreadable:
                call.shaped(name)
            if call.raw(name).shape != expected.shape:
                raise call.wrong_shape(name)


def unchanged(calls: Calls[Problem]) -> None:
    """the arguments are left unchanged"""
    for call in calls:
        for position, (name, before) in enumerate(call.given.arguments.items()):
            if (after := call.answer.changed.get(position)) is not None:
                original = "the batch as it was" if isinstance(before, list) else before
                raise Mismatch(call, f"{name}, after the call,", "has changed", after, original)
        call.expect_an_answer()


def mean(calls: Calls[AboutCentredData]) -> None:
    """mean holds the column means"""
    for call in calls:
        call.expect_right("mean", call.given.truth.mean_tolerance)


def expect_orthonormal(call: Call[Any], subject: str, columns: Array, tolerance: float) -> None:
    if not skew(columns) <= tolerance:
        call.expect_equal(subject, columns.T @ columns, np.eye(columns.shape[1]), tolerance)


def expect_no_array(call: Call[Any], rows: int, columns: int) -> None:
    """Require the call to have allocated only a small part of an array of this size."""
    call.expect_an_answer()
    limit = 8 * rows * columns * tolerances.SMALL_SHARE
    if (peak := call.answer.peak_bytes) > limit:
        expected = f"under {limit / 1e6:.2g} MB; a {rows} x {columns} array is too much"
        raise Mismatch(call, "peak memory", "is too high", f"{peak / 1e6:.2g} MB", expected)


def expect_best_copy(call: Call[BestCopy], subject: str, copy: Array) -> None:
    """At a tie there are many best copies, so this never compares entries."""
    truth, rank, tolerance = call.given.truth, call.given.rank, call.given.tolerance
    residual = truth.matrix - copy
    errors = (
        norm(residual) - truth.least_error(rank),
        norm(Spectrum(copy).sigma[rank:]),
        # The error is flat near its optimum. These two see what it would miss.
        norm(copy.T @ residual) / (truth.sigma[0] or 1),
        norm(residual @ copy.T) / (truth.sigma[0] or 1),
    )
    if not all(error <= tolerance for error in errors):
        raise Mismatch(call, subject, "is not a closest copy", copy, truth.best_copy(rank))


def expect_scores(call: Call[Any], name: str, gram: Array, values: Array, tolerance: float) -> None:
    """Require each column to be an eigenvector of gram, times the root of its eigenvalue."""
    Z = call[name]
    call.expect_small(name, norm(Z.T @ Z - np.diag(values)), tolerance)
    call.expect_small(name, norm(gram @ Z - Z * values) / np.sqrt(values[0]), tolerance)
