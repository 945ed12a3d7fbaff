"""Grades lora_factors and lora_forward."""

import pytest

from graders.checks import claims
from graders.checks.claims import Calls, shared
from graders.numerics.tables import Role
from graders.problems.lora import Factors, Forward

test_shapes = shared(claims.shapes, kind="shape", points=1)
test_unchanged = shared(claims.unchanged, kind="purity", points=1)


@pytest.mark.check(kind="reconstruction", points=3, of=Factors)
def test_best_copy(calls: Calls[Factors]) -> None:
    """B @ A is a closest matrix of rank at most r to delta"""
    for call in calls:
        claims.expect_best_copy(call, "B @ A", call["B"] @ call["A"])


@pytest.mark.check(kind="stability", points=1, of=Factors, on=Role.HARD)
def test_stability(calls: Calls[Factors]) -> None:
    """near-singular and tied updates are factored as well"""
    test_best_copy(calls)


@pytest.mark.check(kind="value", points=3, of=Forward)
def test_forward(calls: Calls[Forward]) -> None:
    """y is x @ (W + B @ A).T"""
    for call in calls:
        call.expect_right("y", call.given.tolerance)


@pytest.mark.check(kind="memory", points=1, of=Forward, on=Role.MEMORY)
def test_memory(calls: Calls[Forward]) -> None:
    """the forward pass builds no m x n array"""
    for call in calls:
        claims.expect_no_array(call, *call.given.W.shape)
