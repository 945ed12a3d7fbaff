"""The two jobs that Hypothesis does: drawing inputs, and looking for a smaller failing one.

Only small integers and short lists are drawn. Hypothesis mixes literals from local modules into
anything larger, so one seed would give different inputs in a checkout and from a wheel.
"""

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random

import hypothesis
import numpy as np
import platformdirs
from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException

from graders.numerics.measures import Array
from graders.numerics.tables import Recipe

# Or it would leave a .hypothesis folder wherever the grader is run.
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", platformdirs.user_cache_dir("pca-kata"))

RECIPES = 40
SHAPES = sorted(((n, d) for n in range(2, 6) for d in range(1, 5)), key=lambda s: (s[0] * s[1], s))
MOST_TRIES = 16


class _Enough(BaseException):
    """Not an Exception, which Hypothesis would take for a finding."""


def _settings(examples: int, *phases: Phase) -> hypothesis.settings:
    # All explicit, because Hypothesis changes its defaults when it sees that it runs in CI.
    return hypothesis.settings(
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        backend="hypothesis",
    )


@lru_cache(maxsize=1)
def draw_recipes(seed: int) -> list[Recipe]:
    """One draw serves every exercise."""
    index = st.integers(0, 83)  # 84 is a multiple of the number of spectra, and of forms
    recipe = st.tuples(st.integers(2, 24), st.integers(1, 10), st.integers(0, 9), index, index)
    drawn: list[Recipe] = []

    @hypothesis.seed(seed)
    @_settings(2, Phase.generate)  # the first example is always the simplest
    @hypothesis.given(st.tuples(*[recipe] * RECIPES))
    def draw(example: Sequence[tuple[int, int, int, int, int]]) -> None:
        drawn[:] = [Recipe(*numbers) for numbers in example]

    # Hypothesis starts with a full garbage collection, which is quick if there is nothing to see.
    gc.freeze()
    try:
        draw()
    finally:
        gc.unfreeze()
    return drawn


def search(fails: Callable[[Array, int], bool], most_entries: int, seed: int) -> None:
    """Try tables of small integers, each with a k, and shrink towards the least that fails."""
    shapes = [shape for shape in SHAPES if shape[0] * shape[1] <= most_entries]
    tried: dict[tuple[object, ...], bool] = {}

    @st.composite
    def tables(draw: st.DrawFn) -> tuple[tuple[int, int], int, tuple[int, ...]]:
        n, d = draw(st.sampled_from(shapes))
        entries = draw(st.tuples(*[st.integers(0, 5)] * (n * d - 1)))
        # Ending on at least 1 keeps the simplest table from being all zeros, which teaches little.
        return (n, d), draw(st.integers(1, min(n, d))), (*entries, draw(st.integers(1, 5)))

    def attempt(table: tuple[tuple[int, int], int, tuple[int, ...]]) -> bool:
        if table not in tried:
            if len(tried) == MOST_TRIES:
                raise _Enough
            shape, k, entries = table
            tried[table] = fails(np.reshape(entries, shape).astype(float), k)
        return tried[table]

    settings = _settings(MOST_TRIES // 2, Phase.generate, Phase.shrink)
    with suppress(_Enough, HypothesisException):
        hypothesis.find(tables(), attempt, settings=settings, random=Random(seed))
