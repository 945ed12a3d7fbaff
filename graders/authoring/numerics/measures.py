"""Distances between an answer and the truth that no choice of sign or tied basis affects."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
if TYPE_CHECKING:
    Generator = np.random.Generator
else:
    Generator = Any  # numpy.random is slow to load, and a check with cached inputs needs none of it


def norm(array: Array) -> float:
    """Return the Frobenius norm, several times faster than np.linalg.norm on small arrays."""
    return math.sqrt(np.vdot(array, array).real)


def largest(values: Array) -> float:
    """Return the largest entry, or NaN if there is one, quicker than `max` on small arrays."""
    return float(values.item(values.argmax()))


def skew(columns: Array) -> float:
    """Return how far the columns are from orthonormal."""
    return norm(columns.T.dot(columns) - _identity(columns.shape[1]))


_identity = lru_cache(maxsize=32)(np.eye)


def leakage(columns: Array, directions: Array, values: Array) -> float:
    """Return the worst overlap of a column with other directions, weighted by the gaps in value.

    Where values differ, this holds a column to its direction up to sign. Among tied values the
    weights vanish, so any basis passes, even if k cuts through the tie. If the directions do not
    fill the space, the rest of it has value 0. A column of zeros has no direction, and gives NaN.
    """
    overlaps = directions.T.dot(columns)  # on small arrays, twice as quick as @
    own = values[: columns.shape[1]]
    weighted = (values[:, None] - own) * overlaps
    squares = np.add.reduce(weighted * weighted)
    if len(overlaps) < len(columns):
        squares += np.add.reduce((own * (columns - directions.dot(overlaps))) ** 2)
    return math.sqrt(largest(squares / np.add.reduce(columns * columns)))


def signed_root(values: Array) -> Array:
    return np.copysign(np.sqrt(np.abs(values)), values)


def finite_part(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0)


def align_signs(model: Array, answer: Array, axis: int = 0) -> Array:
    """Return the model, with each vector along the axis flipped to agree with the answer."""
    agreement = np.add.reduce(model * finite_part(answer), axis, keepdims=True)
    return np.where(agreement < 0, -model, model)


def correct_digits(values: Array, truth: Array) -> Array:
    """Return leading decimal digits that agree, from 0 to 16."""
    with np.errstate(all="ignore"):
        digits = -np.log10(np.abs(values - truth) / np.abs(truth))
    return np.where(values == truth, 16, np.clip(np.nan_to_num(digits), 0, 16) + 0)
