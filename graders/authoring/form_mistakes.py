"""Mistakes of form, which can be made in any exercise."""

from itertools import permutations

from graders.authoring.mistakes import FailedCall, mistake, proven_by
from graders.authoring.problem import Problem

mutates_input = proven_by(
    "unchanged",
    "mutates-input",
    "Your function changes its caller's array. Operators such as -= and assignment to a slice "
    "work in place, and np.asarray or a slice makes no copy.",
)


@mistake(
    "forbidden-import",
    "The point is to write it yourself, so other libraries are refused even if they are installed.",
    "shapes",
)
def forbidden_import(call: FailedCall[Problem]) -> bool:
    crash = call.answer.crash
    return crash is not None and (crash.cause or crash).forbidden == "import"


@mistake("forbidden-function", "The point is to write that part yourself.", "shapes")
def forbidden_function(call: FailedCall[Problem]) -> bool:
    return call.answer.crash is not None and call.answer.crash.forbidden == "function"


@mistake(
    "return-order",
    "Your results are right, but not in the order that the docstring lists.",
    "shapes",
    "*",
)
def return_order(call: FailedCall[Problem]) -> bool:
    names = call.given.results
    results = [call.raw(name) for name in names]
    wrong = next((name for name in names if not call.is_right(name)), None)
    if wrong is None or not any(call.is_right(wrong, other) for other in results):
        return False
    return any(all(map(call.is_right, names, order)) for order in permutations(results))


@mistake(
    "transposed-output",
    "A result has the right values, but is transposed. Check what a row is and what a column is.",
    "shapes",
    "*",
)
def transposed_output(call: FailedCall[Problem]) -> bool:
    flipped = [name for name in call.given.results if name != "mean" and _is_flipped(call, name)]
    if any(len(set(call.raw(name).shape)) > 1 for name in flipped):
        return True
    # A square result keeps its shape, so only the other results can show that nothing else is up.
    return bool(flipped) and all(
        name in flipped or call.is_right(name) for name in call.given.results
    )


def _is_flipped(call: FailedCall[Problem], name: str) -> bool:
    yours, expected = call.raw(name), call.given.expected[name]
    if yours.shape == expected.shape and call.is_right(name):
        return False
    return yours.ndim == 2 and yours.T.shape == expected.shape and call.is_right(name, yours.T)


@mistake("percent", "Your values are 100 times too large. Return fractions, not percentages.")
def percent(call: FailedCall[Problem]) -> bool:
    return call.matches(call.failed_result, 100 * call.given.expected[call.failed_result])


@mistake(
    "not-truncated",
    "Your result starts with the right values, and goes on past them. Keep only as many as are "
    "asked for.",
    "shapes",
)
def not_truncated(call: FailedCall[Problem]) -> bool:
    yours, expected = call.raw(call.failed_result), call.given.expected[call.failed_result]
    if yours.ndim != expected.ndim or yours.size <= expected.size:
        return False
    return call.is_right(call.failed_result, yours[tuple(map(slice, expected.shape))])


GENERAL_EIG = (
    "You use a general eigensolver, which does not know that the matrix is symmetric. At "
    "ties and zero variances its results become complex or skewed. NumPy has a solver for this."
)


@mistake("general-eig", GENERAL_EIG, "shapes", shown_by=r"\beig(vals)?\b", is_rare=True)
def general_eig(call: FailedCall[Problem]) -> bool:
    return call.mismatch.complaint == "is complex"


LAST = [not_truncated, general_eig]
FIRST = [forbidden_function, forbidden_import, mutates_input, return_order, transposed_output]
