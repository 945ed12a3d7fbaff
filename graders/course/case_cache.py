"""Keeps the inputs of our own exercises, with their truth, in the user's cache between commands.

A file is used only by the very code that made it. Any other finds it outdated, and replaces it.
"""

import hashlib
import inspect
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from graders.authoring.problem import Case, Problem, Seeded
from graders.common.paths import PACKAGE, user_cache
from graders.common.saving import replacing
from graders.course.catalog import KATAS
from graders.runners.protocol import Stream, is_strided, keeping_strides
from graders.version import VERSION

MADE_BY = ("authoring", "common", "course", "katas", "runners")
"""The packages whose code can have a say in an input or its truth."""


def load_or_make(problem: type[Problem], part: str, make: Callable[[], list[Case]]) -> list[Case]:
    # A pack's truth is private, and may rest on files that we do not know of.
    if not (Path(inspect.getfile(problem)).is_relative_to(KATAS) and (folder := _folder())):
        return make()
    path = folder / f"{problem.function}-{part}"
    with suppress(Exception), path.open("rb") as file:  # a damaged file can raise anything
        if file.read(len(_stamp())) == _stamp():
            return list(pickle.load(file))
    cases = make()
    with warnings.catch_warnings(action="ignore"):
        for case in cases:
            _ = case.request, case.given.expected
    with suppress(OSError), replacing(path) as draft, draft.open("wb") as file:
        draft.chmod(0o600)  # kata grade --user runs code as someone else
        file.write(_stamp())
        _Pickler(file, protocol=5).dump(cases)
        file.flush()
        os.fsync(file)  # or a power cut could leave zeros in an array
    return cases


def _folder() -> Path | None:
    """Return where the files go, unless the user has no home, as in some containers."""
    with suppress(RuntimeError):
        if (folder := user_cache()).is_absolute():
            return folder / "inputs"
    return None


@cache
def _stamp() -> bytes:
    """Return a hash that changes with Python, NumPy, or any file of the code that makes inputs."""
    files = [np.__file__]
    for package in MADE_BY:
        for folder, inner, names in os.walk(PACKAGE / package):
            inner[:] = {*inner} - {"__pycache__"}
            files += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    files.sort()
    states = [(stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size) for stat in map(os.stat, files)]
    return hashlib.sha256(repr((sys.version, VERSION, files, states)).encode()).digest()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Keep each argument as it is. Pickled as usual, these become what a worker gets."""
        if isinstance(value, Seeded):
            return Seeded, (value.seed,)
        if isinstance(value, Stream):
            return Stream, (list(value),)
        if isinstance(value, np.ndarray) and is_strided(value):
            return keeping_strides(value)
        return NotImplemented
