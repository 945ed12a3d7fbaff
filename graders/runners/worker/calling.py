"""Calls a function, and turns what it returned and changed into plain data."""

import numbers
import pickle
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

MAX_NUMBERS = 500_000
MAX_TEXT = 400
SENT_AS: dict[str, Any] = {**dict.fromkeys("fiub", np.dtype("<f8")), "c": np.dtype("<c16")}
"""By NumPy's letter for a kind of number, the type in which it travels."""

Json = dict[str, Any]


class Keyword(NamedTuple):
    """An argument that is passed by name."""

    name: str
    value: Any


class Absent(NamedTuple):
    """A result that was not returned."""

    words: str


class Watched:
    """An array argument, and whether the call has changed it."""

    def __init__(self, array: Any):
        self.array = array
        self.before = self.state()

    def state(self) -> tuple[Any, ...]:
        return self.array.shape, self.array.dtype, self.array.tobytes()

    def changed(self) -> Any:
        return None if self.state() == self.before else self.array


class OneShot:
    """A stream of batches, as an iterator. Fresh copies let us measure what is kept."""

    def __init__(self, arrays: list[Any]):
        self.remaining = iter(arrays)
        self.latest: Watched | None = None

    def __iter__(self) -> "OneShot":
        return self

    def __next__(self) -> Any:
        array = next(self.remaining).copy()
        if self.changed() is None:
            self.latest = Watched(array)
        return array

    def changed(self) -> Any:
        return self.latest.changed() if self.latest else None


def encode(value: Any, blobs: list[bytes]) -> tuple[Any, ...] | str:
    """Return a value's kind of number and its shape, or else what it is. Numbers go to `blobs`."""
    if isinstance(value, Absent):
        return value.words
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and all(isinstance(x, numbers.Number) for x in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError):
        return f"a {type(value).__name__} whose parts differ in shape"
    if (kind := array.dtype.kind) not in SENT_AS:
        return "None" if value is None else f"a {type(value).__name__[:MAX_TEXT]}"
    if array.size > MAX_NUMBERS:
        return f"an array of shape {array.shape}"
    blobs.append(np.asarray(array, SENT_AS[kind]).tobytes())
    return kind, *array.shape


def unpack(pickled: bytes) -> tuple[list[Any], dict[str, Any]]:
    """Return a request's positional arguments, and those that are passed by name."""
    positional, named = [], {}
    for argument in pickle.loads(pickled):
        if isinstance(argument, Keyword):
            named[argument.name] = argument.value
        else:
            positional.append(argument)
    return positional, named


def split(value: Any, wanted: int | tuple[str, ...]) -> list[Any]:
    """Return the results in what a function returned. `wanted` is their count, or their keys."""
    if isinstance(wanted, int):
        if isinstance(value, np.ndarray) and value.ndim > 1 and len(value) == wanted > 1:
            return list(value)  # it unpacks as a tuple would
        return list(value[:10]) if wanted > 1 and isinstance(value, (tuple, list)) else [value]
    if value is None:
        return [None]
    if not isinstance(value, Mapping):
        return [Absent(f"a {type(value).__name__} instead of a dict")] * len(wanted)
    return [value.get(key, Absent(f"a dict without the key {key!r}")) for key in wanted]


def call(
    function: Callable[..., Any], pickled: bytes, wanted: int | tuple[str, ...], blobs: list[bytes]
) -> Json:
    arguments, options = unpack(pickled)
    watched = [
        (position, argument if isinstance(argument, OneShot) else Watched(argument))
        for position, argument in enumerate([*arguments, *options.values()])
        if isinstance(argument, (np.ndarray, OneShot))
    ]
    results = split(function(*arguments, **options), wanted)
    reply: Json = {"results": [encode(result, blobs) for result in results]}
    for position, argument in watched:
        if (after := argument.changed()) is not None:
            reply.setdefault("changed", []).append([position, encode(after, blobs)])
    return reply


def peak_memory(function: Callable[..., Any], pickled: bytes) -> int:
    import tracemalloc

    arguments, options = unpack(pickled)
    tracemalloc.start()
    try:
        function(*arguments, **options)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
