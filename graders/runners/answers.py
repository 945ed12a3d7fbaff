"""What came back from the worker, checked and rebuilt from plain data."""

import json
import math
from dataclasses import field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graders.common.light_dataclass import dataclass
from graders.runners.worker.calling import SENT_AS

Value = NDArray[Any] | str
"""An array of float64 or complex numbers, or else what it was: "None", "a dict"."""

Fingerprint = tuple[tuple[int, ...], float, float, float]
"""An array's shape and three sums of it, by which it can be recognised."""

MAX_TEXT = 500


@dataclass(frozen=True)
class Crash:
    """Why a call gave no answer."""

    message: str
    error: str = ""
    """The type of the exception, where that helps."""
    frames: tuple[tuple[str, int], ...] = ()
    """The learner's own, as file and line, innermost last."""
    span: tuple[int, ...] = ()
    """What raised in the innermost frame: its first and last line, and first and last column."""
    forbidden: str = ""
    """import or function, if it was one that is not allowed."""
    cause: "Crash | None" = None
    """The skipped top-level statement that the code needed."""
    ending: str = ""
    """How the process ended, if it did, and the later calls with it: timeout, killed or died."""

    @property
    def is_out_of_memory(self) -> bool:
        return self.ending == "died" and "out of memory" in self.message

    def __str__(self) -> str:
        return ": ".join(part for part in (self.error, self.message) if part)


class Seen(NamedTuple):
    """A value that a trace saw."""

    sort: str
    """array, int, number, bool, tuple, list, module, function, none or other."""
    shape: tuple[int, ...]
    holds: str
    """NumPy's letter for the kind of number, or else the name of the module or type."""
    turns: tuple[NDArray[Any], ...] = ()
    """Its numbers, if they are few. In a loop, those of the first turns and then of the last."""

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def is_like(self, other: "Seen") -> bool:
        sorts = {self.sort, other.sort}
        return len(sorts) == 1 or sorts <= {"int", "number"} or sorts <= {"array", "number", "list"}


class Preview(NamedTuple):
    """What an edited expression would give."""

    digest: int
    """It is the same for two expressions that give just the same."""
    fingerprints: list[Fingerprint]
    """Those of its floats: one, or one for each part of a tuple."""


@dataclass(frozen=True, numerous=True)
class Answer:
    results: list[Value] = field(default_factory=list)
    floats: frozenset[int] = frozenset()
    """The positions of the results that were floats. Integers and booleans arrive as floats too."""
    changed: dict[int, Value] = field(default_factory=dict)
    """By position, the arguments that the call changed, as it left them."""
    peak_bytes: int = 0
    crash: Crash | None = None
    skipped: list[Crash] = field(default_factory=list)
    imported: list[str] = field(default_factory=list)
    printed: str = ""
    seen: dict[int, Seen] = field(default_factory=dict)
    variables: dict[tuple[str, int, str], Fingerprint] = field(default_factory=dict)
    """By file, line and name, the last value of each variable in a trial."""
    previews: dict[int, Preview] = field(default_factory=dict)
    lines: frozenset[tuple[str, int]] = frozenset()
    """The files and lines that a trial ran."""
    line_count: int = 0
    """How many lines a trial ran, counting each turn of a loop."""


def decode(header: bytes, blob: bytes, printed: str) -> Answer:
    """Rebuild an answer from the worker's reply.

    The worker shares its process with the learner's code, so nothing in the reply is trusted.
    """
    try:
        reply, reader = json.loads(header.decode()), _Reader(blob)
        described = reply.pop("results", ())
        return Answer(
            [reader.value(item) for item in described],
            frozenset([at for at, item in enumerate(described) if item[0] == "f"]),
            printed=printed,
            **(_details(reply, reader) if reply else {}),
        )
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return Answer(crash=Crash("The code sent the grader something that is not an answer."))


class _Reader:
    def __init__(self, blob: bytes):
        self.blob, self.offset = blob, 0

    def value(self, item: str | list[Any]) -> Value:
        if isinstance(item, str):
            return item[:MAX_TEXT]
        kind, *shape = item
        array = np.frombuffer(self.blob, SENT_AS[kind], math.prod(map(int, shape)), self.offset)
        self.offset += array.nbytes
        return array.reshape(shape)


def _details(reply: dict[str, Any], reader: _Reader) -> dict[str, Any]:
    """Return the fields of an answer that most replies leave out."""
    return {
        "changed": {int(at): reader.value(item) for at, item in reply.get("changed", ())},
        "peak_bytes": int(reply.get("peak", 0)),
        "crash": _crash(reply["crash"]) if "crash" in reply else None,
        "skipped": [_skipped(item) for item in reply.get("skipped", ())],
        "imported": [str(file) for file in reply.get("imported", ())],
        "seen": {int(at): _seen(*item) for at, *item in reply.get("seen", ())},
        "variables": {
            (str(file), int(line), str(name)): _fingerprint(*found)
            for file, line, name, *found in reply.get("variables", ())
        },
        "previews": {int(at): _preview(*item) for at, *item in reply.get("previews", ())},
        "lines": frozenset((str(file), int(line)) for file, line in reply.get("lines", ())),
        "line_count": int(reply.get("count", 0)),
    }


def _fingerprint(shape: Any, a: Any, b: Any, c: Any) -> Fingerprint:
    return tuple(map(int, shape)), float(a), float(b), float(c)


def _preview(digest: Any, fingerprints: Any) -> Preview:
    return Preview(int(digest), [_fingerprint(*each) for each in fingerprints])


def _seen(sort: Any, shape: Any, holds: Any, turns: Any) -> Seen:
    arrays = tuple(np.array(numbers, float).reshape(size) for size, numbers in turns)
    return Seen(str(sort), tuple(map(int, shape)), str(holds)[:MAX_TEXT], arrays)


def _crash(item: dict[str, Any], *outer: tuple[str, int]) -> Crash:
    frames = tuple((str(file), int(line)) for file, line in item["frames"][-3:])
    return Crash(
        message=str(item["message"])[:MAX_TEXT],
        error=str(item["error"])[:MAX_TEXT],
        frames=outer or frames,
        span=tuple(int(position) for position in item.get("span") or () if position is not None),
        forbidden=str(item["forbidden"]),
        cause=_skipped(item["cause"]) if item.get("cause") else None,
    )


def _skipped(item: dict[str, Any]) -> Crash:
    return _crash(item["crash"], (str(item["file"]), int(item["line"])))
