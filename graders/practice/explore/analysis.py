"""Runs `pca_svd` on the chosen numbers: the learner's if it can be used, and otherwise ours."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from graders.authoring.numerics.measures import Array
from graders.common.errors import GraderError
from graders.common.plain import one_line
from graders.course import catalog
from graders.grading.submission.finding import Submission
from graders.grading.verdict.run import load_for_a_demo
from graders.practice.demos import lab
from graders.practice.explore.choosing import Chosen, may_be_dates, quoted
from graders.practice.progress import code_that_passes
from graders.reports.record import Options
from graders.runners.isolation import TRUSTING
from graders.runners.protocol import Budget, Request, packed
from graders.runners.subprocess_runner import SubprocessRunner

EXERCISE = "pca_svd"
MOST_COMPONENTS = 100
SECONDS, REFERENCE_SECONDS = 30, 600
COPIES = 10
"""How many copies of the table the code has room for, beside its usual memory."""
TOLERANCE = 1e-6
"""An error below this does not show in any figure on the page."""
DOMINANT_SHARE, DOMINANT_RATIO = 1 / 3, 3
LABEL_HEADINGS = ("label", "class", "target", "group", "cluster", "category", "species")


@dataclass(frozen=True)
class Analysis:
    chosen: Chosen
    is_standardized: bool
    Xc: Array
    components: Array
    """One in each column, with its largest weight positive."""
    shares: Array
    is_own_code: bool
    whose_code: str
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "columns": self.chosen.names,
            "rows": len(self.Xc),
            "rows_left_out": len(self.chosen.table.lines) - len(self.Xc),
            "columns_left_out": [*self.chosen.columns_left_out],
            "code": "yours" if self.is_own_code else "reference",
            "explained_ratio": self.shares.tolist(),
            "components": self.components.T.tolist(),
            "warnings": self.warnings,
        }


class _UnusableError(GraderError):
    """The code gave no PCA of this table."""


def analyse(chosen: Chosen, standardize: bool) -> Analysis:
    Xc = chosen.X - chosen.X.mean(axis=0)
    if standardize:
        Xc -= Xc.mean(axis=0)  # what rounding left of a huge mean would be scaled up
        Xc /= Xc.std(axis=0)
    covariance = Xc.T @ Xc / (len(Xc) - 1)
    X = Xc if standardize else chosen.X
    exercise = catalog.load().find(EXERCISE)
    found, whose = None, f"Using the reference {EXERCISE}, until yours passes."
    if own := code_that_passes(exercise):
        try:
            found, whose = _pca(own, X, covariance, SECONDS), f"Using your {EXERCISE}."
        except _UnusableError as error:
            whose = (
                f"Using the reference {EXERCISE}. Yours passes its checks, but not here. {error}"
            )
    components, shares = found or _pca(lab.reference(exercise), X, covariance, REFERENCE_SECONDS)
    spreads = np.sqrt(covariance.diagonal())
    warnings = _dominant_columns(chosen.names, spreads) + _likely_labels(chosen)
    warnings += _likely_dates(chosen)
    return Analysis(chosen, standardize, Xc, components, shares, bool(found), whose, warnings)


def percent(share: float) -> str:
    """Return a share to one decimal, without rounding it to all or nothing."""
    if 0.9995 <= share < 1 - 1e-12:
        return "over 99.9%"
    return "under 0.1%" if 1e-24 < share < 0.0005 else f"{share:z.1%}"


def _pca(code: Submission, X: Array, covariance: Array, seconds: float) -> tuple[Array, Array]:
    """Return the components, and the share of the variance that each holds."""
    k = min(*X.shape, MOST_COMPONENTS)
    with SubprocessRunner(TRUSTING, Options.memory + COPIES * X.nbytes // 2**20) as runner:
        load_for_a_demo(catalog.load().find(EXERCISE), code, runner)
        request = Request(EXERCISE, packed([X, k]), 4)
        [answer] = runner.call([request], Budget(seconds))
    size = f"On this {len(X):,} × {X.shape[1]:,} table"
    if answer.crash:
        raise _UnusableError(f"{size}, it stopped: {one_line(str(answer.crash)).rstrip('.')}.")
    # A worker sends back no array as large as Z may be, and Z follows from the components.
    arrays = [result.real for result in answer.results[1:3] if isinstance(result, np.ndarray)]
    if [array.shape for array in arrays] != [(X.shape[1], k), (k,)]:
        raise _UnusableError(f"{size}, its results have the wrong shapes.")
    components, explained = arrays
    total = covariance.trace()
    errors = (covariance @ components - components * explained) / total
    if not np.allclose([*errors, *(components.T @ components - np.eye(k))], 0, atol=TOLERANCE):
        raise _UnusableError(f"{size}, its components or their variances are wrong.")
    signs = np.sign(components[np.abs(components).argmax(axis=0), np.arange(k)])
    return components * signs, explained / total


def _dominant_columns(names: list[str], spreads: Array) -> list[str]:
    shares, warnings = spreads**2 / np.sum(spreads**2), []
    for at in np.flatnonzero(shares >= DOMINANT_SHARE):
        ratio = spreads[at] / np.quantile(np.delete(spreads, at), 0.5, method="lower")
        if ratio >= DOMINANT_RATIO:
            warnings.append(
                f"The column {quoted(names[at])} holds {percent(shares[at])} of the variance, "
                f"because its standard deviation is {ratio:,.0f} times that of a typical other "
                "column. If the columns are in different units, add --standardize."
            )
    return warnings


def _likely_labels(chosen: Chosen) -> list[str]:
    return [
        f"The column {quoted(name)} is used as a measurement. If it names groups, give it to "
        "--label."
        for name in chosen.names
        if name.lower() in LABEL_HEADINGS
    ]


def _likely_dates(chosen: Chosen) -> list[str]:
    return [
        f"The column {quoted(name)} is used as a measurement, but a spreadsheet stores dates as "
        f"such numbers: {values[0]:.0f} is {np.datetime64('1899-12-30') + round(values[0])}. "
        "To leave it out, add the word 'date' to its heading."
        for name, values in zip(chosen.names, chosen.X.T, strict=True)
        if may_be_dates(values)
    ]
