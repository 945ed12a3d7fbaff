"""The smallest input that fails in the same way. Nothing here can change a verdict."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from graders.authoring import Case, Mismatch, Problem, Role, Table
from graders.authoring.checks import Check
from graders.authoring.numerics import tables
from graders.authoring.numerics.measures import Array, norm
from graders.grading.feedback.display import (
    MAX_ENTRIES,
    call_text,
    count_entries,
    seeded_normal,
    size_of,
)
from graders.grading.feedback.faults import wrong_results
from graders.grading.verdict.diagnosis import ConfirmedMistake, confirms
from graders.grading.verdict.run import ExerciseRun, ask, spare_time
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
DISTINCT_SIZES = [[0, 0, 1], [0, 2, 0], [4, 1, 3], [1, 0, 0]]
ABOUT_SHAPES = ("ValueError", "IndexError", "AxisError", "LinAlgError")
TRIES_PER_SHAPE = 3
SMALLEST = 2
MAX_STEPS = 8
MAX_COMPARED = 10
TIED = 0.05
"""Singular values that differ by less than this share leave their directions unclear."""


def smallest(
    run: ExerciseRun,
    runner: Runner,
    check: Check,
    failure: Mismatch,
    cause: ConfirmedMistake | None,
) -> Mismatch:
    """Return the failure on the smallest input that still shows the whole fault and its cause."""
    crash = failure.call.answer.crash
    if check.together or check.kind == "memory" or run.loaded.crash or (crash and crash.ending):
        return failure
    is_generic = failure.call in run.ordinary and not crash
    wrong = set(wrong_results(failure.call))
    shows_cause = bool(cause and confirms(run, cause, failure))

    def shows_the_fault(other: Mismatch) -> bool:
        if not _are_alike(other, failure):
            return False
        if is_generic and (_has_a_tie(other.call.case) or wrong - {*wrong_results(other.call)}):
            return False
        return not (cause and shows_cause) or confirms(run, cause, other)

    same = _like(failure, run, check)
    fewest_first = sorted(same, key=lambda other: count_entries(other.call.case))
    alike = [*filter(shows_the_fault, fewest_first[:MAX_COMPARED])] or [failure]
    if failure.as_digits and (crafted := _near_singular(same, failure)):
        return _least(crafted)
    best, budget = _least(alike), spare_time(run.job)
    rng, problem = np.random.default_rng(0), type(failure.call.given)

    def failures_among(cases: Iterable[Case | None]) -> list[Mismatch]:
        asked = [case for case in cases if case and budget.left > 0]
        found = (check.mismatch([call]) for call in ask(runner, asked, budget))
        return [other for other in found if other and shows_the_fault(other)]

    def failures_on(candidates: Iterable[Table]) -> list[Mismatch]:
        return failures_among(Case.from_table(problem, table, rng) for table in candidates)

    if problem.domain is None:
        examples = [call.given for call in run.calls if type(call.given) is problem]
        return _step_by_step(best, examples, failures_among)
    # Only a trait that every failure has can be what the fault needs.
    needed = [form for form in FORMS if all(form in other.call.case.traits for other in same)]
    # Shapes are easiest to tell apart where N, D and k all differ.
    if crash and crash.error in ABOUT_SHAPES and failure.call in run.ordinary:
        for clear in failures_on([Table(np.array(DISTINCT_SIZES, float), 2)]):
            if not call_text(clear.call.case)[1]:
                return clear
    entries, table = count_entries(best.call.case), best.call.case.table
    has_fractions = bool(table and (table.X % 1).any())
    for n, d in SHAPES if entries > SMALLEST or has_fractions else ():
        is_easier = n * d <= entries or (has_fractions and is_generic)
        if is_easier and (found := failures_on(_small_tables((n, d), needed, rng))):
            if n * d <= entries:
                return _least([best, *found])
            return min(best, _least(found), key=lambda each: len(call_text(each.call.case)[0]))
    return (table and entries > MAX_ENTRIES and _seeded(table, failures_on)) or best


def _like(failure: Mismatch, run: ExerciseRun, check: Check) -> list[Mismatch]:
    """Return the failures of the same kind. If generic input fails, the smallest few will do."""
    if failure.call.case.role is not Role.PROBE:
        return [other for other in run.failures(check) if _are_alike(other, failure)]
    fewest_first = sorted(run.calls_for[check], key=lambda call: count_entries(call.case))
    found = filter(None, (check.mismatch([call]) for call in fewest_first))
    alike = (other for other in found if _are_alike(other, failure))
    return [*islice(alike, MAX_COMPARED), failure]


def _are_alike(one: Mismatch, other: Mismatch) -> bool:
    """Return whether two failures are the same. A value that has blown up would mislead."""
    return one.symptom == other.symptom and _has_blown_up(one) == _has_blown_up(other)


def _has_a_tie(case: Case) -> bool:
    """Return whether the input's table, raw or centred, has two equal singular values above 0."""
    if case.table is None or case.table.X.size > MAX_ENTRIES:
        return False
    X = case.table.X.astype(float)
    spectra = (np.linalg.svd(table, compute_uv=False) for table in (X, X - X.mean(axis=0)))
    return any(np.any((S[1:] > (1 - TIED) * S[:-1]) & (S[1:] > TIED * S[0])) for S in spectra)


