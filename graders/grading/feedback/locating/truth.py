"""The true steps of one input, in each form that code may hold them, and how to recognise them."""

import copy
import io
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import field
from functools import cached_property, lru_cache
from types import FrameType
from typing import Any

import numpy as np

from graders.authoring import Problem, Step
from graders.authoring.numerics.measures import Array
from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.course.rubric import contents_of
from graders.runners.answers import Fingerprint
from graders.runners.worker.values import as_floats, fingerprint, numeric_variables

CLOSE = 1e-6
"""How far two fingerprints of one value may differ, as a share of its size."""
MAX_TURNS = 40
ALL, REVERSED, KEPT, KEPT_REVERSED, SMALLEST = (
    "all",
    "reversed",
    "kept",
    "kept reversed",
    "smallest",
)


@dataclass(frozen=True, eq=False, numerous=True)
class Form:
    """One way to hold a step: whole or cut, in either order, and perhaps transposed."""

    step: Step = field(repr=False)
    value: Array = field(repr=False)
    part: str = ALL
    layout: str = ""
    """It is empty, "transposed" or "diagonal", or else names a piece: "row", "column", "entry"."""

    @property
    def is_true(self) -> bool:
        return not self.step.is_mistake and self.part != SMALLEST

    @cached_property
    def key(self) -> str:
        """Return a name that the same form has on every input, and in every turn of a loop."""
        return f"{self.step.name}, {self.part}, {self.layout}"

    @cached_property
    def _sums(self) -> tuple[int, float, float]:
        """Return which sum of a fingerprint counts, its true value, and its tolerance."""
        index = (3 if self.layout == "transposed" else 2) if self.step.sign_free else 1
        return index, fingerprint(self.value)[index], CLOSE * float(np.abs(self.value).sum())  # type: ignore[return-value]

    def matches(self, found: Fingerprint) -> bool:
        index, total, tolerance = self._sums
        return bool(abs(found[index] - total) <= tolerance)  # type: ignore[operator]


class Truth:
    """All that is known to be true of one input."""

    def __init__(self, exercise: Exercise, given: Problem):
        with np.errstate(all="ignore"):
            self.steps = [*_own_steps(exercise, given), *_results(given), *_arguments(given)]
        self._matches: dict[Fingerprint, Form | None] = {}

    @cached_property
    def forms(self) -> list[Form]:
        return [form for step in self.steps for form in _forms(step)]

    @cached_property
    def _by_shape(self) -> dict[tuple[int, ...], list[Form]]:
        found = defaultdict(list)
        pieces = [piece for form in self.forms for piece in _last_pieces(form)]
        for form in sorted([*self.forms, *pieces], key=lambda form: not form.is_true):
            if np.count_nonzero(form.value):  # zeros to start from are no step
                found[form.value.squeeze().shape].append(form)
        return found

    def match(self, found: Fingerprint) -> Form | None:
        """Return the first form with this fingerprint, if there is one."""
        if found not in self._matches:
            forms = self._by_shape.get(found[0], ())
            self._matches[found] = next((form for form in forms if form.matches(found)), None)
        return self._matches[found]

    def recognise(self, value: Array) -> Form | None:
        """Return the form that a value is, or else the true step of which it is a piece."""
        with np.errstate(all="ignore"):
            return self.match(fingerprint(value)) or self._piece(value.squeeze())

    def turns_of(self, key: str) -> list[Array]:
        """Return a form's value in each turn of a loop. Most steps have only one."""
        steps = (step for step in self.steps if key.startswith(step.name))
        values = [form.value for step in steps for form in _forms(step) if form.key == key]
        return [value for value in values if value.shape == values[0].shape]

    @cached_property
    def _wholes(self) -> list[tuple[Step, Array]]:
        """Return each true step that has rows or entries, with its value."""
        forms = (
            form for form in self.forms if form.is_true and form.part == ALL and not form.layout
        )
        return [
            (form.step, form.value.squeeze())
            for form in forms
            if form.value.squeeze().ndim in (1, 2)
        ]

    def _piece(self, value: Array) -> Form | None:
        if value.ndim > 1 or not value.any() or not (value % 1).any():
            return None
        for step, whole in self._wholes:
            pieces = {"row": whole, "column": whole.T} if value.ndim else {"entry": whole.ravel()}
            for layout, candidates in pieces.items():
                if candidates.shape[1:] == value.shape and whole.size > value.size:
                    yours, true = (
                        (abs(value), abs(candidates)) if step.sign_free else (value, candidates)
                    )
                    gaps = np.abs(true - yours).reshape(len(true), -1).max(axis=1)
                    if gaps.min() <= CLOSE**1.5 * np.abs(value).max():
                        return Form(step, value, ALL, layout)
        return None


