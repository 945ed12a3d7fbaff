"""What came back from the worker, checked and rebuilt from plain data."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = NDArray[Any] | str
"""An array of float64 or complex numbers, or else what it was: "None", "a dict"."""

MAX_TEXT = 500


@dataclass(frozen=True)
class Crash:
    """Why a call gave no answer."""

    message: str
    error: str = ""
    """The type of the exception, where that helps."""
    frames: tuple[tuple[str, int], ...] = ()
    """The learner's own, as file and line, innermost last."""
    forbidden: str = ""
    """import or function, if it was one that is not allowed."""
    cause: "Crash | None" = None
    """The skipped top-level statement that the code needed."""
    ending: str = ""
    """How the process ended, if it did, and the later calls with it: timeout, killed or died."""

    def __str__(self) -> str:
        return ": ".join(part for part in (self.error, self.message) if part)


@dataclass(frozen=True)
class Answer:
    results: list[Value] = field(default_factory=list)
    changed: dict[int, Value] = field(default_factory=dict)
    """By position, the arguments that the call changed, as it left them."""
    peak_bytes: int = 0
    crash: Crash | None = None
    skipped: list[Crash] = field(default_factory=list)
    imported: list[str] = field(default_factory=list)
    printed: str = ""


def decode(header: bytes, blob: bytes, printed: str) -> Answer:
    """The worker shares its process with the learner's code, so nothing here is trusted."""
    try:
        reply, reader = json.loads(header), _Reader(blob)
        return Answer(
            results=[reader.value(item) for item in reply.get("results", ())],
            changed={int(at): reader.value(item) for at, item in reply.get("changed", ())},
            peak_bytes=int(reply.get("peak", 0)),
            crash=_crash(reply["crash"]) if "crash" in reply else None,
            skipped=[_skipped(item) for item in reply.get("skipped", ())],
            imported=[str(file) for file in reply.get("imported", ())],
            printed=printed,
        )
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return Answer(crash=Crash("The code sent the grader something that is not an answer."))


class _Reader:
    def __init__(self, blob: bytes):
        self.blob, self.offset = blob, 0

    def value(self, item: dict[str, Any]) -> Value:
        if "other" in item:
            return str(item["other"])[:MAX_TEXT]
        dtype = {"<f8": "<f8", "<c16": "<c16"}[item["dtype"]]
        array = np.frombuffer(self.blob, dtype, math.prod(map(int, item["shape"])), self.offset)
        self.offset += array.nbytes
        return array.reshape(item["shape"])


def _crash(item: dict[str, Any], *outer: tuple[str, int]) -> Crash:
    frames = tuple((str(file), int(line)) for file, line in item["frames"][-3:])
    return Crash(
        message=str(item["message"])[:MAX_TEXT],
        error=str(item["error"])[:MAX_TEXT],
        frames=outer or frames,
        forbidden=str(item["forbidden"]),
        cause=_skipped(item["cause"]) if item.get("cause") else None,
    )


def _skipped(item: dict[str, Any]) -> Crash:
    return _crash(item["crash"], (str(item["file"]), int(item["line"])))
