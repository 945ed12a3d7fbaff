"""`--deep`: looks for a failing input far beyond the usual ones, with a sweep and Hypothesis."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from typing import Any

import hypothesis
import numpy as np
import platformdirs
from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException

from graders.authoring import Call, Problem
from graders.authoring.numerics import sizes
from graders.authoring.numerics.tables import Recipe
from graders.common.light_dataclass import dataclass
from graders.course.rubric import rubric_of
from graders.grading.verdict.run import ExerciseRun, ask
from graders.runners.protocol import Budget, Runner

# Or it would leave a .hypothesis folder wherever the grader is run.
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", platformdirs.user_cache_dir("pca-kata"))

MAX_ROWS, MAX_COLUMNS = 400, 96
LARGE_SHAPES = [(8, 64), (40, 33), (100, 8), (30, 96), (MAX_ROWS, 5), (70, 64), (300, MAX_COLUMNS)]
EXAMPLES = 600
MAX_SHRINKS = 300

Progress = Callable[[str, int, int], None]
"""Is told the exercise's name, how many inputs are done, and how many there will be."""


class _Stop(BaseException):
    """Ends the search. It is not an Exception, which Hypothesis would take for a failure."""


@dataclass
class _Search:
    run: ExerciseRun
    runner: Runner
    problem: type[Problem]
    budget: Budget
    on_input: Callable[[], None]
    found: Call[Any] | None = None
    shrinks: int = 0

    def attempt(self, recipe: Recipe, salt: int) -> float:
        """Try one input, and return its largest error as a share of the tolerance.

        It raises AssertionError if a check fails.
        """
        self.shrinks += bool(self.found)
        if self.shrinks > MAX_SHRINKS or self.budget.left <= 0:
            raise _Stop
        self.on_input()
        rng = np.random.default_rng([abs(self.run.job.seed), salt])
        with redirect_stdout(io.StringIO()):  # an author's print must not spoil a report
            case = self.problem.deep_case(recipe, rng)
        if case is None:
            return 0
        [call] = ask(self.runner, [case], self.budget)
        if call.was_too_much and (recipe.n > MAX_ROWS or recipe.d > MAX_COLUMNS):
            return 0
        if call.answer.crash and call.answer.crash.ending == "timeout":
            raise _Stop  # right code may well be slow on a large table
        checks = [
            check
            for check in self.run.checks
            if check.reads(case) and not (check.stretch or check.together)
        ]
        if any(check.mismatch([call]) for check in checks):
            self.found = call
            raise AssertionError
        return call.worst_ratio


def search(run: ExerciseRun, runner: Runner, on_progress: Progress) -> list[Call[Any]]:
    """Return the smallest failing call that was found, if any."""
    problems, sweep = rubric_of(run.exercise).problems, list(_sweep())
    examples = EXAMPLES // len(problems)
    total, done = len(problems) * (len(sweep) + examples), 0

    def on_input() -> None:
        nonlocal done
        done += 1
        if done <= total:  # shrinking may take more
            on_progress(run.exercise.name, done, total)

    for problem in problems:
        state = _Search(run, runner, problem, Budget(run.job.options.timeout), on_input)
        with suppress(_Stop, AssertionError, HypothesisException):
            for recipe in sweep:
                state.attempt(recipe, 0)
            _explore(state, examples)
            for recipe in _largest(problem):
                state.attempt(recipe, 0)
        if state.found:
            return [state.found]
    return []


def _sweep() -> Iterator[Recipe]:
    """Yield every N below 30 and then some large shapes, so that no seed is needed to meet them."""
    small = [(n, d) for n in range(2, 30) for d in sorted({1, 2, 3, n // 2, n - 1, n, n + 3})]
    for n, d in [*small, *LARGE_SHAPES]:
        for k in sorted({1, (min(n, d) + 1) // 2, min(n, d)}):
            yield Recipe(n, d, k - 1, 0, 0)


def _largest(problem: type[Problem]) -> Iterator[Recipe]:
    """Yield shapes beyond the problem's large tables, in each direction in which it has one."""
    if problem.large_sizes:
        yield from (Recipe(263, 257, 250, 0, 0), Recipe(257, 263, 250, 0, 0))
    if sizes.VERY_WIDE in problem.large_sizes:
        yield Recipe(5, 2053, 2, 0, 0)
    if sizes.VERY_LONG in problem.large_sizes:
        yield Recipe(100_003, 3, 1, 0, 0)


def _explore(state: _Search, examples: int) -> None:
    index = st.integers(0, MAX_COLUMNS)
    sides = st.integers(2, MAX_ROWS), st.integers(1, MAX_COLUMNS)

    @hypothesis.seed(state.run.job.seed)
    @hypothesis.settings(  # all explicit, because the defaults change when it runs in CI
        max_examples=examples,
        phases=(Phase.generate, Phase.target, Phase.shrink),
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.builds(Recipe, *sides, index, index, index), index)
    def every_check_holds(recipe: Recipe, salt: int) -> None:
        hypothesis.target(float(state.attempt(recipe, salt)))

    every_check_holds()
