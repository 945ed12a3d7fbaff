"""Grades center."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.center import Center

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)
test_mean = shared(claims.mean, kind="value", points=3)


@pytest.mark.check(kind="value", points=3)
def test_centred(calls: Calls[Center]) -> None:
    """Xc is X with each column's mean subtracted"""
    for call in calls:
        call.expect_right("Xc", call.given.truth.tolerance)


@pytest.mark.check(kind="stability", points=2, on=Role.HARD)
def test_stability(calls: Calls[Center]) -> None:
    """large offsets and near-singular data are centred accurately"""
    test_centred(calls)
