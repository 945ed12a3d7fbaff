"""Runs the learner's code with some statements replaced, for the search for the wrong line."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from graders.runners.worker.calling import Json
from graders.runners.worker.importer import Importer, PlainError, compiled
from graders.runners.worker.previews import RAISES, plain_variables, preview
from graders.runners.worker.values import (
    NUMERIC_TYPES,
    as_floats,
    describe,
    fingerprint_of_bytes,
    variables_of,
)

SEE = "__kata_see__"
TRUE_VALUE = "__kata_true_value__"
PREVIEW = "__kata_preview__"
FIRST_TURNS = 3
"""Of an expression in a loop, this many values are kept, and then the last."""


class Patch(NamedTuple):
    """A top-level statement, to be run again in its new form."""

    file: str
    line: int
    text: str


class Trial(NamedTuple):
    patches: tuple[Patch, ...]
    max_lines: int
    """How many of the learner's lines a call may run, because edits make endless loops."""
    max_size: int | None = None
    """The size of the largest array that a call may make. With it, each variable is reported,
    and an infinity raises, because LAPACK may never return from one."""
    true_values: dict[str, list[Any]] | None = None
    """By name, the values that the patches put in, with one for each turn of a loop."""
    previews: Sequence[tuple[int, str]] = ()
    """Expressions to work out, each with the number of the place in the patches to do so at."""


class Patcher:
    """Applies a trial's patches, and watches the call that follows."""

    def __init__(self, importer: Importer):
        self.importer = importer
        self._patches: tuple[Patch, ...] = ()
        self._originals: list[tuple[dict[str, Any], dict[str, Any]]] = []
        self._watch: _Watch | None = None

    def apply(self, patches: tuple[Patch, ...]) -> None:
        """Undo the earlier patches, and run these."""
        if patches == self._patches:
            return
        for namespace, original in self._originals:
            namespace.clear()
            namespace.update(original)
        namespaces = self.importer.namespaces
        self._originals = [(namespace, dict(namespace)) for namespace in namespaces.values()]
        self._patches = (Patch("", 0, ""),)  # equal to no others, in case one raises
        for patch in patches:
            namespace = namespaces[patch.file]
            before = dict(namespace)
            exec(compiled(*patch), namespace)
            # A function may have been imported elsewhere, or be known by another name.
            new = {id(old): namespace[name] for name, old in before.items() if callable(old)}
            for other in namespaces.values():
                other.update({name: new[id(old)] for name, old in other.items() if id(old) in new})
        self._patches = patches

    @contextmanager
    def limited(self, trial: Trial) -> Iterator[None]:
        """Hold the learner's code to the trial's limits, and record what it does."""
        self._watch = watch = _Watch(trial)
        files, builtins, earlier = self.importer.files, self.importer.builtins, sys.gettrace()
        hooks = {SEE: watch.see, TRUE_VALUE: watch.true_value, PREVIEW: watch.preview}
        usual_print = builtins["print"]
        builtins |= {"print": _print_without_arrays, **hooks}
        sys.settrace(
            lambda frame, *_: watch.tracer(frame) if frame.f_code.co_filename in files else None
        )
        try:
            with np.errstate(divide="raise", over="raise") if trial.max_size else np.errstate():
                yield
        except MemoryError:
            raise PlainError("It ran out of memory.") from None
        finally:
            sys.settrace(earlier)
            builtins |= {"print": usual_print, **dict.fromkeys(hooks)}

    def take_report(self) -> Json:
        """Return what the latest trial recorded, and forget it."""
        watch, self._watch = self._watch, None
        return watch.report() if watch else {}


class _Watch:
    """What one call has done so far."""

    def __init__(self, trial: Trial):
        self._trial = trial
        self._line_count = 0
        self._lines: set[tuple[str, int]] = set()
        self._variables: dict[tuple[str, int, str], Any] = {}
        self._seen: dict[int, tuple[list[Any], list[Any]]] = {}
        self._turns: dict[str | int, int] = {}
        self._previews: dict[int, tuple[int, list[Any]]] = {}

    def tracer(self, start: FrameType) -> Callable[..., Any]:
        """Return the function that Python calls before each line of one frame."""
        file, line, trial = start.f_code.co_filename, start.f_lineno, self._trial
        held = dict(variables_of(start)) if trial.max_size else {}

        def trace(frame: FrameType, _event: str, _argument: object) -> Callable[..., Any]:
            nonlocal line
            self._line_count += 1
            if self._line_count > trial.max_lines:
                raise PlainError("It ran for too long.")
            for name, value in variables_of(frame).items() if trial.max_size else ():
                if type(value) is list and value and value[-1] is value:
                    raise PlainError("A list holds itself, and NumPy would read it without end.")
                if held.get(name) is not value:
                    held[name] = value
                    self._note((file, line, name), value)
            line = frame.f_lineno
            self._lines.add((file, line))
            return trace

        return trace

    def _note(self, place: tuple[str, int, str], value: Any) -> None:
        if type(value) in NUMERIC_TYPES:
            if getattr(value, "size", 1) > self._trial.max_size:  # type: ignore[operator]
                raise PlainError("It made a far larger array than the learner's.")
            self._variables[place] = value

    def see(self, node: int, value: Any) -> Any:
        """Note the value of an expression, and return it. Expressions stay in order of time."""
        _, turns = self._seen.pop(node, (None, []))
        if (numbers := as_floats(value)) is not None:
            turns[FIRST_TURNS:] = [numbers]
        self._seen[node] = describe(value), turns
        return value

    def true_value(self, name: str, first_turn: int = 0) -> Any:
        """Return a true value for this turn of a loop. The last one serves all later turns."""
        turns = (self._trial.true_values or {})[name]
        self._turns[name] = self._turns.get(name, 0) + 1
        value = turns[min(first_turn + self._turns[name], len(turns)) - 1]
        return value.copy() if value.ndim else value.item()

    def preview(self, place: int) -> None:
        """Work out the expressions for a place. If it runs again, only their errors still count."""
        self._turns[place] = turn = self._turns.get(place, 0) + 1
        here = {at: text for at, (own, text) in enumerate(self._trial.previews) if own == place}
        if here and turn == 1:
            variables, tracer = plain_variables(sys._getframe(1)), sys.gettrace()
            sys.settrace(None)  # it slows NumPy, and none of the learner's lines runs here
            found = {at: preview(text, variables) for at, text in here.items()}
            self._previews |= {at: each for at, each in found.items() if each}
            sys.settrace(tracer)
        elif turn == 2:
            kept = self._previews.items()
            self._previews = {at: each for at, each in kept if at not in here or each[0] == RAISES}

    def report(self) -> Json:
        arrays = ((place, as_floats(value)) for place, value in self._variables.items())
        variables = [
            (*place, *fingerprint_of_bytes(array.shape, array.tobytes()))
            for place, array in arrays
            if array is not None
        ]
        seen = [
            [node, *description, [[turn.shape, turn.ravel().tolist()] for turn in turns]]
            for node, (description, turns) in self._seen.items()
        ]
        return {
            "seen": seen,
            "variables": variables,
            "previews": [(at, *each) for at, each in self._previews.items()],
            "lines": sorted(self._lines),
            "count": self._line_count,
        }


def _print_without_arrays(*values: object, **options: Any) -> None:
    """Print all but arrays. Nobody reads what a trial prints, and formatting an array is slow."""
    is_kept = "file" in options
    print(*(value for value in values if is_kept or type(value) is not np.ndarray), **options)
