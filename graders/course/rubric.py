"""An exercise's problems, checks and mistakes, loaded from its folder."""

import hashlib
import importlib
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache, partial
from types import ModuleType
from typing import Any

from graders.authoring import claims, form_mistakes
from graders.authoring.checks import Check
from graders.authoring.mistakes import Mistake
from graders.authoring.problem import Problem
from graders.common.errors import KataError, unknown
from graders.common.light_dataclass import dataclass
from graders.course.catalog import POINTS, RECORDING, Exercise
from graders.course.scripts import scripts_of

SIGN_AXES = {"columns": 0, "rows": -1}


@dataclass(frozen=True)
class Rubric:
    problems: list[Any]
    """A subclass of Problem for each graded function."""
    checks: list[Check]


@cache
def rubric_of(exercise: Exercise) -> Rubric:
    _check_forbidden_names(exercise)
    problems, functions = _problems(exercise), graded_functions(exercise)
    for problem in problems:
        problem.script = scripts_of(exercise).get(problem.function)
    own = _own_checks(exercise)
    checks = [
        replace(claims.shapes, name="shapes"),
        replace(claims.unchanged, name="unchanged"),
        *own,
    ]
    for name in (
        check.of for check in own if isinstance(check.of, str) and check.of not in functions
    ):
        error = unknown("function", name, functions)
        raise KataError(f"{exercise.place}/checks.py: {error}")
    left = POINTS - sum(check.points for check in checks)
    if left < 0 or any(bool(check.points) == check.stretch for check in own):
        raise KataError(
            f"{exercise.place}/checks.py: each check needs points or stretch=True, "
            f"and together they may have at most {POINTS - 2}."
        )
    # The points that are left go to comparing each function's results with the right ones.
    for at, problem in enumerate(problems if left else ()):
        share = left // len(problems) + (at < left % len(problems))
        checks.append(claims.values_of(problem, share, is_alone=len(problems) == 1))
    return Rubric(problems, checks)


def graded_functions(exercise: Exercise) -> list[str]:
    """Return the names of what a grading calls: the learner's functions, and then the scripts."""
    plain = [name for name in exercise.functions if name not in exercise.classes]
    return [*plain, *scripts_of(exercise)]


def _check_forbidden_names(exercise: Exercise) -> None:
    """Raise the author's error for a misspelt name, which would otherwise fail every learner."""
    for name in exercise.forbid:
        from graders.runners.worker.forbidden import functions_named

        try:
            functions_named(name)
        except LookupError as error:
            raise KataError(f"{exercise.place}/exercise.toml, forbid: {error}") from None


def _own_checks(exercise: Exercise) -> list[Check]:
    return [
        replace(value, name=name, test=_as_written_for(exercise, value.test))
        for name, value in contents_of(exercise, "checks").items()
        if isinstance(value, Check)
    ]


def has_own_checks(exercise: Exercise) -> bool:
    """Return whether the exercise's checks.py holds a check that is worth points."""
    return any(check.points for check in _own_checks(exercise))


def mistakes_of(exercise: Exercise) -> list[Mistake]:
    """Load the mistakes that can be named, with root causes before their effects.

    A mistakes.py may order its own in MISTAKES, and rule out shared ones by name in IMPOSSIBLE.
    """
    contents = contents_of(exercise, "mistakes")
    defined = [value for value in contents.values() if isinstance(value, Mistake)]
    own = contents.get("MISTAKES", defined)
    own = [replace(each, evidence=_as_written_for(exercise, each.evidence)) for each in own]
    listed = [*form_mistakes.FIRST, *own, *form_mistakes.LAST]
    return [mistake for mistake in listed if mistake.name not in contents.get("IMPOSSIBLE", ())]


