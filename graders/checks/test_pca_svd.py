"""Grades pca_svd."""

import numpy as np
import pytest

from graders.checks import claims, pca_claims
from graders.checks.claims import Calls, shared
from graders.numerics.measures import leakage, signed_root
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


@pytest.mark.check(kind="stability", points=1)
def test_stability(calls: Calls[PCA]) -> None:
    """tiny variances and their directions stay accurate"""
    for call in calls:
        truth, sigma = call.given.truth, signed_root(pca_claims.squares_of(call))
        call.expect_accurate("explained", sigma, truth.sigma[: call.given.k], truth.tolerance)
        error = leakage(call["components"], truth.V, truth.sigma)
        call.expect_small("components", error, truth.tolerance)


@pytest.mark.check(kind="memory", points=1, on=Role.MEMORY)
def test_memory(calls: Calls[PCA]) -> None:
    """tall input builds no N x N array"""
    for call in calls:
        claims.expect_no_array(call, len(call.given.X), len(call.given.X))


@pytest.mark.check(kind="signs", stretch=True, on=Role.PROBE)
def test_fixed_signs(calls: Calls[PCA]) -> None:
    """largest entries are positive"""
    for call in calls:
        components = call["components"]
        largest = components[np.abs(components).argmax(axis=0), np.arange(call.given.k)]
        call.expect_equal("the signs", np.sign(largest), np.ones_like(largest), 0)
