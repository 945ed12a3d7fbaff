"""Mistakes in the components, scores and variances of a PCA."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graders.mistakes import centring, directions, precision
from graders.mistakes.mistake import EXPLAINED, Mistake, Suspect, agrees, is_multiple, mistake
from graders.numerics.measures import Array, align_signs, leakage, norm
from graders.numerics.truth import Spectrum, centred
from graders.problems.pca import Components
from graders.problems.problem import AboutCentredData

Call = Suspect[Components]


def _decomposes(call: Call, tables: list[Array]) -> bool:
    """Whether the components or the variances are those of one of these tables."""
    if call.subject == "explained":
        count, k = len(call.given.X) - 1, call.given.k
        return call.matches("explained", *(Spectrum(X).squares[:k] / count for X in tables))
    return directions.come_from(call["components"], call.given.truth, tables)


def _projects(call: Call, tables: list[Array]) -> bool:
    Z, components = call["Z"], call["components"]
    is_right = agrees(Z, call.given.truth.matrix @ components)
    return not is_right and any(agrees(Z, X @ components) for X in tables)


def _works_on(call: Call, variants: Callable[[Array], list[Array]]) -> bool:
    tables = variants(call.given.X)
    if call.subject == "Z":
        return _projects(call, tables)
    return _decomposes(call, [*tables, *(centred(X).matrix for X in tables)])


@mistake("not-centered", centring.NOT_CENTERED, "subspace", "variances")
def not_centered(call: Call) -> bool:
    X = call.given.X
    return _decomposes(call, [*centring.raw(X), X / X.std(axis=0)])


@mistake("wrong-axis", centring.WRONG_AXIS, "subspace", "variances", "scores")
def wrong_axis(call: Call) -> bool:
    return _works_on(call, centring.by_rows)


@mistake("wrong-axis", centring.WRONG_AXIS, "subspace", "shapes")
def rows_as_variables(call: Call) -> bool:
    # np.cov without rowvar=False centres each row, and gives a matrix of N x N.
    tables = [centred(X.T).matrix for X in (call.given.X, call.given.truth.matrix)]
    return directions.come_from(call.raw("components"), call.given.truth, tables)


@mistake("global-mean", centring.GLOBAL_MEAN, "subspace", "variances", "scores")
def global_mean(call: Call) -> bool:
    return _works_on(call, centring.by_one_mean)


@mistake("standardized", centring.STANDARDIZED, "subspace", "variances", "scores")
def standardized(call: Call) -> bool:
    return _works_on(call, centring.by_spread)


PROJECTS_UNCENTERED = (
    "You project the raw rows, so every coordinate is off by that of the mean. The directions "
    "were found for the centred table; project that."
)


@mistake("projects-uncentered", PROJECTS_UNCENTERED, "scores")
def projects_uncentered(call: Call) -> bool:
    return _projects(call, centring.raw(call.given.X))


@mistake("left-vectors", directions.LEFT_VECTORS, "subspace", "shapes")
def left_vectors(call: Call) -> bool:
    truth, yours = call.given.truth, call.raw("components")
    return directions.come_from(yours, truth, [truth.matrix.T]) or (
        len(yours) != len(truth.U) and directions.come_from(yours.T, truth, [truth.matrix.T])
    )


@mistake("rows-for-columns", directions.ROWS_FOR_COLUMNS, "subspace", "shapes")
def rows_for_columns(call: Call) -> bool | None:
    V = call.given.truth.V
    return directions.cut_across(call.raw("components"), V) if len(V) == V.shape[1] else None


def _order(call: Call) -> str | None:
    truth, k = call.given.truth, call.given.k
    if call.subject == "explained":
        gaps = np.abs(truth.variances - call.raw("explained").reshape(-1, 1))
        tolerance = max(call.given.noise, EXPLAINED**3) * truth.variances[0]
        found = [int(gap.argmin()) if gap.min() <= tolerance else None for gap in gaps]
    else:
        found = directions.positions(call.raw("components"), truth.V)
    return directions.order_of(found, k, len(truth.sigma))


def _in_order(name: str, sentence: str) -> Mistake:
    def evidence(call: Call) -> bool | None:
        if (
            call.given.truth.rank < len(call.given.truth.sigma) - 1
        ):  # the zero variances have no order
            return None
        return _order(call) == name

    return Mistake(name, sentence, ("variances", "subspace", "shapes"), evidence)


@mistake("off-by-one", directions.OFF_BY_ONE, "shapes")
def one_more_or_less(call: Call) -> bool | None:
    if "rank-deficient" in call.case.traits or "near-singular" in call.case.traits:
        return None
    counts = {call.raw(name).shape[-1] for name in call.given.results if name != "mean"}
    return len(counts - {call.given.k}) == 1 and _order(call) == "off-by-one"


off_by_one = replace(
    _in_order("off-by-one", directions.OFF_BY_ONE), explains=("variances", "subspace")
)
ascending_order = _in_order("ascending-order", directions.ASCENDING)
unsorted = _in_order("unsorted", directions.UNSORTED)

SIGN_MISMATCH = (
    "Your coordinates and directions disagree in sign. Either sign is fine, but flipping a "
    "direction must flip its coordinates too."
)


@mistake("sign-mismatch", SIGN_MISMATCH, "scores")
def sign_mismatch(call: Call) -> bool:
    Z, expected = call["Z"], call.given.truth.matrix @ call["components"]
    return not agrees(Z, expected) and agrees(Z, align_signs(expected, Z))


WHITENED = (
    "Every column of your coordinates has the same length, so the singular values are missing. "
    "Coordinates spread out most along the first component."
)


@mistake("whitened", WHITENED, "scores")
def whitened(call: Call) -> bool:
    count = min(call.given.k, call.given.truth.rank)
    Z = call["Z"][:, :count]
    U, n = align_signs(call.given.truth.U[:, :count], Z), len(Z)
    return any(agrees(Z, U * np.sqrt(size)) for size in (1, n - 1, n)) or (
        count > 1 and is_multiple(Z, U)
    )


def _variances(name: str, sentence: str, models: Callable[[Array, int], list[Array]]) -> Mistake:
    """A mistake that makes `explained` another function of all singular values and N."""

    def evidence(call: Call) -> bool:
        options = models(call.given.truth.sigma, len(call.given.X))
        return call.matches("explained", *(option[: call.given.k] for option in options))

    return Mistake(name, sentence, ("variances",), evidence)


divides_by_n = _variances(
    "divides-by-n",
    "Your variances are (N - 1) / N of the right ones. Did you divide by N? Centring uses up one "
    "degree of freedom.",
    lambda sigma, n: [sigma**2 / n],
)
no_divisor = _variances(
    "no-divisor",
    "Your variances are N - 1 times the right ones. They are sums of squares, which grow with "
    "the number of rows; a variance is an average.",
    lambda sigma, n: [sigma**2],
)
NOT_SQUARED = "Yours follow the singular values, which are lengths. A variance is a squared length."
not_squared = _variances(
    "not-squared",
    NOT_SQUARED,
    lambda sigma, n: (
        [sigma / m**power for m in (n - 1, n) for power in (0, 0.5, 1)] + [2 * sigma / (n - 1)]
    ),
)
RATIO_FOR_VARIANCE = "Yours are shares of the variance. This asks for the variances themselves."
cumulative = _variances(
    "cumulative",
    "Yours are running totals. Each entry should belong to one component alone.",
    lambda sigma, n: [np.cumsum(sigma**2) / total for total in (n - 1, np.sum(sigma**2))],
)
percent = _variances(
    "percent",
    "Yours are percentages of the total. This asks for the variances themselves.",
    lambda sigma, n: [100 * sigma**2 / np.sum(sigma**2)],
)


@mistake("ratio-for-variance", RATIO_FOR_VARIANCE, "variances")
def ratio_for_variance(call: Call) -> bool:
    kept = call.given.expected["explained"]
    return call.matches("explained", kept / call.given.truth.variances.sum(), kept / kept.sum())


GENERAL_EIG = (
    "These come from a general eigensolver, which does not know that the matrix is symmetric. At "
    "ties and zero variances its vectors turn complex or skewed. Look at np.linalg.eigh."
)


@mistake("general-eig", GENERAL_EIG, "shapes", "orthonormal")
def general_eig(call: Call) -> bool:
    truth, components = call.given.truth, call.raw("components")
    if components.dtype.kind == "c":
        return True
    gaps = np.append(-np.diff(truth.squares), truth.squares[-1])
    has_ties = gaps.min() <= EXPLAINED * truth.squares[0]
    are_eigenvectors = (
        leakage(call["components"], truth.V, truth.squares) <= truth.squares_tolerance
    )
    lengths = np.linalg.norm(components, axis=0)
    are_unit = lengths.min() > 0.01 and lengths.max() < 1 + truth.unit
    cosines = np.abs(np.triu((components / lengths).T @ (components / lengths), 1))
    # The real parts of a complex pair are parallel, but short. A unit copy is some other slip.
    is_copy = cosines.max() > 1 - truth.unit and lengths.min() > 1 - truth.unit
    return bool(
        has_ties and are_eigenvectors and are_unit and cosines.max() > truth.unit and not is_copy
    )


NEGATIVE_EIGENVALUE = (
    "Rounding can leave an eigenvalue that should be zero just below it, and a negative number "
    "has no real root. Decide what such a value should become."
)


def is_root_of_negative(call: Suspect[AboutCentredData], *names: str) -> bool:
    """Whether values are undefined just where an eigenvalue may have been rounded below zero."""
    truth, fault = call.given.truth, call.answer.fault
    doubtful = truth.squares <= truth.squares_tolerance
    if fault:
        complaints = ("math domain error", "expected a nonnegative input", "encountered in sqrt")
        return bool(doubtful.any()) and any(words in fault.message for words in complaints)
    values = np.vstack([call.raw(name) for name in names])
    undefined = (np.isnan(values) | (values.imag != 0)).any(axis=0)
    return bool(undefined.any() and doubtful[: len(undefined)][undefined].all() and not doubtful[0])


@mistake("negative-eigenvalue", NEGATIVE_EIGENVALUE, "variances", "scores", "shapes")
def negative_eigenvalue(call: Call) -> bool:
    if not call.answer.fault and call.raw("components").dtype.kind == "c":
        return False
    return is_root_of_negative(call, *(name for name in call.given.results if name != "mean"))


ONE_PASS = (
    "Your answer falls apart far from the origin. Subtracting the squared mean from raw sums of "
    "squares cancels nearly every digit; centre first, then multiply."
)


def is_cancelled(call: Suspect[AboutCentredData], squares: Array) -> bool:
    """Whether squared singular values err as a difference of raw sums of squares would."""
    truth, X = call.given.truth, call.given.X
    error = np.abs(squares - truth.squares[: len(squares)]).max()
    is_far = norm(truth.mean) > norm(truth.matrix) or X.dtype.kind == "i"
    bound = truth.unit * norm(X.astype(float)) ** 2
    overflows = X.dtype.kind == "i" and bound / truth.unit > np.iinfo(np.int64).max
    return bool(is_far and (error <= bound or overflows))


@mistake("one-pass-covariance", ONE_PASS, "variances", "subspace")
def one_pass_covariance(call: Call) -> bool:
    squares = call["explained"] * (len(call.given.X) - 1)
    is_offset = "large-offset" in call.case.traits
    return is_offset and call.is_right("mean") and is_cancelled(call, squares)


@mistake("rounded", precision.rounded.sentence, "variances", "subspace", "stability")
def rounded_on_the_way(call: Call) -> bool:
    """Singular values, the covariance or the table were rounded, and then worked with."""
    probe = next(probe for probe in call.probes if probe.given.k == probe.given.X.shape[1])
    components, explained, count = probe["components"], probe["explained"], len(probe.given.X) - 1
    steps = [np.sqrt(explained * count), explained * count, components * explained @ components.T]
    steps += [probe["Z"] @ components.T] if "Z" in probe.given.results else []
    is_near = np.abs(explained - probe.aligned("explained")).max() <= 0.1 * explained.max()
    return is_near and any(precision.decimals_of(step, 2e-13) is not None for step in steps)


@mistake("thresholded", precision.thresholded.sentence, "shapes")
def drops_small_components(call: Call) -> bool:
    kept, sigma = call.raw("components").shape[1], call.given.truth.sigma
    is_small = kept < call.given.k and sigma[kept] <= EXPLAINED * max(sigma[0], 1)
    return bool(is_small) and not any(
        probe.unreadable for probe in call.probes if probe.given.k < 5
    )


OF_THE_DATA = [
    centring.mean_of_rows,
    wrong_axis,
    rows_as_variables,
    not_centered,
    centring.mean_of_everything,
    global_mean,
    standardized,
    projects_uncentered,
]
OF_THE_RESULTS = [
    left_vectors,
    rows_for_columns,
    one_more_or_less,
    off_by_one,
    ascending_order,
    unsorted,
    sign_mismatch,
    whitened,
    divides_by_n,
    no_divisor,
    not_squared,
    ratio_for_variance,
    cumulative,
    percent,
    centring.zero_mean_returned,
    centring.mean_shape,
    general_eig,
    negative_eigenvalue,
    drops_small_components,
]
OF_PRECISION = [rounded_on_the_way, *precision.LAST, one_pass_covariance]
