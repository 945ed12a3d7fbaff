"""Grades rbf_kernel and kernel_pca."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.kernel_pca import KernelPCA, RBFKernel

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="value", points=3, of=RBFKernel)
def test_kernel(calls: Calls[RBFKernel]) -> None:
    """K[i, j] is exp(-gamma * the squared distance between rows i and j)"""
    for call in calls:
        call.expect_right("K", call.given.tolerance * len(call.given.X))


@pytest.mark.check(kind="variance", points=2, of=KernelPCA)
def test_eigenvalues(calls: Calls[KernelPCA]) -> None:
    """eigenvalues holds the k largest of the doubly centred K"""
    for call in calls:
        call.expect_right("eigenvalues", call.given.tolerance)


@pytest.mark.check(kind="subspace", points=2, of=KernelPCA)
def test_subspace(calls: Calls[KernelPCA]) -> None:
    """each column of Z is a unit eigenvector times the root of its eigenvalue"""
    for call in calls:
        given, eigenvalues = call.given, call.given.expected["eigenvalues"]
        # Projecting with Kc @ vectors / root is a right method, and loses this factor.
        tolerance = given.tolerance * given.truth.condition(given.k)
        claims.expect_scores(call, "Z", given.truth.matrix, eigenvalues, tolerance)


@pytest.mark.check(kind="stability", points=1, of=KernelPCA, on=Role.HARD)
def test_stability(calls: Calls[KernelPCA]) -> None:
    """near-singular and tied kernels come out right"""
    test_eigenvalues(calls)
    test_subspace(calls)