@lru_cache(maxsize=64)
def truth_of(exercise: Exercise, given: Problem) -> Truth:
    return Truth(exercise, given)


def _forms(step: Step) -> Iterator[Form]:
    if (whole := as_floats(step.value)) is None or not np.isfinite(whole).all():
        return
    parts = [(ALL, whole)]
    if step.keep is not None and whole.ndim:
        kept, smallest = whole[..., : step.keep], whole[..., -step.keep :]
        parts = [
            (KEPT, kept),
            *parts,
            (REVERSED, whole[..., ::-1]),
            (KEPT_REVERSED, kept[..., ::-1]),
        ]
        parts += [(SMALLEST, smallest), (SMALLEST, smallest[..., ::-1])]
    for part, value in parts:
        yield Form(step, value, part)
        if value.ndim == 2:
            yield Form(step, value.T, part, "transposed")
        elif value.ndim == 1 and step.keep is not None and part in (ALL, KEPT):
            yield Form(step, np.diag(value), part, "diagonal")


def _last_pieces(form: Form) -> Iterator[Form]:
    """Yield what a loop over the rows or the entries of a step holds in its last turn."""
    if form.part == ALL and not form.layout and form.is_true and form.step.keep is None:
        if form.value.squeeze().ndim == 2:
            yield Form(form.step, form.value[-1], ALL, "row")
        if form.value.size > 1 and form.value.flat[-1] % 1:
            yield Form(form.step, np.array(form.value.flat[-1]), ALL, "entry")


def _arguments(given: Problem) -> Iterator[Step]:
    for name, value in given.arguments.items():
        if not isinstance(value, int):
            yield Step(f"the argument `{name}`", value)


def _results(given: Problem) -> Iterator[Step]:
    for name, value in given.expected.items():
        label = "the result" if name == "result" else f"the result `{name}`"
        is_by_rows = given.sign_free.get(name, 0) != 0
        yield Step(label, value.T if is_by_rows else value, sign_free=name in given.sign_free)


def _own_steps(exercise: Exercise, given: Problem) -> list[Step]:
    """Return the steps of the exercise's steps.py, or else those that its solution takes."""
    written = contents_of(exercise, "steps")
    if steps := written.get(f"steps_{given.function}") or written.get("steps"):
        found: list[Step] = []
        with suppress(ValueError, ArithmeticError):  # a degenerate input lacks the later steps
            found.extend(steps(given))
        return found
    solution = getattr(type(given), "solution", None)
    if solution is None and exercise.solution_file.parent == exercise.folder:
        solution = contents_of(exercise, "solution").get(given.function)
    return _traced(solution, given, str(exercise.solution_file)) if solution else []


def _traced(solution: Callable[..., Any], given: Problem, file: str) -> list[Step]:
    """Run a solution, and return each value that one of its variables takes."""
    values: dict[str, list[Array]] = defaultdict(list)

    def tracer(start: FrameType, *_: object) -> Callable[..., Any] | None:
        held = {name: as_floats(value) for name, value in numeric_variables(start).items()}

        def trace(frame: FrameType, *_: object) -> Callable[..., Any]:
            for name, value in numeric_variables(frame).items():
                array, old = as_floats(value), held.get(name)
                if array is not None and (old is None or not np.array_equal(array, old)):
                    held[name] = array
                    values[name.removeprefix("self.").strip("_")][MAX_TURNS:] = [array]
            return trace

        return trace if start.f_code.co_filename == file else None

    arguments, earlier = copy.deepcopy(list(given.arguments.values())), sys.gettrace()
    sys.settrace(tracer)
    try:
        with redirect_stdout(io.StringIO()):
            solution(*arguments)
    finally:
        sys.settrace(earlier)
    is_sign_free = bool(given.sign_free)
    # By number, since the names in a private solution may give it away.
    return [
        Step(f"step {number} of a right solution", value, sign_free=is_sign_free and value.ndim > 1)
        for number, turns in enumerate((turns for name, turns in values.items() if name), 1)
        for value in turns
    ]
