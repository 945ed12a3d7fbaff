"""Mistakes in embedding_search."""

from collections.abc import Callable
from itertools import islice, product

import numpy as np

from graders.authoring import FailedCall, mistake
from graders.authoring.mistakes import Mistake
from graders.authoring.numerics.measures import Array
from graders.authoring.numerics.truth import Spectrum, centred
from graders.katas._pca.mistakes import subspace, wrong_numerics

from .problem import Nearest, squared_distances

Call = FailedCall[Nearest]
MAX_SIGN_CHOICES = 32


def _ranks_by(call: Call, *distances: Array) -> bool:
    """Return whether the answer is what sorting one of these (M, N) tables gives."""
    yours, count = call["indices"], call.given.count
    return any(np.array_equal(yours, np.argsort(each)[:, :count]) for each in distances)


def _predicts(call: Call, fit: subspace.Fit) -> bool:
    return _ranks_by(call, squared_distances(fit.rows @ fit.components, fit.table @ fit.components))


def _measures(name: str, sentence: str, models: Callable[[Array, Array], list[Array]]) -> Mistake:
    """Return a mistake that ranks by another function of the queries' and documents' scores."""

    def evidence(call: Call) -> bool:
        table, rows, components = subspace.right_fit(call.given)
        return _ranks_by(call, *models(rows @ components, table @ components))

    return Mistake(name, sentence, (), evidence)


def _unit(rows: Array) -> Array:
    unit: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit


OF_THE_MEASURE = [
    _measures(
        "similarity-for-distance",
        "You rank by a dot product or a cosine. That agrees with Euclidean distance only if all "
        "documents have one length, and their scores do not.",
        lambda Q, Z: [sign * Q @ each.T for each in (Z, _unit(Z)) for sign in (1, -1)],
    ),
    _measures(
        "wrong-distance",
        "You combine the differences between scores without squaring each one first. Euclidean "
        "distance adds up their squares.",
        lambda Q, Z: [
            np.abs(Q[:, None] - Z).sum(axis=2),
            np.abs(Q[:, None] - Z).max(axis=2),
            np.abs((Q[:, None] - Z).sum(axis=2)),
            (Q[:, None] - Z).sum(axis=2),
            (Z - Q[:, None]).sum(axis=2),
        ],
    ),
    _measures(
        "wrong-cross-term",
        "Your ranking is that of a squared distance that is multiplied out wrongly. Check the sign "
        "and the factor of the middle term in (a - b)^2.",
        lambda Q, Z: [np.sum(Z**2, axis=1) + factor * Q @ Z.T for factor in (2, 1, -1)],
    ),
    _measures(
        "whitened",
        "You rescale the scores, so that components of small variance count as much as large ones. "
        "The distance is between the scores as they are.",
        lambda Q, Z: [
            squared_distances(Q / Z.std(axis=0), Z / Z.std(axis=0)),
            squared_distances(Q, Z / np.linalg.norm(Z, axis=0)),
        ],
    ),
]


@mistake(
    "farthest-first",
    "Your lists start with the farthest of their documents. np.argsort puts the smallest value "
    "first, and the smallest distance is the nearest.",
)
def farthest_first(call: Call) -> bool:
    yours, given = call["indices"], call.given
    farthest = np.argsort(-given.distances)[:, : given.count]
    return np.array_equal(yours, farthest) or np.array_equal(
        yours[:, ::-1], given.expected["indices"]
    )


@mistake(
    "skips-the-nearest",
    "Your lists start with the second nearest document. A query need not be one of the documents, "
    "and where it is, that document counts too.",
)
def skips_the_nearest(call: Call) -> bool:
    return np.array_equal(
        call["indices"], np.argsort(call.given.distances)[:, 1:][:, : call.given.count]
    )


@mistake("counts-from-one", "Your row numbers are all one too large. The first document is row 0.")
def counts_from_one(call: Call) -> bool:
    return np.array_equal(call["indices"] - 1, call.given.expected["indices"])


@mistake(
    "distances-for-indices",
    "You return the smallest distances. The stub asks which documents they belong to.",
)
def distances_for_indices(call: Call) -> bool:
    smallest = np.sort(call.given.distances)[:, : call.given.count]
    return call.matches("indices", smallest, np.sqrt(smallest))


