"""The smallest input that fails in the same way. Nothing here can change a verdict."""

from collections.abc import Callable

import numpy as np

from graders.engine import exploration
from graders.engine.display import count_entries, size_of
from graders.engine.examination import Examination
from graders.engine.rubric import Check
from graders.numerics import tables
from graders.numerics.measures import Array
from graders.numerics.tables import Role, Table
from graders.problems.call import Mismatch
from graders.problems.problem import Case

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
SMALLEST = 2


def smallest(examination: Examination, check: Check, failure: Mismatch) -> Mismatch:
    fault = failure.call.answer.fault
    if check.together or check.kind == "memory" or (fault and fault.fatal):
        return failure
    alike = [other for other in examination.mismatches(check) if other.symptom == failure.symptom]
    if failure.as_digits and (crafted := _near_singular(alike, failure)):
        return _least(crafted)
    best = _least(alike)
    entries = count_entries(best.call.case)
    if entries <= SMALLEST:
        return best
    # Only a trait that every failure has can be what the fault needs.
    needed = [
        form for trait, form in FORMS.items() if all(trait in m.call.case.traits for m in alike)
    ]
    budget, problem = examination.spare_time(), type(failure.call.given)

    def fails(X: Array, k: int) -> bool:
        nonlocal best
        table = Table(needed[0](X) if needed else X, k)
        case = Case.posed(problem, table, np.random.default_rng(0))
        if case is None or budget.left <= 0:
            return False
        found = check.mismatch(examination.ask([case], budget))
        if found is None or found.symptom != failure.symptom:
            return False
        best = _least([best, found])
        return True

    exploration.search(fails, entries, examination.seed)
    return best


def _near_singular(alike: list[Mismatch], failure: Mismatch) -> list[Mismatch]:
    """Lost digits need a singular value that is tiny, where small integers give one that is 0."""
    if failure.call.case.role is Role.PROBE:
        return []
    return [other for other in alike if "near-singular" in other.call.case.traits]


def _least(failures: list[Mismatch]) -> Mismatch:
    fewest = min(count_entries(failure.call.case) for failure in failures)
    shortlist = [failure for failure in failures if count_entries(failure.call.case) == fewest]
    return min(shortlist, key=lambda failure: size_of(failure.call.case))
