"""Grades pca_gram."""

import pytest

from graders.checks import claims, pca_claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.pca import PCA

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)
test_mean = shared(claims.mean, kind="mean", points=1)
test_orthonormal = shared(pca_claims.orthonormal, kind="orthonormality", points=1)
test_subspace = shared(pca_claims.subspace, kind="subspace", points=1)
test_variances = shared(pca_claims.variances, kind="variance", points=1)
test_scores = shared(pca_claims.scores, kind="scores", points=1)
test_reconstruction = shared(pca_claims.reconstruction, kind="reconstruction", points=1)
test_stability = shared(pca_claims.stability, kind="stability", points=1, on=Role.HARD)


@pytest.mark.check(kind="memory", points=1, on=Role.MEMORY)
def test_memory(calls: Calls[PCA]) -> None:
    """wide input builds no D x D array"""
    for call in calls:
        claims.expect_no_array(call, call.given.X.shape[1], call.given.X.shape[1])
