"""The inputs of a graded function: some that never change, and some that the seed draws."""

import hashlib
import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from graders.authoring.problem import Case, Problem
from graders.common.errors import KataError
from graders.course.catalog import PRACTICE_SEED


@lru_cache(maxsize=64)  # a batch or a watch works out inputs and truth only once
def cases_of(problem: Any, seed: int, use_cache: bool = False) -> list[Case]:
    """Return every input. Of the drawn ones, the user's cache only ever gets those of practice."""
    with redirect_stdout(io.StringIO()):  # an author's print must not spoil a report
        fixed, drawn = partial(_fixed_cases, problem), partial(_drawn_cases, problem, seed)
        cases = [
            *_made(problem, "fixed", fixed, use_cache),
            *_made(problem, "practice", drawn, use_cache and seed == PRACTICE_SEED),
        ]
    if not cases:
        raise KataError(f"There is no input for {problem.function}.")
    return cases


def _made(
    problem: type[Problem], part: str, make: Callable[[], list[Case]], use_cache: bool
) -> list[Case]:
    if not use_cache:
        return make()
    from graders.course import case_cache

    return case_cache.load_or_make(problem, part, make)


@cache
def _fixed_cases(problem: type[Problem]) -> list[Case]:
    rng = np.random.default_rng(0)
    tables = problem.domain.fixed_tables if problem.domain else ()
    cases = [Case.from_table(problem, table, rng) for table in tables]
    return [*filter(None, cases), *problem.fixed_cases(rng), *problem.large_cases(rng)]


def _drawn_cases(problem: type[Problem], seed: int) -> list[Case]:
    # Hashed, so that nothing which the learner's code is sent leads back to the seed.
    entropy = hashlib.sha256(f"{seed} {problem.function}".encode()).digest()
    return [*problem.drawn_cases(np.random.default_rng(int.from_bytes(entropy)))]
