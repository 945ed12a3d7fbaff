"""The smallest input that fails in the same way. Nothing here can change a verdict."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from graders.authoring import Case, Mismatch, Role, Table
from graders.authoring.checks import Check
from graders.engine.display import MAX_ENTRIES, count_entries, seeded_normal, size_of
from graders.engine.run import ExerciseRun, ask, spare_time
from graders.numerics import tables
from graders.numerics.measures import Array, norm
from graders.runners.protocol import Runner

FORMS: dict[str, Callable[[Array], Array]] = {
    "integer": lambda X: X.astype(np.int64),
    "float32": lambda X: X.astype(np.float32),
    "Fortran-ordered": np.asfortranarray,
    "strided": tables.strided,
    "tiny-scale": lambda X: np.round(X * 1e-10, 10),
    "huge-scale": lambda X: X * 1e9,
    "large-offset": lambda X: X + 1e8,
}
"""What can be done to small integers to make them the kind of input on which a fault shows."""
SHAPES = sorted(((n, d) for n in range(2, 6) for d in range(1, 5)), key=lambda s: (s[0] * s[1], s))
TRIES_PER_SHAPE = 3
SMALLEST = 2


def smallest(run: ExerciseRun, runner: Runner, check: Check, failure: Mismatch) -> Mismatch:
    crash = failure.call.answer.crash
    if check.together or check.kind == "memory" or run.loaded.crash or (crash and crash.ending):
        return failure
    alike = [other for other in run.failures(check) if _are_alike(other, failure)]
    if failure.as_digits and (crafted := _near_singular(alike, failure)):
        return _least(crafted)
    best, budget = _least(alike), spare_time(run.job)
    rng, problem = np.random.default_rng(0), type(failure.call.given)

    def failures_on(candidates: Iterable[Table]) -> list[Mismatch]:
        cases = [Case.from_table(problem, table, rng) for table in candidates if budget.left > 0]
        found = (check.mismatch([call]) for call in ask(runner, [*filter(None, cases)], budget))
        return [other for other in found if other and _are_alike(other, failure)]

    # Only a trait that every failure has can be what the fault needs.
    needed = [FORMS[it] for it in FORMS if all(it in other.call.case.traits for other in alike)]
    entries, table = count_entries(best.call.case), best.call.case.table
    for n, d in SHAPES if entries > SMALLEST or (table and (table.X % 1).any()) else ():
        if n * d <= entries and (found := failures_on(_small_tables((n, d), needed, rng))):
            return _least([best, *found])
    return (table and entries > MAX_ENTRIES and _seeded(table, failures_on)) or best


def _are_alike(one: Mismatch, other: Mismatch) -> bool:
    """A value that has blown up on a degenerate input would point away from the fault."""
    return one.symptom == other.symptom and _has_blown_up(one) == _has_blown_up(other)


def _has_blown_up(failure: Mismatch) -> bool:
    yours, expected = failure.yours, failure.expected
    if isinstance(yours, np.ndarray) and isinstance(expected, np.ndarray):
        return norm(yours) > 1e4 * (norm(expected) + 1)
    return False


def _seeded(table: Table, failures_on: Callable[[list[Table]], list[Mismatch]]) -> Mismatch | None:
    """A fault that needs only size shows on random numbers, which take one line to make."""
    shape, best = list(table.X.shape), None
    for axis, passing in enumerate((1, 0)):
        size = shape[axis]
        while size > passing:
            n, d = (size, shape[1]) if axis == 0 else (shape[0], size)
            if found := failures_on([Table(seeded_normal((n, d)), min(table.k, n, d))]):
                shape[axis], best = size, found[0]
            else:
                passing = size
            size = (passing + shape[axis]) // 2
        if best is None:
            return None
    return best


def _small_tables(
    shape: tuple[int, int], forms: list[Callable[[Array], Array]], rng: np.random.Generator
) -> Iterator[Table]:
    for largest in range(1, TRIES_PER_SHAPE + 1):
        X = rng.integers(0, 2 * largest, shape).astype(float)
        X[0, -1], X[-1, -1] = 0, largest  # a constant table would teach little
        for k in sorted({1, min(2, *shape), min(shape)}):
            yield Table(forms[0](X) if forms else X, k)


def _near_singular(alike: list[Mismatch], failure: Mismatch) -> list[Mismatch]:
    """Lost digits need a singular value that is tiny, where small integers give one that is 0."""
    if failure.call.case.role is Role.PROBE:
        return []
    return [other for other in alike if "near-singular" in other.call.case.traits]


def _least(failures: list[Mismatch]) -> Mismatch:
    fewest = min(count_entries(failure.call.case) for failure in failures)
    shortlist = [failure for failure in failures if count_entries(failure.call.case) == fewest]
    return min(shortlist, key=lambda failure: size_of(failure.call.case))
