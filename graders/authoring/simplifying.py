"""Smaller and rounder arguments that keep whatever the generator of inputs may have promised."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from graders.authoring.numerics.measures import Array

Arguments = dict[str, Any]


def _is_orthonormal(columns: Array) -> bool:
    is_tall = columns.ndim == 2 and len(columns) >= columns.shape[1]
    return is_tall and np.allclose(columns.T @ columns, np.eye(columns.shape[1]))


def _is_matrix(array: Array) -> bool:
    """Return whether LAPACK can take it, which may never return from an infinity."""
    return array.ndim == 2 and bool(np.isfinite(array).all())


def _is_symmetric(array: Array) -> bool:
    return array.shape == array.T.shape and np.allclose(array, array.T)


PROPERTIES: list[Callable[[Array], Any]] = [
    lambda a: np.isfinite(a).any(axis=-1).all(),
    lambda a: (a > 0).all(),
    lambda a: (a >= 0).all(),
    lambda a: len({*a.flat}) == a.size,
    lambda a: (np.diff(a) >= 0).all(),
    lambda a: (np.diff(a) <= 0).all(),
    lambda a: np.allclose(a.mean(axis=0), 0),
    lambda a: np.allclose(a.sum(axis=-1), 1),
    lambda a: np.allclose(np.linalg.norm(a, axis=0), 1),
    lambda a: np.allclose(np.linalg.norm(a, axis=-1), 1),
    _is_orthonormal,
    lambda a: _is_orthonormal(a.T),
    _is_symmetric,
    lambda a: _is_matrix(a) and _is_symmetric(a) and np.linalg.eigvalsh(a)[0] > -1e-12,
    lambda a: _is_matrix(a) and np.linalg.matrix_rank(a) == min(a.shape),
    lambda a: a.ndim == 2 and a.shape[0] > a.shape[1],
    lambda a: a.ndim == 2 and a.shape[0] < a.shape[1],
    lambda a: a.ndim == 2 and a.shape[0] >= a.shape[1],
    lambda a: a.ndim == 2 and a.shape[0] <= a.shape[1],
]


def _has(array: Array, holds: Callable[[Array], Any]) -> bool:
    """Test a property. One that cannot be worked out, as for an array of text, does not hold."""
    try:
        with np.errstate(all="ignore"):
            return bool(holds(array))
    except (TypeError, ValueError):
        return False


def simpler(arguments: Arguments, examples: list[Arguments]) -> Iterator[Arguments]:
    """Yield smaller and then rounder arguments, which keep each property of all the examples."""
    arrays = {
        name: value
        for name, value in arguments.items()
        if isinstance(value, np.ndarray) and value.ndim
    }
    promises = [
        (name, holds)
        for name in arrays
        for holds in PROPERTIES
        # Among tiny examples, anything can hold or fail by chance.
        if _has(arrays[name], holds)
        and all(
            _has(example[name], holds) for example in examples if np.size(example.get(name, 0)) > 3
        )
    ]
    for changed in [*_cut(arguments, arrays, examples), *_rounded(arguments, arrays)]:
        if all(_has(changed[name], holds) for name, holds in promises):
            yield changed


def _cut(
    arguments: Arguments, arrays: dict[str, Array], examples: list[Arguments]
) -> Iterator[Arguments]:
    """Yield the arguments with all axes of one length cut, but never below any example's."""
    for length in sorted({size for array in arrays.values() for size in array.shape}, reverse=True):
        axes = [
            (name, at)
            for name, array in arrays.items()
            for at, size in enumerate(array.shape)
            if size == length
        ]
        least = max(
            min(
                (
                    np.shape(example[name])[at]
                    for example in examples
                    if np.ndim(example.get(name, 0)) > at
                ),
                default=length,
            )
            for name, at in axes
        )
        for shorter in sorted(
            {
                size
                for size in (least, least + 1, length // 2, length - 1)
                if max(least, 1) <= size < length
            }
        ):
            cut = {
                name: array[
                    tuple(slice(shorter if size == length else None) for size in array.shape)
                ].copy()
                for name, array in arrays.items()
            }
            counts = {
                name: shorter
                for name, value in arguments.items()
                if type(value) is int and shorter < value <= length
            }
            yield arguments | cut | counts


def _rounded(arguments: Arguments, arrays: dict[str, Array]) -> Iterator[Arguments]:
    for name, array in arrays.items():
        for decimals in range(3) if array.dtype.kind == "f" else ():
            rounded = array.round(decimals) + 0
            if rounded.any() and not np.array_equal(rounded, array, equal_nan=True):
                yield arguments | {name: rounded}
