"""Grades pca_eig."""

import pytest

from graders.checks import claims, pca_claims
from graders.checks.claims import Calls, shared
from graders.numerics.measures import leakage, skew
from graders.numerics.tables import Role
from graders.problems.call import Call, Mismatch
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


@pytest.mark.check(kind="route", points=1, on=Role.HARD, together=True)
def test_route(calls: Calls[PCA]) -> None:
    """the components come from decomposing the covariance"""
    # Forming the covariance blurs the smallest directions for good. Sharp ones never saw it.
    for shape in ("tall", "very tall", "square", "wide"):
        graded = [call for call in calls if "graded" in call.case.traits]
        group = [call for call in graded if call.given.shape_traits()[0] == shape]
        if all(map(_is_sharp, group)):
            yours, expected = "as accurate as an SVD of the data", "blurred by rounding"
            raise Mismatch(group[0], "the last component", "is too accurate", yours, expected)


def _is_sharp(call: Call[PCA]) -> bool:
    truth, components = call.given.truth, call["components"]
    is_basis = skew(components) <= truth.unit
    return is_basis and leakage(components, truth.V, truth.sigma) <= truth.tolerance


@pytest.mark.check(kind="variance", stretch=True)
def test_non_negative(calls: Calls[PCA]) -> None:
    """no variance is negative"""
    for call in calls:
        call.expect_small("explained", -call["explained"].min(), 0)
