"""Turns what a generator of inputs yields into named arguments that a worker can be sent."""

import copy
import inspect
import pkgutil
from collections.abc import Callable
from itertools import dropwhile
from typing import Any

import numpy as np

from graders.authoring.numerics.measures import Generator
from graders.authoring.problem import Seeded
from graders.common.light_dataclass import dataclass

RESERVED = ("expected", "tolerances")
"""No argument may have these names, because `call.given` has them already."""


class EdgeCase(tuple[Any, ...]):
    """Arguments that their author has marked as unusual."""


def edge_case(*arguments: Any) -> EdgeCase:
    """Mark arguments as unusual, so that code which fails only on such input keeps 5 points."""
    return EdgeCase(arguments)


@dataclass(frozen=True)
class NumpyFunction:
    """An argument that arrives as NumPy's function of this name."""

    name: str

    def __repr__(self) -> str:
        return f"np.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (f"numpy:{self.name}",)


def keyword_only(function: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(function).parameters.values()
    return tuple(each.name for each in parameters if each.kind is each.KEYWORD_ONLY)


def named(yielded: Any, function: Callable[..., Any], rng: Generator) -> dict[str, Any]:
    """Return the arguments by name, or raise TypeError with the reason why they do not fit.

    They come in the order of the signature, and a dict at their end gives any by name.
    """
    values = list(yielded) if isinstance(yielded, tuple) else [yielded]
    signature = inspect.signature(function)
    parameters = [
        each
        for each in signature.parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    names = [parameter.name for parameter in parameters]
    ends_in_names = values and isinstance(values[-1], dict) and values[-1].keys() <= set(names)
    by_name = values.pop() if ends_in_names else {}
    if len(values) > len(names):
        raise TypeError(f"it yields {len(values)} arguments, and only {len(names)} have names")
    given = dict(zip(names, values, strict=False)) | by_name
    for parameter in parameters:
        if parameter.name not in given and parameter.default is parameter.empty:
            raise TypeError(f"it yields {len(given)} arguments, and none for {parameter.name}")
    # A default that stands before a given argument is passed too, to keep each in its position.
    passed = [*dropwhile(lambda each: each.name not in given, parameters[::-1])][::-1]
    return {each.name: _sendable(given.get(each.name, each.default), rng) for each in passed}


def as_received(value: Any) -> Any:
    """Return an argument as the graded function gets it."""
    return copy.copy(value) if isinstance(value, Seeded | NumpyFunction) else value


def _sendable(value: Any, rng: Generator) -> Any:
    if isinstance(value, np.random.Generator):
        return Seeded(int(rng.integers(100)))
    if callable(value):
        return _numpy_function(value)
    if type(value) in (list, tuple) and any(map(callable, value)):
        return type(value)(_sendable(item, rng) for item in value)
    if isinstance(value, np.integer | np.float64 | np.bool_):
        return value.item()  # Python's own number reads better in a call
    return copy.deepcopy(value)  # a generator may go on to change what it has yielded


def _numpy_function(function: Callable[..., Any]) -> NumpyFunction:
    name = getattr(function, "__name__", type(function).__name__)
    for prefix, module in (("", np), ("linalg.", np.linalg)):
        if getattr(module, name, None) is function:
            return NumpyFunction(prefix + name)
    raise TypeError(
        f"it yields the function {name}, and your code is never sent to a learner. An argument "
        "may be a function of NumPy's, such as np.tanh, or a string that names a choice"
    )
