"""The checks that every exercise has."""

from graders.authoring.call import Calls, Mismatch, Unreadable
from graders.authoring.checks import Check, check
from graders.authoring.problem import Problem
from graders.runners.protocol import Stream


@check(kind="shape", points=1)
def shapes(calls: Calls[Problem]) -> None:
    """results are real and have the stated shapes"""
    for call in (call for call in calls if not call.in_proper_form):
        for name, expected in call.given.expected.items():
            if name in call.unreadable:
                call.shaped(name)
            if (value := call.raw(name)).shape != expected.shape:
                raise call.wrong_shape(name)
            if value.dtype.kind == "c" != expected.dtype.kind:
                raise Unreadable(call, name, "is complex", value, expected)


@check(kind="purity", points=1)
def unchanged(calls: Calls[Problem]) -> None:
    """the arguments are left unchanged"""
    for call in calls:
        for position, (name, before) in enumerate(call.given.arguments.items()):
            if (after := call.answer.changed.get(position)) is not None:
                original = "the batch as it was" if isinstance(before, Stream) else before
                raise Mismatch(call, f"{name}, after the call,", "has changed", after, original)
        call.expect_an_answer()


def values_of(problem: type[Problem], points: int, *, is_alone: bool) -> Check:
    def values(calls: Calls[Problem]) -> None:
        for call in calls:
            for name in call.given.results:
                call.expect_right(name)

    values.__doc__ = f"{problem.function} gives the right values"
    return Check(values, points=points, of=problem, name="values" if is_alone else problem.function)
