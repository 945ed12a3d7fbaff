"""Mistakes in make_ill_conditioned and singular_values_two_ways."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graders.authoring import FailedCall, form_mistakes, mistake, precision_mistakes
from graders.authoring.mistakes import EXPLAINED, WRONG_ROUTE_CAP, Mistake, agrees, proven_by
from graders.authoring.numerics.measures import Array, norm
from graders.authoring.numerics.truth import Spectrum
from graders.katas._pca.mistakes import centring, directions, wrong_numerics
from graders.katas._pca.mistakes.wrong_numerics import is_blurred

from .problem import MakeIllConditioned, TwoWays

Call = FailedCall[TwoWays]
ROUTES = ("via_svd", "via_cov")


def _of_tables(name: str, sentence: str, variants: Callable[[Array], list[Array]]) -> Mistake:
    def evidence(call: Call) -> bool:
        return call.matches(
            call.failed_result, *(Spectrum(X).sigma for X in variants(call.given.X))
        )

    return Mistake(name, sentence, ROUTES, evidence)


def _of_values(name: str, sentence: str, models: Callable[[Array, int], list[Array]]) -> Mistake:
    def evidence(call: Call) -> bool:
        return call.matches(call.failed_result, *models(call.given.truth.sigma, len(call.given.X)))

    return Mistake(name, sentence, (*ROUTES, "shapes"), evidence)


@mistake(
    "not-centered",
    "Your table has the right spectrum but is not centred, and centring it now would change that "
    "spectrum. One of its factors must be centred before you multiply.",
    "zero_means",
)
def generator_not_centered(call: FailedCall[MakeIllConditioned]) -> bool:
    X = call["X"]
    return agrees(Spectrum(X).sigma, call.given.sigma) and norm(X.mean(axis=0)) > EXPLAINED * norm(
        X
    ) / len(X)


@mistake(
    "off-by-one",
    "Your spectrum misses one of its ends. How many steps lie between d values?",
    "spectrum",
)
def one_step_off(call: FailedCall[MakeIllConditioned]) -> bool | None:
    d, cond, sigma = call.given.d, call.given.cond, Spectrum(call["X"]).sigma
    return any(agrees(sigma, cond ** -((np.arange(d) + first) / d)) for first in (0, 1))


@mistake("unsorted", "Your values are right, but not largest first.", *ROUTES)
def unsorted(call: Call) -> bool:
    return not call.is_right(call.failed_result) and call.is_right(
        call.failed_result, -np.sort(-call[call.failed_result])
    )


def _is_blurred(call: Call, name: str) -> bool:
    return is_blurred(call.shaped(name) ** 2, call.given.truth)


@mistake("return-order", form_mistakes.return_order.sentence, "via_svd")
def routes_swapped(call: Call) -> bool | None:
    if "route_test" not in call.case.traits:
        return None
    truth = call.given.truth
    return _is_blurred(call, "via_svd") and norm(call["via_cov"] - truth.sigma) <= truth.tolerance


SAME_ROUTE = (
    "Both of your answers take the same route, so there is nothing to compare. One must decompose "
    "the centred table, and the other the matrix Xc.T @ Xc."
)


@mistake("same-route", SAME_ROUTE, "via_svd", cap=WRONG_ROUTE_CAP)
def both_by_covariance(call: Call) -> bool | None:
    if "route_test" not in call.case.traits:
        return None
    return _is_blurred(call, "via_svd")


@mistake("negative-eigenvalue", wrong_numerics.NEGATIVE_EIGENVALUE, "via_cov", "shapes")
def negative_eigenvalue(call: Call) -> bool | None:
    if not call.answer.crash and all(
        probe.raw("via_cov").dtype.kind == "c" for probe in call.probes
    ):
        return False
    return wrong_numerics.is_root_of_negative(call, "via_cov")


@mistake(
    "one-pass-covariance", wrong_numerics.ONE_PASS, "via_cov", shown_by=wrong_numerics.SUBTRACTS
)
def one_pass_covariance(call: Call) -> bool:
    return "large-offset" in call.case.traits and wrong_numerics.is_cancelled(
        call, call["via_cov"] ** 2
    )


MISTAKES = [
    generator_not_centered,
    one_step_off,
    proven_by(
        "turned",
        "axis-aligned",
        "Your table's directions are the axes, so its columns are only scaled, and the covariance "
        "route copes with that. The last thing done to it must be a rotation.",
    ),
    proven_by(
        "seeded",
        "ignores-rng",
        "Your table does not follow rng. Draw everything from the Generator that you are given, so "
        "that an experiment can be both repeated and varied.",
    ),
    _of_tables(
        "not-centered",
        "Yours are the singular values of the raw table. Centre it first.",
        centring.raw,
    ),
    _of_tables("wrong-axis", centring.WRONG_AXIS, centring.by_rows),
    _of_tables("global-mean", centring.GLOBAL_MEAN, centring.by_one_mean),
    _of_tables("standardized", centring.STANDARDIZED, centring.by_spread),
    _of_values("ascending-order", directions.ASCENDING, lambda sigma, n: [sigma[::-1]]),
    unsorted,
    _of_values(
        "variance-for-std",
        "Yours are eigenvalues, which are the squares of the singular values.",
        lambda sigma, n: [sigma**2, sigma**2 / (n - 1)],
    ),
    _of_values(
        "divides-by-n",
        "A factor of the root of N has crept in. Xc.T @ Xc is not divided by anything here.",
        lambda sigma, n: [
            sigma / np.sqrt(n),
            sigma * np.sqrt((n - 1) / n),
            sigma * np.sqrt(n / (n - 1)),
        ],
    ),
    _of_values(
        "extra-divisor",
        "Yours are too small by the root of N - 1, as if from the covariance. Xc.T @ Xc is not "
        "divided by anything here.",
        lambda sigma, n: [sigma / np.sqrt(n - 1)],
    ),
    _of_values("off-by-one", directions.OFF_BY_ONE, lambda sigma, n: [sigma[1:], sigma[:-1]]),
    negative_eigenvalue,
    form_mistakes.general_eig,
    wrong_numerics.cov_of_one_column,
    routes_swapped,
    *(
        replace(slip, explains=ROUTES)
        for slip in wrong_numerics.unless_blurred(precision_mistakes.LAST, both_by_covariance)
    ),
    one_pass_covariance,
    both_by_covariance,
    proven_by("route", "same-route", SAME_ROUTE, cap=WRONG_ROUTE_CAP),
]
IMPOSSIBLE = ("transposed-output",)
"""The shared mistakes that no result or input of this exercise can show."""
