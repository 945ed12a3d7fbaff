"""Mistakes in center."""

from collections.abc import Callable

import numpy as np

from graders.mistakes import centring, common, precision
from graders.mistakes.mistake import Mistake, Suspect, mistake
from graders.numerics.measures import Array
from graders.problems.center import Center


def _returns(name: str, sentence: str, variants: Callable[[Array], list[Array]]) -> Mistake:
    def evidence(call: Suspect[Center]) -> bool:
        return call.matches("Xc", *variants(call.given.X))

    return Mistake(name, sentence, ("centred",), evidence)


@mistake(
    "not-centered", "Some of your columns are still as they came. Is each one reached?", "centred"
)
def partly_centred(call: Suspect[Center]) -> bool:
    X, Xc = call.given.X, call["Xc"]
    is_raw = np.all(Xc == X, axis=0)
    return bool(is_raw.any()) and call.matches("Xc", np.where(is_raw, X, call.given.truth.matrix))


MISTAKES = [
    *common.FIRST,
    _returns(
        "not-centered", "Your Xc is still the raw table: no mean was taken from it.", centring.raw
    ),
    _returns("wrong-axis", centring.WRONG_AXIS, centring.by_rows),
    _returns("global-mean", centring.GLOBAL_MEAN, centring.by_one_mean),
    _returns("standardized", centring.STANDARDIZED, centring.by_spread),
    partly_centred,
    *centring.OF_THE_MEAN,
    *precision.LAST,
]
