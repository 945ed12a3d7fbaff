"""An exercise's problems, checks and mistakes, loaded from its folder."""

import hashlib
import importlib
import sys
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from graders.authoring import claims, form_mistakes
from graders.authoring.checks import Check
from graders.authoring.mistakes import Mistake
from graders.authoring.problem import Case, Problem
from graders.catalog import Exercise


@dataclass(frozen=True)
class Rubric:
    problems: list[Any]
    """A subclass of Problem for each graded function."""
    checks: list[Check]


@cache
def rubric_of(exercise: Exercise) -> Rubric:
    problems = {
        value.function: value
        for value in _contents(exercise, "problem").values()
        if isinstance(value, type) and issubclass(value, Problem) and hasattr(value, "function")
    }
    checks = [
        replace(value, name=name)
        for name, value in (vars(claims) | _contents(exercise, "checks")).items()
        if isinstance(value, Check)
    ]
    return Rubric([problems[function] for function in exercise.functions], checks)


def mistakes_of(exercise: Exercise) -> list[Mistake]:
    """Root causes come before their effects. They are loaded only after a failure."""
    return [*form_mistakes.FIRST, *_contents(exercise, "mistakes")["MISTAKES"]]


@lru_cache(maxsize=32)  # a batch or a watch works out inputs and truth only once
def cases_of(problem: Any, seed: int) -> list[Case]:
    # Hashed, so that nothing which the learner's code is sent leads back to the seed.
    entropy = hashlib.sha256(f"{seed} {problem.function}".encode()).digest()
    drawn = problem.drawn_cases(np.random.default_rng(int.from_bytes(entropy)))
    return [*_fixed_cases(problem), *drawn]


@cache
def _fixed_cases(problem: type[Problem]) -> list[Case]:
    rng = np.random.default_rng(0)
    cases = [Case.from_table(problem, table, rng) for table in problem.domain.fixed_tables]
    return [*filter(None, cases), *problem.fixed_cases(rng)]


def _contents(exercise: Exercise, module: str) -> dict[str, Any]:
    """The folder is imported as a package, by its path, so its files can import one another."""
    name = f"kata_{exercise.name}_{hashlib.sha256(bytes(exercise.folder)).hexdigest()[:8]}"
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(exercise.folder)]
    return vars(importlib.import_module(f"{name}.{module}"))
