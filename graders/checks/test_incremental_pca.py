"""Grades incremental_pca."""

import pytest

from graders.checks import claims, pca_claims
from graders.checks.claims import Calls, shared
from graders.numerics import tolerances
from graders.numerics.tables import Role
from graders.problems.call import Mismatch
from graders.problems.incremental_pca import IncrementalPCA

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)
test_mean = shared(claims.mean, kind="mean", points=1)
test_orthonormal = shared(pca_claims.orthonormal, kind="orthonormality", points=1)
test_subspace = shared(pca_claims.subspace, kind="subspace", points=1)
test_variances = shared(pca_claims.variances, kind="variance", points=1)
test_reconstruction = shared(pca_claims.reconstruction, kind="reconstruction", points=1)
test_stability = shared(pca_claims.stability, kind="stability", points=1, on=Role.HARD)


@pytest.mark.check(kind="memory", points=2, on=Role.MEMORY, together=True)
def test_memory(calls: Calls[IncrementalPCA]) -> None:
    """memory does not grow with the number of batches"""
    short, long = calls
    for call in calls:
        call.expect_an_answer()
    extra = len(long.given.batches) - len(short.given.batches)
    if long.answer.peak_bytes - short.answer.peak_bytes > extra * tolerances.BYTES_PER_BATCH:
        times = long.answer.peak_bytes / max(short.answer.peak_bytes, 1)
        yours = f"{times:.0f} times that for {len(short.given.batches)} batches"
        raise Mismatch(long, "peak memory", "grows with the stream", yours, "about the same")
