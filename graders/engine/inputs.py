"""A function's inputs: its fixed witnesses, and one seeded draw."""

import hashlib
from functools import cache, lru_cache

import numpy as np

from graders.engine.exploration import draw_recipes
from graders.problems.problem import Case, Problem


@lru_cache(maxsize=32)  # a batch or a watch works out inputs and truth only once
def cases_of(problem: type[Problem], seed: int) -> list[Case]:
    # Hashed, so that nothing which the learner's code is sent leads back to the seed.
    entropy = hashlib.sha256(f"{seed} {problem.function}".encode()).digest()
    rng = np.random.default_rng(int.from_bytes(entropy))
    tables = [problem.domain.drawn(recipe, rng) for recipe in draw_recipes(seed)[: problem.draws]]
    drawn = [Case.posed(problem, table, rng) for table in tables]
    return [*_witnesses(problem), *filter(None, drawn)]  # type: ignore[arg-type]


@cache
def _witnesses(problem: type[Problem]) -> list[Case]:
    rng = np.random.default_rng(0)
    posed = [Case.posed(problem, table, rng) for table in problem.domain.witnesses]
    return [*filter(None, posed), *problem.witnesses(rng)]