def _has_blown_up(failure: Mismatch) -> bool:
    yours, expected = failure.yours, failure.expected
    if isinstance(yours, np.ndarray) and isinstance(expected, np.ndarray):
        return norm(yours) > 1e4 * (norm(expected) + 1)
    return False


def _step_by_step(
    best: Mismatch,
    examples: list[Problem],
    failures_among: Callable[[Iterable[Case]], list[Mismatch]],
) -> Mismatch:
    """Cut down and round an input that is not made from a table."""
    for _ in range(MAX_STEPS):
        found = failures_among(Case(given) for given in best.call.given.simpler(examples))
        if (simplest := _least([best, *found])) is best:
            break
        best = simplest
    return best


def _seeded(table: Table, failures_on: Callable[[list[Table]], list[Mismatch]]) -> Mismatch | None:
    """Return the failure on the smallest random table, which takes one line to make."""
    shape, best = list(table.X.shape), None
    for axis, passing in enumerate((1, 0)):
        size = shape[axis]
        while size > passing:
            n, d = (size, shape[1]) if axis == 0 else (shape[0], size)
            random = Table(seeded_normal((n, d)), min(table.k, n, d), role=Role.DEEP)
            if found := failures_on([random]):
                shape[axis], best = size, found[0]
            else:
                passing = size
            size = (passing + shape[axis]) // 2
        if best is None:
            return None
    return best


def _small_tables(
    shape: tuple[int, int], traits: list[str], rng: np.random.Generator
) -> Iterator[Table]:
    for largest in range(1, TRIES_PER_SHAPE + 1):
        X = rng.integers(0, 2 * largest, shape).astype(float)
        X[0, -1], X[-1, -1] = 0, largest  # a constant table would teach little
        for k in sorted({1, min(2, *shape), min(shape)}):
            yield Table(FORMS[traits[0]](X), k, tuple(traits[:1])) if traits else Table(X, k)


def _near_singular(alike: list[Mismatch], failure: Mismatch) -> list[Mismatch]:
    """Return the failures with a tiny singular value, which small integers never give."""
    if failure.call.case.role is Role.PROBE:
        return []
    return [other for other in alike if "near-singular" in other.call.case.traits]


def _least(failures: list[Mismatch]) -> Mismatch:
    fewest = min(count_entries(failure.call.case) for failure in failures)
    shortlist = [failure for failure in failures if count_entries(failure.call.case) == fewest]
    return min(shortlist, key=lambda failure: size_of(failure.call.case))