@mistake(
    "float-indices",
    "Your row numbers are right, but they are floats, so documents[indices] would fail. An array "
    "from np.zeros or np.empty holds floats unless you give it a dtype.",
    "row_numbers",
)
def float_indices(call: Call) -> bool:
    return np.array_equal(call["indices"], call.given.expected["indices"])


@mistake(
    "unsorted",
    "You find the right documents, but do not put them in order of distance.",
    "order",
)
def unsorted(call: Call) -> bool | None:
    if call.case.traits and "long" not in call.case.traits:  # lost digits would swap a pair too
        return None
    return np.array_equal(np.sort(call["indices"]), np.sort(call.given.expected["indices"]))


@mistake(
    "not-reduced",
    "Your neighbours are those in all D dimensions. Measure the distances between the scores on "
    "the top k components.",
)
def not_reduced(call: Call) -> bool:
    return _ranks_by(call, squared_distances(call.given.centred_rows, call.given.truth.matrix))


@mistake("refitted", subspace.REFITTED)
def separate_fits(call: Call) -> bool:
    """The queries get a PCA of their own, whose signs have nothing to do with the documents'."""
    given = call.given
    Z = given.truth.matrix @ given.components
    for rows in (centred(given.queries).matrix, given.centred_rows):
        Q = rows @ Spectrum(rows).V[:, : given.k]
        choices = islice(product((1, -1), repeat=given.k), MAX_SIGN_CHOICES)
        if _ranks_by(call, *(squared_distances(Q * signs, Z) for signs in choices)):
            return True
    return False


@mistake(
    "root-of-negative",
    "You lose a document that equals the query. A squared distance that is multiplied out can "
    "round to just below zero, and then its root is NaN. The order needs no root.",
    shown_by=r"sqrt|\*\* ?0?\.5",
)
def root_of_negative(call: Call) -> bool | None:
    given = call.given
    equals_a_document = (given.distances <= given.tolerance).any(axis=1)
    is_wrong = np.any(np.asarray(call.mismatch.yours) != call.mismatch.expected, axis=1)
    if np.any(is_wrong & ~equals_a_document):
        return False
    # Code that skips such a document on purpose would lose it every time.
    return True if np.any(equals_a_document & ~is_wrong) else None


@mistake(
    "tied-document-repeated",
    "Where two documents are equally near, you name one of them twice. Sort the row numbers "
    "themselves, instead of looking each distance up.",
    "row_numbers",
    shown_by=r"\.index\(|where\(|==|dict\(|\{",
)
def tied_document_repeated(call: Call) -> bool:
    given = call.given
    distances = np.take_along_axis(given.distances, call["indices"].astype(int), axis=1)
    error = np.abs(distances - np.sort(given.distances)[:, : given.count])
    return "twice" in call.mismatch.complaint and error.max() <= 2 * given.tolerance.max()


def _confuses_near_ties(call: Call) -> bool:
    traits = {trait for other in call.failures for trait in other.case.traits}
    return subspace.is_right_on_probes(call) and bool(traits & {"nearly tied", "tiny-scale"})


OF_THE_DIGITS = [
    mistake(
        "low-precision",
        "You cannot tell apart distances that differ in the eighth digit, as in float32. Keep "
        "float64 input in float64.",
        shown_by=r"float32|float16|['\"]f4?['\"]",
    )(_confuses_near_ties),
    mistake(
        "rounded",
        "Rounding makes ties of distances that are small, or close to each other. Round only what "
        "you print.",
        shown_by=r"round\(",
    )(_confuses_near_ties),
    mistake("far-from-the-origin", wrong_numerics.ONE_PASS, shown_by=wrong_numerics.SUBTRACTS)(
        subspace.fails_only_far_out
    ),
]

MISTAKES = [
    float_indices,
    distances_for_indices,
    counts_from_one,
    farthest_first,
    skips_the_nearest,
    unsorted,
    not_reduced,
    *subspace.mistakes_in_the_fit(_predicts),
    separate_fits,
    *OF_THE_MEASURE,
    *subspace.ON_RARE_INPUT,
    tied_document_repeated,
    root_of_negative,
    *OF_THE_DIGITS,
]
