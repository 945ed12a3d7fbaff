"""Works out what edited expressions would give in a running function, and changes nothing in it."""

from types import FrameType, ModuleType
from typing import Any

import numpy as np

from graders.runners.worker.values import MAX_ENTRIES, fingerprint_of_bytes

RAISES = 0
"""The digest of an expression that has no value."""


def plain_variables(frame: FrameType) -> dict[str, Any]:
    """Return what an expression may read: numbers, arrays that it cannot write to, and NumPy."""
    found: dict[str, Any] = {"__builtins__": frame.f_builtins}
    for name, value in (frame.f_globals | frame.f_locals).items():
        if type(value) is np.ndarray:
            found[name] = view = value.view()
            view.flags.writeable = False
        elif isinstance(value, (int, float, np.number)) or _is_library(value):
            found[name] = value
    return found


def preview(expression: str, variables: dict[str, Any]) -> tuple[int, list[Any]] | None:
    """Return a digest of the value and fingerprints of its floats, unless only a run can tell."""
    try:
        value = eval(expression, variables)
    except (NameError, SyntaxError):
        return None
    except Exception as error:
        return None if "read-only" in str(error) else (RAISES, [])
    parts, fingerprints = [], []
    for part in value if isinstance(value, tuple) else [value]:
        if type(part) not in (np.ndarray, int, float, bool) and not isinstance(part, np.generic):
            return None
        array = np.asarray(part)
        if array.size > MAX_ENTRIES or array.dtype.kind not in "biufc":
            return None
        numbers, is_copy = array.tobytes(), array.flags.writeable
        parts.append((type(part), array.dtype.char, array.shape, numbers, is_copy))
        if array.dtype.kind == "f":
            fingerprints.append(fingerprint_of_bytes(array.shape, array.astype(float).tobytes()))
    return hash((type(value), *parts)), fingerprints


def _is_library(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] in ("numpy", "math")
