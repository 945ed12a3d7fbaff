"""Runs a pack's checks and mistakes on calls in which an argument hides any member of ours."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import wraps
from typing import Any

from graders.authoring.arguments import RESERVED, as_received
from graders.authoring.call import Call, Mismatch
from graders.authoring.derived import NamedArguments
from graders.common.light_dataclass import dataclass


@dataclass(frozen=True)
class _Given:
    """A problem whose arguments come first, even one called `results` or `function`."""

    _problem: NamedArguments

    def __getattr__(self, name: str) -> Any:
        arguments = self._problem.arguments
        if name in arguments and name not in RESERVED:
            return as_received(arguments[name])
        return getattr(self._problem, name)


@dataclass(frozen=True)
class _CallView:
    _call: Call[Any]

    def __getitem__(self, name: str) -> Any:
        return self._call[name]

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._call, name)
        if name == "given":
            return _Given(value)
        if name == "case":
            return replace(value, given=self.given)
        return [*map(_viewed, value)] if name in ("probes", "failures") else value


def _viewed(call: Call[Any]) -> Any:
    """Return the call itself, unless the name of an argument is one that we use too."""
    given = call.given
    if isinstance(given, NamedArguments):
        ours = (name in vars(given) or hasattr(type(given), name) for name in given.arguments)
        return _CallView(call) if any(ours) else call
    return call


def in_authors_view(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Wrap a claim about calls, or the evidence from one. What it prints is dropped."""

    @wraps(function)
    def wrapped(calls: Any) -> Any:
        try:
            with redirect_stdout(io.StringIO()):
                return function(
                    _viewed(calls) if isinstance(calls, Call) else [*map(_viewed, calls)]
                )
        except Mismatch as mismatch:
            mismatch.call = getattr(mismatch.call, "_call", mismatch.call)
            raise

    return wrapped
