"""Mistakes in incremental_pca."""

import numpy as np

from graders.authoring import FailedCall, Role, mistake
from graders.authoring.mistakes import agrees, proven_by
from graders.authoring.numerics.truth import Spectrum, centred
from graders.katas._pca.mistakes import wrong_numerics, wrong_results, wrong_table

from .problem import IncrementalPCA

Call = FailedCall[IncrementalPCA]


@mistake(
    "missing-mean-correction",
    "You add up the scatter within each batch, and miss the scatter between the batches' means.",
    "variances",
)
def missing_mean_correction(call: Call) -> bool:
    within = Spectrum(np.vstack([centred(batch).matrix for batch in call.given.batches]))
    return call.matches("explained", within.squares[: call.given.k] / (len(call.given.X) - 1))


@mistake(
    "unweighted-batches",
    "Your mean ignores the sizes of the batches. A batch should count by its number of rows.",
    "mean",
)
def unweighted_batches(call: Call) -> bool:
    return call.matches(
        "mean", np.mean([batch.mean(axis=0) for batch in call.given.batches], axis=0)
    )


@mistake(
    "iterates-twice",
    "Your mean is right but you see no variance, as if a second pass found nothing. An iterator "
    "is empty once it has been read.",
    "variances",
)
def iterates_twice(call: Call) -> bool:
    return call.is_right("mean") and not call["explained"].any() and call.case.role is Role.PROBE


@mistake(
    "truncates-between-batches",
    "Your variances come out low, except when every direction is kept. A direction that is small "
    "so far may grow later, so drop none until the end.",
    "variances",
)
def truncates_between_batches(call: Call) -> bool:
    full = [probe for probe in call.probes if probe.given.k == probe.given.X.shape[1]]
    is_low = np.all(
        call["explained"] <= call.aligned("explained") * (1 + call.given.relative_noise)
    )
    is_right_in_full = all(agrees(probe["explained"], probe.aligned("explained")) for probe in full)
    return call.case.role is Role.PROBE and bool(is_low) and is_right_in_full


MISTAKES = [
    unweighted_batches,
    missing_mean_correction,
    iterates_twice,
    wrong_table.not_centered,
    *wrong_results.ALL,
    *wrong_numerics.ALL,
    truncates_between_batches,
    proven_by(
        "memory",
        "hoards-batches",
        "You keep something from every batch, so a long enough stream will not fit. Fold each "
        "batch into running totals, and let it go.",
    ),
]
IMPOSSIBLE = ("integer-truncation", "thresholded", "sign-mismatch", "whitened")
"""The shared mistakes that no result or input of this exercise can show."""
