"""Code that is wrong only on long or wide input fails, and slow code that is right passes."""

import pytest

from tests.corpus import Sample
from tests.helpers import CATALOG, center_with

# It follows a solution, and has it see the first `kept(size)` entries along one axis of its first
# argument. The others are replaced by copies, so that every shape is still right.
PART_IGNORED = """
import numpy as np
def {function}(first, *rest, _right={function}):
    def spoil(array):
        size = array.shape[{axis}]
        return np.take(array, np.arange(size) % ({kept}), {axis}) if ({kept}) < size else array
    return _right(spoil(first) if hasattr(first, "shape") else map(spoil, first), *rest)
"""
NO_ARRAY = {"make_ill_conditioned", "storage_fraction"}
MOST_ROWS = {
    **dict.fromkeys(("kernel_pca", "pca_gram"), 100),
    "rbf_kernel": 256,
    "power_iteration": 512,
    "incremental_pca": 5000,
    "components_needed": 1000,
}
FUNCTIONS = [
    (exercise, function)
    for exercise in CATALOG.exercises
    for function in exercise.functions
    if function not in NO_ARRAY and function not in exercise.classes
]


@pytest.mark.parametrize(("exercise", "function"), FUNCTIONS, ids=[it[1] for it in FUNCTIONS])
def test_ignoring_the_end_of_a_long_or_wide_input_fails(exercise, function):
    rows = MOST_ROWS.get(function, 10_000)
    chunk = min(rows, 1000)
    faults = [
        (0, f"size // {chunk} * {chunk} or size"),
        (0, rows),
        (-1, 50 if function == "inverse_transform" else 100),
    ]
    for axis, kept in faults:
        code = exercise.solution + PART_IGNORED.format(function=function, axis=axis, kept=kept)
        result = Sample("", exercise.name, "", "", code).grade(locate=False)
        assert (result.status, 5 <= result.score < 10) == ("failed", True), (axis, kept)


def test_total_of_only_the_first_5000_values_fails():
    code = CATALOG.find("explained_ratio").solution + (
        "def components_needed(values, target, _right=components_needed):\n"
        "    return _right(values[:5000], target)"
    )
    assert Sample("", "explained_ratio", "", "", code).grade(locate=False).status == "failed"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("while len(X) > 5000: pass", "passed"),
        ("if len(X) > 5000: raise MemoryError", "passed"),
        ("if len(a := X) > 5000: raise np.linalg.LinAlgError('SVD did not converge')", "passed"),
        ("if len(a := X) > 5000: np.linalg.svd(X[:3] * np.nan)", "failed"),
        ("assert len(X) < 5000", "failed"),
        ("while len(X) % 1000 and len(X) > 1000: pass", "failed"),
    ],
)
def test_only_time_and_memory_are_excused_on_the_largest_input(grade, statement, status):
    [result] = grade({"center.py": center_with(statement)}, timeout=1, locate=False).exercises
    assert result.status == status
