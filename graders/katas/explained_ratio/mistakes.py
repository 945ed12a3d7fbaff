"""Mistakes in explained_variance_ratio and components_needed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from graders.authoring import FailedCall, mistake, precision_mistakes
from graders.authoring.numerics.measures import Array
from graders.katas._pca.mistakes import directions, wrong_results
from graders.katas._pca.mistakes.shares import mistakes_in_shares

from .problem import Needed, Shares


@mistake("off-by-one", directions.OFF_BY_ONE, "shares", "shapes")
def one_share_off(call: FailedCall[Shares]) -> bool:
    squares, k = call.given.singular_values**2, call.given.k
    slices = (np.s_[: k - 1], np.s_[: k + 1], np.s_[1 : k + 1], np.s_[1:k])
    return call.matches("shares", *(squares[part] / squares.sum() for part in slices))


@mistake("regularized", precision_mistakes.REGULARIZED, "shares")
def epsilon_in_total(call: FailedCall[Shares]) -> bool:
    squares, yours = call.given.singular_values**2, call["shares"]
    total = float(squares[0] / yours[0])
    is_epsilon = precision_mistakes.is_epsilon(
        total - squares.sum()
    ) or precision_mistakes.is_epsilon(total)
    return is_epsilon and call.matches("shares", squares[: len(yours)] / total)


def _counts_as(call: FailedCall[Needed], model: Callable[[Needed], int]) -> bool:
    """Return whether the model gives the count here and on every probe, since one may be luck."""
    return all(other["count"] == model(other.given) for other in [call, *call.probes])


@mistake("not-squared", wrong_results.NOT_SQUARED, "count")
def counts_lengths(call: FailedCall[Needed]) -> bool:
    return _counts_as(
        call, lambda given: Needed(np.sqrt(given.singular_values), given.target).band[0]
    )


@mistake(
    "percent",
    "Your count is what a far smaller target would give. That happens if target, which is a "
    "fraction between 0 and 1, is compared with percentages, or if a search finds nothing.",
    "count",
)
def target_in_percent(call: FailedCall[Needed]) -> bool:
    return _counts_as(call, lambda given: given.count_for(given.target / 100))


@mistake("ascending-order", directions.ASCENDING, "count")
def counts_from_the_small_end(call: FailedCall[Needed]) -> bool:
    def model(given: Needed) -> int:
        return Needed(given.singular_values[::-1], given.target).band[0]

    # From the small end nearly all are needed, which other slips also say on the probes.
    fits = [
        other["count"] == model(other.given) for other in call.failures if other.given.target < 1
    ]
    return _counts_as(call, model) and sum(fits) >= 0.95 * len(fits)


@mistake(
    "ignores-target",
    "Your count is the number of values that are not zero, whatever the target is.",
    "count",
)
def ignores_target(call: FailedCall[Needed]) -> bool:
    def rank(given: Needed) -> int:
        return int(np.count_nonzero(given.singular_values > 1e-9 * given.singular_values[0]))

    return _counts_as(call, rank)


@mistake(
    "never-reaches-one",
    "With a target of 1 your count is that of a search that found nothing. Rounded shares may add "
    "up to just under 1, because two sums of the same numbers can round differently.",
    "count",
    shown_by=r"argmax|index\(",
)
def never_reaches_one(call: FailedCall[Needed]) -> bool:
    # Where the arithmetic is exact, a share of 1 is reached.
    return all(
        other.given.target == 1 and other["count"] <= 1 and "exact-hit" not in other.case.traits
        for other in call.failures
    )


@mistake(
    "off-by-one",
    "Your count is one off. An index is not a count; reaching the target exactly is enough; and "
    "rounded shares may add up to just under 1.",
    "count",
)
def one_count_off(call: FailedCall[Needed]) -> bool:
    def miss(other: Any) -> float:
        return float(other["count"] - other.given.expected["count"])

    if any(map(miss, call.probes)):
        return abs(miss(call)) == 1 and all(miss(probe) == miss(call) for probe in call.probes)
    # Counting zeros even where the arithmetic is exact is a shortcut for target = 1, not a slip.
    counts_zeros = all(not other.given.singular_values[-1] for other in call.failures) and any(
        "exact-hit" in other.case.traits for other in call.failures
    )
    return _fails_only_at_boundaries(call) and miss(call) >= 1 and not counts_zeros


@mistake(
    "off-by-one",
    "Your search finds no count when all the components are needed. It may stop one short, or "
    "the rounded shares may add up to just under 1.",
    "shapes",
)
def runs_off_the_end(call: FailedCall[Needed]) -> bool:
    """Return whether None comes back just where the answer is the last candidate."""
    needs_all = (
        other.given.target == 1 or len(other.given.singular_values) in other.given.band
        for other in call.failures
    )
    return "returned None" in call.mismatch.complaint and all(needs_all)


def _fails_only_at_boundaries(call: FailedCall[Needed], *or_on: str) -> bool:
    return all(
        other.given.target == 1 or {"exact-hit", *or_on} & {*other.case.traits}
        for other in call.failures
    )


def _first_to_reach(running: Array, target: float) -> int:
    return min(int(np.count_nonzero(running < target)) + 1, len(running))


@mistake("rounded", precision_mistakes.rounded.sentence, "count")
def compares_rounded_shares(call: FailedCall[Needed]) -> bool:
    def fits(decimals: int, other: Any) -> bool:
        running = np.cumsum(other.given.singular_values**2)
        rounded = np.round(running / running[-1], decimals)
        return bool(other["count"] == _first_to_reach(rounded, other.given.target))

    # Rounding to many decimals is no different from allowing some slack, which is another slip.
    calls = [*call.failures, *call.probes]
    return any(all(fits(decimals, other) for other in calls) for decimals in range(1, 5))


@mistake("cumulative", "You add up shares that are already running totals.", "count")
def accumulates_twice(call: FailedCall[Needed]) -> bool:
    def model(given: Needed) -> int:
        running = np.cumsum(given.singular_values**2)
        return _first_to_reach(np.cumsum(running / running[-1]), given.target)

    return _counts_as(call, model)


@mistake("regularized", precision_mistakes.REGULARIZED, "count")
def never_reaches_a_tiny_total(call: FailedCall[Needed]) -> bool | None:
    if "tiny-scale" not in call.case.traits:
        return None
    # With an epsilon in the total, the shares fall just short of 1, and far short at tiny scale.
    falls_short = any(other.given.target == 1 for other in call.failures)
    is_at_the_end = call["count"] >= len(call.given.singular_values) or falls_short
    return bool(is_at_the_end) and _fails_only_at_boundaries(call, "tiny-scale", "near-singular")


MISTAKES = [
    *mistakes_in_shares(lambda call: (call.given.singular_values, call.given.k)),
    one_share_off,
    epsilon_in_total,
    *(replace(slip, explains=("shares",)) for slip in precision_mistakes.LAST),
    never_reaches_one,
    counts_lengths,
    target_in_percent,
    counts_from_the_small_end,
    ignores_target,
    accumulates_twice,
    compares_rounded_shares,
    never_reaches_a_tiny_total,
    one_count_off,
    runs_off_the_end,
]
IMPOSSIBLE = ("return-order", "transposed-output", "integer-truncation")
"""The shared mistakes that no result or input of this exercise can show."""
