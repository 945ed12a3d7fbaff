"""Turns the values that a trial sees into plain data."""

from collections.abc import Mapping
from functools import cache, lru_cache
from types import FrameType, ModuleType
from typing import Any

import numpy as np

MAX_ENTRIES = 1500
"""The size of the largest array whose numbers are looked at."""
NUMERIC_TYPES = {np.ndarray, np.float64, float}


def describe(value: Any) -> list[Any]:
    """Return what sort of thing a value is, its shape, and what it holds."""
    if isinstance(value, np.ndarray):
        return ["array", value.shape, value.dtype.kind]
    if isinstance(value, bool | np.bool_):
        return ["bool", (), "b"]
    if isinstance(value, int | np.integer):
        return ["int", (), "i"]
    if isinstance(value, float | complex | np.number):
        return ["number", (), "f"]
    if isinstance(value, tuple | list):
        return ["tuple" if isinstance(value, tuple) else "list", (len(value),), ""]
    if isinstance(value, range):
        return ["other", (len(value[: 2**31 - 1]),), "range"]
    if isinstance(value, ModuleType):
        return ["module", (), value.__name__]
    sort = "none" if value is None else "function" if callable(value) else "other"
    return [sort, (), type(value).__name__[:40]]


def as_floats(value: Any) -> Any:
    """Return a copy of a small real array, number or list of them. Otherwise return None."""
    if type(value) is np.ndarray and value.dtype == float:
        return value.copy() if value.size <= MAX_ENTRIES else None
    if not isinstance(value, np.ndarray | np.number | float | int | list):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    if array.size > MAX_ENTRIES or array.dtype.kind not in "fiuc":
        return None
    return None if array.dtype.kind == "c" and array.imag.any() else array.real.astype(float)


def fingerprint(array: Any) -> tuple[tuple[int, ...], float, float, float]:
    """Return an array's shape without its axes of size 1, and three weighted sums of it.

    The second sum is blind to the sign of each column, and the third to that of each row.
    """
    shape = tuple(size for size in array.shape if size != 1)
    if not array.size:
        return shape, 0.0, 0.0, 0.0
    table = array.reshape(shape[0] if shape else 1, -1)
    down, across = _weights(*table.shape)
    columns = down @ table
    total = float(columns @ across)
    if len(shape) < 2:
        return shape, total, abs(total), abs(total)
    return shape, total, float(abs(columns) @ across), float(down @ abs(table @ across))


@lru_cache(maxsize=256)
def fingerprint_of_bytes(shape: tuple[int, ...], numbers: bytes) -> Any:
    """Return the fingerprint of an array of floats. Most stay the same from edit to edit."""
    with np.errstate(all="ignore"):
        return fingerprint(np.frombuffer(numbers).reshape(shape))


@cache
def _weights(rows: int, columns: int) -> tuple[Any, Any]:
    return 1.5 + np.sin(1.0 + np.arange(rows) ** 1.5), 1.5 + np.cos(np.arange(columns) ** 1.3)


def variables_of(frame: FrameType) -> Mapping[str, Any]:
    """Return a frame's variables by name, with those that a method keeps in `self`."""
    variables = frame.f_locals
    if "self" not in variables:
        return variables
    stored = getattr(variables["self"], "__dict__", {}).items()
    return {**variables, **{f"self.{name}": value for name, value in stored}}


def numeric_variables(frame: FrameType) -> dict[str, Any]:
    variables = variables_of(frame).items()
    return {name: value for name, value in variables if type(value) in NUMERIC_TYPES}