def _as_written_for(exercise: Exercise, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Return a check's or a mistake's function, wrapped if the exercise is written as a pack's."""
    if not exercise.holds_solution:
        return function
    from graders.authoring.authors_view import in_authors_view

    return in_authors_view(function)


def compares_values(exercise: Exercise, problem: type[Problem]) -> bool:
    """Return whether answers are compared with the solution's, besides any own checks."""
    return any(check.of is problem for check in rubric_of(exercise).checks)


def _problems(exercise: Exercise) -> list[type[Problem]]:
    if exercise.is_recorded:
        from graders.course import recording

        return [*recording.read((exercise.folder / RECORDING).read_bytes())]
    written = {
        value.function: value
        for value in contents_of(exercise, "problem").values()
        if isinstance(value, type) and issubclass(value, Problem) and hasattr(value, "function")
    }
    return [
        written.get(function) or _derived(exercise, function)
        for function in graded_functions(exercise)
    ]


def _derived(exercise: Exercise, function: str) -> type[Problem]:
    from graders.authoring.derived import derive

    where, generators = exercise.place, contents_of(exercise, "inputs")
    solution = _solution(exercise, function)
    inputs = generators.get(f"inputs_{function}") or generators.get("inputs")
    if not callable(inputs):
        raise KataError(f"{where} needs an inputs.py with a function inputs(rng).")
    by_function = (
        exercise.results
        if exercise.results and isinstance(exercise.results[0], list)
        else [exercise.results]
    )
    names = dict(zip(graded_functions(exercise), by_function, strict=False)).get(function, [])
    problem = derive(solution, inputs, where=where, function=function, results=[*map(str, names)])
    if large := generators.get(f"large_inputs_{function}") or generators.get("large_inputs"):
        problem.large_inputs = staticmethod(large)
    known = [name for names in by_function for name in names] or list(problem.results)
    groups = [_sign_group(exercise, item, known) for item in exercise.sign_free]
    own = [group for group in groups if set(group) <= set(problem.results)]
    problem.sign_free = {name: axis for group in own for name, axis in group.items()}
    problem.sign_groups = [list(group) for group in own if len(group) > 1]
    return problem


def _solution(exercise: Exercise, function: str) -> Callable[..., Any]:
    """Return the author's function, or the script with the author's classes put in."""
    defined, script = contents_of(exercise, "solution"), scripts_of(exercise).get(function)
    for name in script.classes.values() if script else [function]:
        if not callable(defined.get(name)):
            kind = "class" if script else "function"
            raise KataError(f"{exercise.place} needs a solution.py with a {kind} called {name}.")
    if script is None:
        return defined[function]  # type: ignore[no-any-return]
    classes = [defined[name] for name in script.classes.values()]
    return partial(contents_of(exercise, "scripts")[function], *classes)


def _sign_group(exercise: Exercise, item: Any, results: list[str]) -> dict[str, int]:
    """Return the axis of each result in one item of sign_free. A bare name means its columns."""
    group = item if isinstance(item, dict) else {str(item): "columns"}
    for name, axis in group.items():
        if name not in results or str(axis) not in SIGN_AXES:
            error = (
                unknown("axis", str(axis), SIGN_AXES)
                if name in results
                else unknown("result", name, results)
            )
            raise KataError(f"{exercise.place}/exercise.toml, sign_free: {error}")
    return {name: SIGN_AXES[axis] for name, axis in group.items()}


def contents_of(exercise: Exercise, module: str) -> dict[str, Any]:
    """Import one file of the exercise's folder, and return its names.

    The folder is imported as a package, by its path, so that its files can import one another.
    """
    if exercise.is_recorded or not (exercise.folder / f"{module}.py").is_file():
        return {}
    place = hashlib.sha256(bytes(exercise.folder)).hexdigest()[:8]
    name = f"kata_{exercise.name}_{place}{exercise.digest}"
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(exercise.folder)]
    # A cached file would leave the solution in one more place, and may outlast a quick edit.
    before, sys.dont_write_bytecode = (
        sys.dont_write_bytecode,
        sys.dont_write_bytecode or bool(exercise.digest),
    )
    try:
        with redirect_stdout(io.StringIO()):
            return vars(importlib.import_module(f"{name}.{module}"))
    except SystemExit as error:
        raise RuntimeError("it ends the program") from error
    finally:
        sys.dont_write_bytecode = before
